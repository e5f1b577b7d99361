"""Theorem 1 and Eq. 11, checked by exact computation. Cases can only refute a proof."""

from collections.abc import Sequence

import numpy as np

from covercore.base.estimate import Estimate
from covercore.base.progress import each
from covercore.base.table import Table
from covercore.experiments.paper.claim import Finding, Plot, Series
from covercore.experiments.paper.fig1 import GRAPHS, RECIPE, random_world
from covercore.experiments.paper.verdicts import always
from covercore.graph.bounds import cover_time_bound
from covercore.graph.exact_cover import exact_cover_times
from covercore.graph.graph import Graph, state_graph
from covercore.graph.hitting import max_hitting_time
from covercore.graph.spectrum import lambda2

ROUNDING = 1e-9
_COVER = "Cover time from the worst start"


def theorem1(seed: int, graphs: int = GRAPHS) -> Finding:
    cases, covers = _graphs_and_covers(seed, graphs)
    waits = [max_hitting_time(graph) or 0.0 for graph in cases]
    shares = np.divide(waits, covers)
    statement = "No start and goal cost more than the cover time"
    series = (
        exact_series("covering", covers, waits, "Costliest start and goal"),
        exact_series("none", covers, covers, "The theorem's limit"),
    )
    plot = Plot("Cost against cover time", _COVER, "Expected steps", series, "dots")
    rows = tuple(zip(range(1, graphs + 1), covers, waits, strict=True))
    return Finding(
        f"On the {graphs} graphs of Fig. 1, the costliest start and goal take {shares.min():.0%} "
        f"to {shares.max():.0%} of the cover time. Both are solved exactly.",
        (always(statement, shares <= 1 + ROUNDING, "graphs"),),
        (),
        Table(("Graph", _COVER, "Maximum hitting time"), rows),
        (plot,),
        notes=("With a reward of −1 a step, a state's value is minus its hitting time.", RECIPE),
    )


def eq11(seed: int, graphs: int = GRAPHS) -> Finding:
    cases, covers = _graphs_and_covers(seed, graphs)
    bounds = [cover_time_bound(graph) for graph in cases]
    lambdas = [lambda2(graph, "normalized") for graph in cases]
    slack = np.divide(bounds, covers)
    series = (
        exact_series("covering", lambdas, covers, _COVER),
        exact_series("none", lambdas, bounds, "Bound"),
    )
    plot = Plot("The bound and the truth", "Normalized λ₂", "Steps", series, "dots", log=True)
    rows = tuple(zip(range(1, graphs + 1), lambdas, covers, bounds, strict=True))
    note = (
        "We leave out the bound's o(1) term. Lowering so loose a bound need not lower the cover "
        "time itself."
    )
    return Finding(
        f"On the {graphs} graphs of Fig. 1, the bound is {slack.min():.0f} to {slack.max():.0f} "
        "times the exact cover time.",
        (always("The cover time is within the bound", slack >= 1, "graphs"),),
        (),
        Table(("Graph", "Normalized λ₂", _COVER, "Bound"), rows),
        (plot,),
        notes=(note, RECIPE),
    )


def _graphs_and_covers(seed: int, count: int) -> tuple[list[Graph], list[float]]:
    graphs = [state_graph(random_world(seed, number)) for number in range(count)]
    return graphs, each(worst_cover_time, graphs, "Solving for cover times")


def worst_cover_time(graph: Graph) -> float:
    return float(exact_cover_times(graph).max())


def exact_series(
    method: str, x: Sequence[float], y: Sequence[float], label: str, noun: str = "Graph"
) -> Series:
    return Series(method, x, list(map(Estimate.exact, y)), label, noun)
