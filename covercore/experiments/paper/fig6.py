"""Fig. 6: options discovered while the agent learns (§5.3)."""

from covercore.experiments.paper.claim import Finding
from covercore.experiments.paper.fig4 import WORLD_NOTES
from covercore.experiments.paper.scores import GOALS, Totals, judged, totals, trained
from covercore.experiments.paper.table1 import METHODS
from covercore.experiments.paper.verdicts import Check, beats, hardly_ever, on_par, reliably

RUNS = 80
MAZE_RUNS = 40  # under 36, not even a clean sweep could show that 90% of runs find the goal
MOST_OPTIONS = 32
_WITH_OPTIONS = ("covering", "eigen")


def online(world: str, seed: int, runs: int | None = None) -> Finding:
    maze = world == "parr"
    steps, interval = (10_000, 10_000) if maze else (100, 500)
    runs = runs or (MAZE_RUNS if maze else RUNS)
    methods = ("none", *_WITH_OPTIONS)
    results = trained(world, methods, MOST_OPTIONS, steps, discovery="online", runs=runs, seed=seed)
    checks = []
    if maze:
        checks = [
            reliably(f"{METHODS[method]} find the goal reliably", results[method].found)
            for method in _WITH_OPTIONS
        ]
        checks.append(hardly_ever("Without options the goal is not found", results["none"].found))
    notes = (
        f"Episodes last up to {steps:,} steps. Every {interval:,} steps the agent adds 4 options, "
        f"up to {MOST_OPTIONS}, and learns their policies from the moves that it has made.",
        *WORLD_NOTES.get(world, ()),
    )
    goals = totals(results, GOALS)
    aside = on_par("Covering options match or beat eigenoptions", goals["covering"], goals["eigen"])
    return judged(results, _rule, notes, checks, [aside])


def _rule(scores: Totals) -> list[Check]:
    return [
        beats(f"{METHODS[method]} beat no options", scores[method], scores["none"])
        for method in _WITH_OPTIONS
    ]
