"""Sparse linear algebra: factorization, eigensolvers and selected inversion."""
