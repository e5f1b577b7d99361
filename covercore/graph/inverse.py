"""Solve Laplacian systems: L⁺b.

A graph with small separators (a map, a road or power network, anything small) is factored once,
and added edges are a Woodbury correction to that factor. Any other would fill the factor in, and
gets conjugate gradients with a Jacobi preconditioner instead.
"""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import cg

from covercore.base.arrays import Floats
from covercore.base.cache import cached
from covercore.base.progress import checkpoint
from covercore.graph.fill import factors_sparsely
from covercore.graph.graph import Graph
from covercore.linalg.ldl import LDL
from covercore.linalg.operators import Operator

_MOST_CORRECTIONS = 48


def pseudo_inverse(graph: Graph) -> Operator:
    """The map from rows b to rows L⁺b, for the combinatorial Laplacian."""
    solve = direct_solver(graph) if factors_sparsely(graph.base) else _iterative(graph)

    def apply(rows: Floats) -> Floats:
        solution = solve(rows - rows.mean(axis=1, keepdims=True))
        solution -= solution.mean(axis=1, keepdims=True)
        return solution

    return apply


def solve_cost(graph: Graph) -> float:
    """Multiplications in one direct solve; infinite where the factor would fill in."""
    return 2.0 * len(_factor(graph.base).entries) if factors_sparsely(graph.base) else np.inf


def direct_solver(graph: Graph) -> Operator:
    """L⁺b up to a constant, for rows b that sum to zero, on a graph that factors sparsely."""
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
def _factor(graph: Graph) -> LDL:
    """L with one state grounded, which makes it invertible."""
    # Grounding the state of highest degree takes it out of the ordering, which is slow around hubs.
    grounded = np.arange(graph.states) == graph.degrees.argmax()
    return LDL.of(graph.laplacian(), grounded)
