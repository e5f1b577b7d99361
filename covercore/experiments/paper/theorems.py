"""Theorem 1, Eq. 11 and Theorem 2, checked by exact computation. Cases can only refute a proof."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from covercore.base.estimate import Estimate
from covercore.base.progress import each
from covercore.base.table import Table
from covercore.experiments.paper.claim import Finding, Plot, Series
from covercore.experiments.paper.fig1 import GRAPHS, RECIPE, random_world
from covercore.experiments.paper.table1 import built
from covercore.experiments.paper.verdicts import always
from covercore.graph.bounds import cover_time_bound, guaranteed_gain
from covercore.graph.exact_cover import exact_cover_times
from covercore.graph.graph import Graph, Laplacian, state_graph
from covercore.graph.hitting import max_hitting_time
from covercore.graph.spectrum import lambda2
from covercore.options.discovery import discover
from covercore.worlds.world import World

_ROUNDING = 1e-9
_WORLDS = ("four-room", "grid", "hanoi", "taxi")
_PAIRS = 8
_COVER = "Cover time from the worst start"


class Gain(NamedTuple):
    world: str
    pair: int
    multiplicity: int  # of λ₂, before the pair
    lambda2: float
    promised: float
    real: float


def theorem1(seed: int, graphs: int = GRAPHS) -> Finding:
    cases, covers = _graphs_and_covers(seed, graphs)
    waits = [max_hitting_time(graph) or 0.0 for graph in cases]
    shares = np.divide(waits, covers)
    statement = "No start and goal cost more than the cover time"
    series = (
        _exact("covering", covers, waits, "Costliest start and goal"),
        _exact("none", covers, covers, "The theorem's limit"),
    )
    plot = Plot("Cost against cover time", _COVER, "Expected steps", series, "dots")
    rows = tuple(zip(range(1, graphs + 1), covers, waits, strict=True))
    return Finding(
        f"On the {graphs} graphs of Fig. 1, the costliest start and goal take {shares.min():.0%} "
        f"to {shares.max():.0%} of the cover time. Both are solved exactly.",
        (always(statement, shares <= 1 + _ROUNDING, "graphs"),),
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
    series = (_exact("covering", lambdas, covers, _COVER), _exact("none", lambdas, bounds, "Bound"))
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


def theorem2(seed: int, graphs: int = GRAPHS) -> Finding:
    worlds = list(map(built, _WORLDS))
    small = [random_world(seed, number) for number in range(graphs)]
    cases = [*((world, _PAIRS) for world in worlds), *((world, 1) for world in small)]

    def steps_with(laplacian: Laplacian) -> list[Gain]:
        parts = each(lambda case: gains(case[0], case[1], laplacian), cases)
        return [gain for part in parts for gain in part]

    steps, normalized = each(steps_with, ("combinatorial", "normalized"))
    simple = [step for step in steps if step.multiplicity == 1]
    enough = np.array([step.real >= step.promised - _ROUNDING for step in simple])
    stuck = np.array([abs(step.real) <= _ROUNDING for step in steps if step.multiplicity > 1])
    rises = np.array([step.real > _ROUNDING for step in normalized if step.multiplicity == 1])
    shorter = np.array(
        [_worst(discover(one, "covering", 2).graph) < _worst(state_graph(one)) for one in small]
    )
    checks = (
        always("A simple λ₂ gains at least F", enough, "steps"),
        always("A repeated λ₂ gains nothing", stuck, "steps"),
    )
    asides = (
        always("With the normalized Laplacian, a simple λ₂ rises", rises, "steps"),
        always("The exact cover time falls too", shorter, "random graphs"),
    )
    ratio = np.median([step.real / step.promised for step in simple])
    measured = (
        f"With the combinatorial Laplacian, λ₂ gains at least F in {enough.sum()} of {enough.size} "
        f"steps, {ratio:.1f} times F at the median, and a repeated λ₂ stays put in {stuck.sum()} "
        f"of {stuck.size}. The normalized λ₂ fails to rise in {(~rises).sum()} of {rises.size}."
    )
    note = (
        f"The steps are the first {_PAIRS} pairs on four-room, the 9×9 grid, Hanoi and Taxi, and "
        "the first on each graph of Fig. 1. The paper writes the theorem with the normalized "
        "Laplacian, but F comes from a result about D − A, so that is what the verdict tests."
    )
    columns = ("World", "Pair", "Copies of λ₂", "λ₂ before", "Guaranteed gain F", "Real gain")
    plots = tuple(_gain_plot(steps, world.title) for world in worlds)
    return Finding(measured, checks, asides, Table(columns, tuple(steps)), plots, notes=(note,))


def gains(world: World, pairs: int, laplacian: Laplacian = "combinatorial") -> list[Gain]:
    """What each covering pair was promised, and what it gained. F is always that of D − A."""
    placed = discover(world, "covering", 2 * pairs, laplacian=laplacian)
    found = []
    for number, pair in enumerate(placed.graph.added, 1):
        before = placed.after(number - 1)
        promised, real = guaranteed_gain(before.graph, pair), placed.after(number).lambda2
        low = before.spectrum
        found.append(
            Gain(world.title, number, low.multiplicity, low.lambda2, promised, real - low.lambda2)
        )
    return found


def _gain_plot(steps: list[Gain], title: str) -> Plot:
    own = [step for step in steps if step.world == title]
    pairs = [step.pair for step in own]
    series = (
        _exact("covering", pairs, [round(step.real, 12) for step in own], "Real gain"),
        _exact("none", pairs, [step.promised for step in own], "Guaranteed gain F"),
    )
    return Plot(title, "Pair", "Gain in λ₂", series, "points")


def _graphs_and_covers(seed: int, count: int) -> tuple[list[Graph], list[float]]:
    graphs = [state_graph(random_world(seed, number)) for number in range(count)]
    return graphs, each(_worst, graphs, "Solving for cover times")


def _worst(graph: Graph) -> float:
    return float(exact_cover_times(graph).max())


def _exact(method: str, x: Sequence[float], y: Sequence[float], label: str) -> Series:
    return Series(method, x, list(map(Estimate.exact, y)), label)
