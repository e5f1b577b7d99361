"""A chain of options laid greedily over the states that earlier ones missed.

With many options this beats annealing, which can then afford few trials for each.
"""

import numpy as np

from covercore.base.arrays import Ints
from covercore.base.progress import report
from covercore.base.rng import derive_seed
from covercore.options.explorer.search import best_shortest_route
from covercore.options.explorer.sites import FactoredWorld
from covercore.options.routes import steps_to

_WORTH_KEPT = 0.3  # by a state, each time that a route passes it
_MOST_TRIES = 8
_MOST_WORK = 200_000_000


def tour_routes(factored: FactoredWorld, budget: int, seed: int) -> list[Ints]:
    """Each route begins where the last one ended, or at the start if there is no way on."""
    world, usable = factored.intended, factored.usable
    random = np.random.default_rng(derive_seed(seed, "explorer tour"))
    tries = np.clip(_MOST_WORK // (budget * len(world.outcome_state)), 1, _MOST_TRIES)
    worth, here = np.ones(world.states), world.start

    def route_to(end: int) -> Ints:
        steps = steps_to(world, end).astype(np.float32)
        first = here if 0 < steps[here] < np.inf else world.start
        return best_shortest_route(world.action_start, world.outcome_state, steps, first, worth)

    routes = []
    for number in range(budget):
        odds = worth[usable] ** 2
        ends = random.choice(usable, tries, p=odds / odds.sum()).tolist()
        route = max(map(route_to, ends), key=lambda tried: worth[tried].sum())
        worth[route] *= _WORTH_KEPT
        here = int(route[-1])
        routes.append(route)
        report(number / budget)
    return routes
