"""Fig. 1: λ₂, cover time and the cost of a random policy, on small random graphs (§3.1)."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np

from covercore.base.arrays import Floats
from covercore.base.cache import cached
from covercore.base.estimate import Estimate
from covercore.base.parallel import run_tasks
from covercore.base.progress import stage
from covercore.base.rng import derive_seed
from covercore.base.table import Table
from covercore.experiments.paper.claim import Finding, Plot, Series
from covercore.experiments.paper.verdicts import correlated
from covercore.graph.cover import sample_cover_time
from covercore.graph.exact_cover import exact_cover_times
from covercore.graph.graph import state_graph
from covercore.graph.hitting import hitting_times
from covercore.graph.spectrum import lambda2
from covercore.worlds.build import from_edges
from covercore.worlds.world import World

GRAPHS = 100
WALKS = 10_000
STATES = 10
EDGES = math.ceil(0.3 * math.comb(STATES, 2))  # the first count whose density reaches 0.3
RECIPE = (
    f"Each graph is a random tree on {STATES} states, grown one state at a time, with random "
    f"edges added until there are {EDGES}, which is the first density of at least 0.3."
)
_COVER = "Cover time, in steps"


@dataclass(frozen=True)
class Sample:
    lambda2: float
    normalized: float
    cover: Estimate
    exact_cover: float
    cost: float  # of a random policy, from the start to the goal
    mean_cost: float  # over every start and goal


def random_world(seed: int, number: int) -> World:
    random = np.random.default_rng(derive_seed(seed, "fig1", number))
    tree = [(int(random.integers(state)), state) for state in range(1, STATES)]
    absent = [pair for pair in combinations(range(STATES), 2) if pair not in tree]
    edges = np.vstack([tree, random.choice(absent, EDGES - len(tree), replace=False)])
    start, goal = random.choice(STATES, 2, replace=False).tolist()
    return from_edges(f"Graph {number + 1}", list(map(str, range(STATES))), edges, start, [goal])


def fig1a(seed: int, graphs: int = GRAPHS, walks: int = WALKS) -> Finding:
    samples = _samples(seed, graphs, walks)
    covers = [one.cover for one in samples]
    times, plain = _values(covers), np.array([one.lambda2 for one in samples])
    normalized = np.array([one.normalized for one in samples])
    check = correlated("Cover time falls as λ₂ rises", plain, times, -1)
    aside = correlated("It does so with the normalized λ₂", normalized, times, -1)
    series = Series("covering", plain.tolist(), covers, "Graph")
    plot = Plot("Cover time against λ₂", "λ₂", _COVER, (series,), "dots")
    measured = f"{graphs} graphs, {walks:,} walks on each. {check.evidence}"
    notes = (RECIPE, "Walks begin in uniformly random states. The CSV has the exact figures too.")
    return Finding(measured, (check,), (aside,), _table(samples), (plot,), notes=notes)


def fig1b(seed: int, graphs: int = GRAPHS, walks: int = WALKS) -> Finding:
    samples = _samples(seed, graphs, walks)
    times = _values([one.cover for one in samples])
    costs = {
        "One random start and goal, as in the paper": [one.cost for one in samples],
        "Averaged over every start and goal": [one.mean_cost for one in samples],
    }
    drawn, averaged = map(np.array, costs.values())
    check = correlated("The cost rises with the cover time", times, drawn, 1)
    aside = correlated("So does its mean over every start and goal", times, averaged, 1)
    plots = []
    for title, values in costs.items():
        series = Series("covering", times.tolist(), list(map(Estimate.exact, values)), "Graph")
        plots.append(Plot(title, _COVER, "Expected steps to the goal", (series,), "dots"))
    measured = f"{graphs} graphs, each with one random start and goal. {check.evidence}"
    notes = (
        RECIPE,
        "Costs are exact. With one start and goal per graph, most of their spread comes from that "
        "draw and not from the graph, so the verdict can vary by seed. Averaging removes the draw.",
    )
    return Finding(measured, (check,), (aside,), _table(samples), tuple(plots), notes=notes)


@cached
def _samples(seed: int, graphs: int, walks: int) -> list[Sample]:
    with stage(0, 1, "Sampling walks"):
        return run_tasks(partial(_sample, seed, walks), range(graphs))


def _sample(seed: int, walks: int, number: int) -> Sample:
    world = random_world(seed, number)
    graph = state_graph(world)
    times = hitting_times(graph, np.arange(STATES))
    return Sample(
        lambda2(graph),
        lambda2(graph, "normalized"),
        sample_cover_time(graph, walks, int(derive_seed(seed, "fig1 walks", number))),
        float(exact_cover_times(graph).mean()),
        float(times[world.goal[0], world.start]),
        float(times.sum() / (STATES * (STATES - 1))),
    )


def _values(estimates: list[Estimate]) -> Floats:
    return np.array([one.value for one in estimates])


def _table(samples: list[Sample]) -> Table:
    columns = ("Graph", "λ₂", "Normalized λ₂", "Cover time", "Exact cover time", "Cost")
    rows = tuple((number, *vars(one).values()) for number, one in enumerate(samples, 1))
    return Table((*columns, "Mean cost over starts and goals"), rows)
