"""Add the edge that most lowers the total effective resistance, n·Σ 1/λ, and repeat.

With u = e(a) − e(b), the edge a–b lowers it by n·‖L⁺u‖² / (1 + uᵀL⁺u). That is computed exactly
for every pair of a pool, which on a small graph holds all the states.
"""

import numpy as np

from covercore.base.arrays import Floats, Ints
from covercore.base.errors import InputError
from covercore.base.progress import stage
from covercore.base.rng import derive_seed
from covercore.graph.farthest import farthest_pair
from covercore.graph.graph import Edge, Graph
from covercore.graph.inverse import pseudo_inverse
from covercore.graph.spectrum import first_largest
from covercore.options.method import Method
from covercore.options.placement import NO_PAIR_LEFT, Placement, Step, free_partners, pair_options
from covercore.options.pool import affordable, draw_pool, joinable, pair_forms, potentials
from covercore.options.routes import mutual_groups

_EXACT_STATES = 1_000
_MOST_ROUNDS = 4
_WORK_PER_ROUND = 1e8
_POOL_SIZES = (16, 200)
_PROBES = 8


def propose(placed: Placement, budget: int, seed: int) -> Step:
    if not free_partners(placed).any():
        raise InputError(NO_PAIR_LEFT)
    graph, groups = placed.graph, mutual_groups(placed.world)
    if graph.states <= _EXACT_STATES:
        pair = _best_pair(graph, groups, np.arange(graph.states))
        reason = "the pair that most lowers the total effective resistance"
    else:
        random = np.random.default_rng(derive_seed(seed, "resistance", budget))
        pair = _search(graph, groups, random)
        reason = "the best pair found for lowering the total effective resistance"
    return Step(pair_options(placed.world, [pair]), reason)


def _best_pair(graph: Graph, groups: Ints, pool: Ints) -> Edge:
    inverse, squared = potentials(graph, pool, np.ones(graph.states))
    gain = np.where(
        joinable(graph, groups, pool), pair_forms(squared) / (1 + pair_forms(inverse)), 0
    )
    a, b = divmod(first_largest(gain.ravel()), len(pool))
    return int(pool[a]), int(pool[b])


def _search(graph: Graph, groups: Ints, random: np.random.Generator) -> Edge:
    """Start from the ends of a few smooth potentials, then look round the best pair so far."""
    smooth = _smooth_potentials(graph, random)
    ends = [end for row in smooth for end in farthest_pair(row, groups, apart_in=graph) or ()]
    weight = (smooth**2).sum(axis=0)
    paid_for = affordable(graph, _WORK_PER_ROUND)
    size, rounds = int(np.clip(paid_for, *_POOL_SIZES)), int(np.clip(paid_for, 1, _MOST_ROUNDS))
    for number in range(rounds):
        with stage(number / rounds, (number + 1) / rounds):
            pool = draw_pool(graph, size + len(ends), ends, weight, random)
            ends = list(_best_pair(graph, groups, pool))
    return ends[0], ends[1]


def _smooth_potentials(graph: Graph, random: np.random.Generator) -> Floats:
    """Roughly the lowest eigenvectors, each over its eigenvalue, by subspace iteration."""
    solve = pseudo_inverse(graph)
    rows: Floats = random.standard_normal((_PROBES, graph.states))
    for _ in range(3):
        rows = solve(np.linalg.qr(rows.T)[0].T)
    return np.linalg.eigh(rows @ rows.T)[1].T @ rows


METHOD = Method(
    "resistance",
    "Least resistance",
    "Joins the pair that most lowers the total effective resistance.",
    propose,
    previewed_up_to=400,
)
