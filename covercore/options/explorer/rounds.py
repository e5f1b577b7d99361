"""The explorer's schedule: simulated annealing of several plans, on sites resampled near them."""

from functools import partial

import numpy as np

from covercore.base.arrays import Floats, Ints
from covercore.base.parallel import run_tasks
from covercore.base.progress import checkpoint, stage, stop_flag
from covercore.base.rng import derive_seed
from covercore.options.explorer.search import Plan, anneal
from covercore.options.explorer.sites import FactoredWorld, Sites
from covercore.worlds.world import World

_ROUNDS = 6
_MOST_PLANS = 8
_FEWEST_BUNDLES = 16  # so that a bundle's routes fit in 16 bits
_MOST_BUNDLES = 64
_FEWEST_TRIALS = 50  # per bundle
_AMPLE_TRIALS = 1_500  # per bundle; more go to further plans
_MOST_WORK = 3e10
_TABLE_ENTRIES = 1_500_000
_TABLE_WORK = 150_000_000
_FEWEST_SITES = 48
_TEMPERATURE_RATIO = 10
_FIRST_TEMPERATURE = 1.2


def annealed_routes(factored: FactoredWorld, budget: int, seed: int) -> list[Ints]:
    """The states along each of `budget` options, in the best plan found."""
    world = factored.world
    random = np.random.default_rng(derive_seed(seed, "explorer"))
    affordable = min(_TABLE_ENTRIES // world.states, _TABLE_WORK // factored.site_cost)
    site_count = max(affordable, _FEWEST_SITES)
    bundles = min(budget, _MOST_BUNDLES, site_count // 3)
    while bundles > _FEWEST_BUNDLES and _trials(world, bundles, budget) < _FEWEST_TRIALS * bundles:
        bundles -= 1
    trials = _trials(world, bundles, budget)
    wanted = trials // (_AMPLE_TRIALS * bundles)
    population = max(min(wanted, _MOST_PLANS, site_count // (4 * bundles)), 1)
    # One option matters less among many, and on a large world.
    hottest = _FIRST_TEMPERATURE / (bundles * np.sqrt(world.states))
    temperatures = np.geomspace(
        hottest, hottest / _TEMPERATURE_RATIO, max(trials // population, _ROUNDS)
    )

    sites = factored.sites(_draw_sites(factored, np.empty(0, int), site_count, random))
    copies = np.bincount(np.arange(budget) % bundles)
    plans = [_first_plan(sites, copies, random) for _ in range(population)]
    for number, share in enumerate(np.array_split(temperatures, _ROUNDS)):
        with stage(number / _ROUNDS, (number + 1) / _ROUNDS):
            if number and site_count <= len(factored.usable):
                sites, plans = _resample_sites(factored, sites, plans, random)
            tasks = [
                (plans[at], derive_seed(seed, "explorer", number, at)) for at in range(population)
            ]
            ranked = sorted(
                run_tasks(partial(_anneal_task, sites, share), tasks), key=lambda r: r[0]
            )
            plans = [ranked[at // 2][1] for at in range(population)]  # the better half, twice each
    return _routes(sites, plans[0])


def _trials(world: World, bundles: int, budget: int) -> int:
    """How many plans to score, from a count of the multiplications in one score."""
    work = min(1.2e8 * world.states ** (2 / 3), _MOST_WORK)
    routing = 15 * world.states * budget / bundles
    each = (world.states + 100) * bundles * (bundles + 8) + routing
    return int(min(work / each, 200 * world.states * bundles))


def _first_plan(sites: Sites, copies: Ints, random: np.random.Generator) -> Plan:
    """Options from the start to random sites."""
    lasts = random.integers(1, len(sites.states), len(copies))
    through = np.zeros((len(copies), len(sites.diagonal)), np.uint16)
    return Plan(np.stack([np.zeros_like(lasts), lasts], axis=1), copies, through)


def _draw_sites(
    factored: FactoredWorld, kept: Ints, site_count: int, random: np.random.Generator
) -> Ints:
    """The start, then these states, then random ones: `site_count` different states at most."""
    wanted = np.concatenate([[factored.world.start], kept, random.permutation(factored.usable)])
    return wanted[np.sort(np.unique(wanted, return_index=True)[1])[:site_count]]


def _resample_sites(
    factored: FactoredWorld, sites: Sites, plans: list[Plan], random: np.random.Generator
) -> tuple[Sites, list[Plan]]:
    """New sites: those in use, many around them at every scale, and some from anywhere."""
    site_count, usable = len(sites.states), factored.usable
    used = np.unique([plan.ends for plan in plans])
    ranks = (len(usable) ** random.random((len(used), site_count // len(used)))).astype(int)
    around = [
        usable[np.argsort(sites.steps[site, usable], kind="stable")[own]]
        for site, own in zip(used, ranks, strict=True)
    ]
    states = _draw_sites(
        factored, np.append(sites.states[used], np.transpose(around)), site_count, random
    )
    number = np.empty(factored.world.states, np.int64)
    number[states] = np.arange(site_count)
    moved = [plan._replace(ends=number[sites.states[plan.ends]]) for plan in plans]
    return factored.sites(states), moved


def _anneal_task(
    sites: Sites, temperatures: Floats, task: tuple[Plan, np.uint64]
) -> tuple[float, Plan]:
    result = anneal(sites, task[0], temperatures, task[1], stop_flag())
    checkpoint()
    return result


def _routes(sites: Sites, plan: Plan) -> list[Ints]:
    routes = []
    for (first, last), copies, through in zip(*plan, strict=True):
        for copy in range(copies):
            entered = np.flatnonzero(through >> copy & 1)
            in_order = entered[np.argsort(-sites.steps[last, entered])]
            routes.append(np.append(sites.states[first], in_order))
    return routes
