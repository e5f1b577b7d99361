"""Explore: add options step by step."""
