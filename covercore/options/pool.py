"""A few hundred states that stand in for a large graph, with exact potentials between them.

A search scores any edge inside the pool from small tables, then draws a new pool round its best.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse.csgraph import dijkstra

from covercore.base.arrays import Bools, Floats, Ints
from covercore.base.progress import checkpoint
from covercore.graph.graph import Graph
from covercore.graph.inverse import pseudo_inverse, solve_cost

_ENTRIES_AT_ONCE = 1_000_000
_ITERATIONS = 40  # of conjugate gradients, typically, on a graph that does not factor sparsely


def affordable(graph: Graph, work: float) -> int:
    """How many pool states so many multiplications pay for."""
    direct = solve_cost(graph)
    per_solve = direct if np.isfinite(direct) else _ITERATIONS * 4 * (graph.states + graph.edges)
    return int(work / (2 * (per_solve + 20 * graph.states)))


def draw_pool(
    graph: Graph, size: int, ends: Sequence[int], weight: Floats, random: np.random.Generator
) -> Ints:
    """`ends` and others, in order: half near `ends`, at every scale, and half by `weight`."""
    if size >= graph.states:
        return np.arange(graph.states)
    hops = dijkstra(graph.adjacency, indices=ends, unweighted=True, min_only=True).astype(int)
    near = 1 / (np.bincount(hops)[hops] * np.maximum(hops, 1))
    near[hops == 0] = 0
    # Weighted sampling without replacement: the smallest of exponential keys over the weights.
    keys = random.exponential(size=graph.states) / (near / near.sum() + weight / weight.sum())
    keys[hops == 0] = -1
    return np.sort(np.argpartition(keys, size)[:size])


def joinable(graph: Graph, groups: Ints, pool: Ints) -> Bools:
    """Which pairs of the pool could be added."""
    free = (groups[pool] == groups[pool, None]) & ~graph.adjacency[pool][:, pool].toarray()
    np.fill_diagonal(free, False)
    return free


def potentials(graph: Graph, pool: Ints, mass: Floats) -> tuple[Floats, Floats]:
    """Σ v·vᵀ/λ and Σ v·vᵀ/λ² within the pool, over L·v = λ·mass·v with λ > 0.

    With unit masses these are L⁺ and its square.
    """
    solve, share = pseudo_inverse(graph), mass / mass.sum()
    tables = np.empty((2, len(pool), len(pool)))
    block = max(4, _ENTRIES_AT_ONCE // graph.states // 4 * 4)
    for first in range(0, len(pool), block):
        states = pool[first : first + block]
        rows = np.tile(-share, (len(states), 1))
        rows[np.arange(len(states)), states] += 1
        for table in tables:
            checkpoint()
            rows = solve(rows)
            rows -= (rows @ share)[:, None]
            table[first : first + block] = rows[:, pool]
            rows *= mass
    return tables[0], tables[1]


def pair_forms(table: Floats) -> Floats:
    """uᵀ·table·u for u = e(a) − e(b), for every a and b. Of L⁺, this is effective resistance."""
    own = table.diagonal()
    return own + own[:, None] - table - table.T
