"""Fig. 5: more and more covering options, and options that can start anywhere."""

from dataclasses import replace

from covercore.base.estimate import Estimate
from covercore.base.progress import each
from covercore.base.table import Table
from covercore.experiments.paper import fig4, scores
from covercore.experiments.paper.claim import Finding, Plot, Series
from covercore.experiments.paper.scores import GOALS, RETURN, Totals
from covercore.experiments.paper.verdicts import Check, beats
from covercore.learning.result import Learning

COUNTS = (0, 2, 4, 6, 8, 12, 16)
_CEILING = (
    "The second pair joins the start to the goal, so the gain comes as one jump at 4 options. No "
    "run can reach more than 100 goals, and that ceiling alone makes later gains shrink."
)
_CAPTION = (
    "The paper's caption makes 5b the 9×9 grid and 5c four-room, while its text names them the "
    "other way round. We follow the caption."
)


def sweep(seed: int, runs: int = fig4.RUNS) -> Finding:
    def learned(count: int) -> Learning:
        steps = fig4.EPISODE_STEPS["four-room"]
        results = scores.trained("four-room", ["covering"], count, steps, runs=runs, seed=seed)
        return results["covering"]

    results = dict(zip(map(str, COUNTS), each(learned, COUNTS), strict=True))
    totals = {measure: scores.totals(results, measure) for measure in (GOALS, RETURN)}
    means = {measure: list(map(Estimate.of, one.values())) for measure, one in totals.items()}
    checks, returns = map(_rule, totals.values())
    plots = tuple(
        Plot(title, "Covering options", name, (Series("covering", COUNTS, means[name]),), "points")
        for title, name in (("Total reward, as in the paper", GOALS), ("Total return", RETURN))
    )
    goals = dict(zip(COUNTS, means[GOALS], strict=True))
    measured = (
        f"Goals reached in 100 episodes, over {runs:,} paired runs: {goals[0]} with no options, "
        f"{goals[2]} with 2, {goals[8]} with 8 and {goals[16]} with 16."
    )
    return Finding(
        measured + scores.reservations(checks, returns),
        tuple(checks),
        tuple(scores.by_return(returns)),
        Table(("Options", GOALS, RETURN), tuple(zip(COUNTS, *means.values(), strict=True))),
        plots,
        scores.summary(results, "Options"),
        (_CEILING,),
    )


def anywhere(world: str, seed: int, runs: int = fig4.RUNS) -> Finding:
    found = fig4.offline(world, seed, runs, anywhere=True)
    return replace(found, notes=(_CAPTION, *found.notes))


def _rule(by_count: Totals) -> list[Check]:
    first, second = by_count["8"] - by_count["0"], by_count["16"] - by_count["8"]
    return [
        beats("16 options beat 2", by_count["16"], by_count["2"]),
        beats("The first 8 options gain more than the next 8", first, second),
    ]
