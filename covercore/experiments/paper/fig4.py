"""Fig. 4: Q-learning with 8 options, found from the true graph (§5.1) or from samples (§5.2)."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from covercore.base.arrays import Floats
from covercore.base.progress import stage
from covercore.experiments.paper.claim import Finding
from covercore.experiments.paper.scores import (
    GOALS,
    RETURN,
    Results,
    Totals,
    by_return,
    judged,
    totals,
    trained,
)
from covercore.experiments.paper.table1 import METHODS, OPTIONS
from covercore.experiments.paper.verdicts import Check, beats, on_par
from covercore.learning.settings import RANDOM

RUNS = 2_000
SAMPLED_RUNS = 100  # each discovers options of its own, which costs far more than learning
STEPS = {
    "grid": 100,
    "four-room": 500,
    "hanoi": 500,
    "taxi": 500,
    "taxi-open": 500,
    "parr": 10_000,
    "race-track": 500,
}
WORLD_NOTES = {
    "taxi": ("This is Dietterich's Taxi. The authors' own is 4×4, with drop-off anywhere.",),
    "taxi-open": ("This is the authors' Taxi: 4×4, with no walls and drop-off anywhere.",),
    "parr": (
        "The maze is our reconstruction, so the paper's may be harder or easier. Routes are so "
        "long that the discounted return is nearly 0 and rests on a few runs: read little into it.",
    ),
    "race-track": ("The track is our own, so the paper's may be harder or easier.",),
}
_BETWEENNESS = "Covering options match or beat betweenness options"


def rule(scores: Totals) -> list[Check]:
    covering = scores["covering"]
    return [
        on_par("Covering options match or beat eigenoptions", covering, scores["eigen"]),
        beats("Covering options beat no options", covering, scores["none"]),
    ]


def offline(world: str, seed: int, runs: int = RUNS, anywhere: bool = False) -> Finding:
    steps = STEPS[world]
    run = partial(trained, world, options=OPTIONS, steps=steps, runs=runs, seed=seed)
    with stage(0, 0.7):
        results = run(list(METHODS), anywhere=anywhere)
    with stage(0.7, 1):
        drawn = run(["none", "covering"], anywhere=anywhere, goal=RANDOM)
    asides = [
        *_both_ways(on_par, _BETWEENNESS, results, "betweenness"),
        *_both_ways(beats, "With a random goal, covering options beat no options", drawn, "none"),
    ]
    notes = (
        f"{OPTIONS} options from the true graph, and episodes of up to {steps} steps. Every move "
        "inside an option costs a step. Near 100 goals, only the return can tell methods apart.",
        "The usual goal lies at a far end of the world, where spectral options tend to lead and "
        "betweenness options need not. A random goal takes that luck away.",
        *WORLD_NOTES.get(world, ()),
    )
    found = judged(results, rule, notes, asides=asides)
    if asides[-1].verdict == "does not hold":
        caveat = "With a random goal, though, covering options lower the discounted return."
        return replace(found, measured=f"{found.measured} {caveat}")
    return found


def sampled(world: str, seed: int, runs: int = SAMPLED_RUNS) -> Finding:
    steps = STEPS[world]
    results = trained(
        world, list(METHODS), OPTIONS, steps, discovery="sampled", runs=runs, seed=seed
    )
    notes = (
        f"Each run finds {OPTIONS} options from 100 random walks of its own, whose steps are not "
        f"charged to it. Episodes last up to {steps:,} steps.",
        *WORLD_NOTES[world],
    )
    asides = _both_ways(on_par, _BETWEENNESS, results, "betweenness")
    return judged(results, rule, notes, asides=asides)


def _both_ways(
    test: Callable[[str, Floats, Floats], Check], statement: str, results: Results, rival: str
) -> list[Check]:
    """Covering options against a rival, by goals reached and then by discounted return."""
    goals, returns = (
        test(statement, scores["covering"], scores[rival])
        for scores in (totals(results, GOALS), totals(results, RETURN))
    )
    return [goals, *by_return([returns])]
