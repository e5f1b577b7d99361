"""Refined options: start from covering options, and move their ends to raise λ₂ of the whole set.

Each round anneals in a fresh pool of states. Its result is kept only if the true λ₂ rises.
"""

import numpy as np

from covercore.base.progress import stage
from covercore.base.rng import derive_seed
from covercore.base.text import counted
from covercore.graph.graph import Graph
from covercore.graph.spectrum import TIE, lambda2, spectrum
from covercore.options.annealing import PoolModel, anneal, low_modes
from covercore.options.method import Method
from covercore.options.methods import covering
from covercore.options.placement import Placement, Step, fill_budget, pair_options
from covercore.options.pool import affordable, draw_pool
from covercore.options.routes import mutual_groups
from covercore.options.wording import worded_step

_POOL_WORK = 5e8
_POOL_SIZES = (24, 500)
_POLISHING = (0.25, 0.05)  # the last rounds' starting temperatures, as shares of the first ones'


def propose(placed: Placement, budget: int, seed: int) -> Step:
    with stage(0, 0.2):
        start = fill_budget(placed, budget, covering.propose, seed)
    with stage(0.2, 1):
        best = _improve(start, np.random.default_rng(derive_seed(seed, "refined")))
    gain = lambda2(best, placed.laplacian) / start.lambda2 - 1
    verdict = f"{100 * gain:.3g}% above covering options" if gain else "level with covering options"
    return worded_step(
        pair_options(placed.world, best.added),
        f"the pair with the highest λ₂ found, {verdict}",
        f"Placed the {counted(budget // 2, 'pair')} with the highest λ₂ found, {verdict}.",
    )


def _improve(start: Placement, random: np.random.Generator) -> Graph:
    best, value, laplacian = start.graph, start.lambda2, start.laplacian
    base, edges, groups = best.base, len(best.added), mutual_groups(start.world)
    low = spectrum(base, laplacian, low_modes(base, edges) + 1)
    ceiling = low.values[min(edges + 1, len(low.values) - 1)]
    weight = ((low.vectors[:, 1:] / low.values[1:]) ** 2).sum(axis=1)
    size = 2 * edges + int(np.clip(affordable(base, _POOL_WORK), *_POOL_SIZES))
    # Where λ₂ has little room to move, the search must be that much cooler.
    scale = min(1.0, np.log(ceiling / min(value, low.lambda2)))
    first_scales = (1.0,) * int(np.clip(160 // edges, 1, 5)) + _POLISHING
    for number, first_scale in enumerate(first_scales):
        if value >= ceiling * (1 - 1e-6):
            break
        with stage(number / len(first_scales), (number + 1) / len(first_scales)):
            ends = np.ravel(best.added)
            pool = draw_pool(base, size, ends.tolist(), weight, random)
            model = PoolModel.of(base, laplacian, groups, pool, edges)
            found = anneal(model, np.searchsorted(pool, ends), value, scale, first_scale, random)
            graph = base.with_edges(sorted(np.sort(pool[found].reshape(-1, 2)).tolist()))
            if (reached := lambda2(graph, laplacian)) > value * (1 + TIE):
                best, value = graph, reached
    return best


METHOD = Method(
    "refined",
    "Refined options",
    "Moves the ends of covering options until the whole set gives the highest λ₂ found.",
    propose,
    whole_set=True,
    previewed_up_to=0,
)
