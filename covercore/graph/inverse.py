"""Solve Laplacian systems: L⁺b.

A flat graph (a map, a road or power network, anything small) is factored once, and added edges
are a Woodbury correction to that factor. A graph with no small separators would fill the factor
in, and gets conjugate gradients instead.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import cg

from covercore.base.arrays import Floats, Ints, kernel
from covercore.base.cache import cached
from covercore.base.progress import checkpoint
from covercore.graph.fill import factors_sparsely, sparse_lu
from covercore.graph.graph import Graph

Operator = Callable[[Floats], Floats]  # maps rows of state values to rows of state values

_MOST_CORRECTIONS = 48


@dataclass(frozen=True)
class _Factor:
    """L with one state grounded, which makes it invertible, as P·C·diag(pivots)·Cᵀ·Pᵀ."""

    indptr: Ints
    indices: Ints
    entries: Floats
    pivots: Floats
    position: Ints

    def solve(self, rows: Floats) -> Floats:
        arrays = (self.indptr, self.indices, self.entries, self.pivots, self.position)
        return _substitute(*arrays, np.ascontiguousarray(rows))


def pseudo_inverse(graph: Graph) -> Operator:
    """The map from rows b to rows L⁺b, for the combinatorial Laplacian."""
    solve = direct_solver(graph) if factors_sparsely(graph.base) else _iterative(graph)

    def apply(rows: Floats) -> Floats:
        solution = solve(rows - rows.mean(axis=1, keepdims=True))
        solution -= solution.mean(axis=1, keepdims=True)
        return solution

    return apply


def solve_cost(graph: Graph) -> float:
    """Multiplications in one direct solve; infinite where the graph is not flat."""
    return 2.0 * len(_factor(graph.base).entries) if factors_sparsely(graph.base) else np.inf


def direct_solver(graph: Graph) -> Operator:
    """L⁺b up to a constant, for rows b that sum to zero, on a flat graph."""
    if not 0 < len(graph.added) <= _MOST_CORRECTIONS:
        return _factor(graph).solve
    factor = _factor(graph.base)
    tails, heads = np.array(graph.added).T
    count = len(tails)
    currents = np.zeros((count, graph.states))
    currents[np.arange(count), tails] = 1
    currents[np.arange(count), heads] = -1
    potentials = factor.solve(currents)
    mixing = np.linalg.inv(np.eye(count) + potentials[:, tails] - potentials[:, heads])

    def solve(rows: Floats) -> Floats:
        solution = factor.solve(rows)
        solution -= (solution[:, tails] - solution[:, heads]) @ mixing @ potentials
        return solution

    return solve


def _iterative(graph: Graph) -> Operator:
    matrix, jacobi = graph.laplacian(), sp.diags_array(1.0 / graph.degrees)

    def solve(row: Floats) -> Floats:
        return cg(matrix, row, rtol=1e-10, M=jacobi, callback=lambda _: checkpoint())[0]

    return lambda rows: np.array([solve(row) for row in rows])


@cached
def _factor(graph: Graph) -> _Factor:
    # Grounding the busiest state takes it out of the ordering, which is slow around hubs.
    grounded = np.arange(graph.states) == graph.degrees.argmax()
    free = sp.diags_array(1.0 - grounded, format="csr")
    lu = sparse_lu(free @ graph.laplacian() @ free + sp.diags_array(1.0 * grounded))
    lower = lu.L
    lower.setdiag(0)
    lower.eliminate_zeros()
    unsigned = (lower.indptr.astype(np.uint32), lower.indices.astype(np.uint32))
    pivots = lu.U.diagonal()
    pivots[lu.perm_c[grounded]] = np.inf  # holds its potential at zero
    return _Factor(*unsigned, lower.data, pivots, lu.perm_c.astype(np.uint32))


@kernel
def _substitute(
    indptr: Ints, indices: Ints, entries: Floats, pivots: Floats, position: Ints, rows: Floats
) -> Floats:
    """Forward and back substitution, four rows at a time: reading the factor is the cost."""
    count, states = rows.shape
    solution = np.empty_like(rows)
    x = np.zeros((states, 4))
    for first in range(0, count, 4):
        width = min(4, count - first)
        for state in range(states):
            for lane in range(4):
                x[position[state], lane] = rows[first + lane, state] if lane < width else 0.0
        for j in range(states):
            a, b, c, d = x[j, 0], x[j, 1], x[j, 2], x[j, 3]
            for at in range(indptr[j], indptr[j + 1]):
                i, entry = indices[at], entries[at]
                x[i, 0] -= entry * a
                x[i, 1] -= entry * b
                x[i, 2] -= entry * c
                x[i, 3] -= entry * d
        for j in range(states - 1, -1, -1):
            scale = 1.0 / pivots[j]
            a, b, c, d = x[j, 0] * scale, x[j, 1] * scale, x[j, 2] * scale, x[j, 3] * scale
            for at in range(indptr[j], indptr[j + 1]):
                i, entry = indices[at], entries[at]
                a -= entry * x[i, 0]
                b -= entry * x[i, 1]
                c -= entry * x[i, 2]
                d -= entry * x[i, 3]
            x[j, 0], x[j, 1], x[j, 2], x[j, 3] = a, b, c, d
        for state in range(states):
            for lane in range(width):
                solution[first + lane, state] = x[position[state], lane]
    return solution
