"""What Explore shows, to take away: tables of its figures, and the augmented graph."""

from dataclasses import replace

from covercore.base.estimate import Estimate
from covercore.base.table import Cell, Table
from covercore.experiments import sampling
from covercore.formats.graphml_out import to_graphml
from covercore.learning.result import Learning
from covercore.study.model import Study
from covercore.study.replay import goal_of, placement_of


def graphml(study: Study) -> str:
    placed, goal = placement_of(study), goal_of(study)
    world = replace(placed.world, goal=() if isinstance(goal, str) else goal)
    return to_graphml(world, placed.graph.added)


def step_budgets(study: Study, thorough: bool) -> list[int]:
    """The steps of walking that Explore allows each cover time, from no options on."""
    return [sampling.SHARP] * study.position + [sampling.THOROUGH if thorough else sampling.SHARP]


def steps_table(study: Study, thorough: bool = False) -> Table:
    """λ₂ and the cover time after each step, and the wait for a reward at the first and last."""
    placed = placement_of(study)
    waits = {
        0 if method == "none" else study.position: result.steps_to_first_reward
        for method, result in _learned(study, thorough).items()
        if method in ("none", placed.method)
    }
    rows: list[tuple[Cell, ...]] = []
    for count, budget in enumerate(step_budgets(study, thorough)):
        one = placed.after(count)
        step = one.steps[-1] if count else None
        a, b = placed.world.named(step.pair) if step and step.pair else (None, None)
        cover = sampling.study_cover_time(study, one, budget)
        method = step.method if step else "none"
        figures = (one.lambda2, cover, cover.samples, waits.get(count))
        rows.append((count, method, a, b, len(one.options), *figures))
    columns = ("Step", "Method", "From", "To", "Options")
    return Table((*columns, "λ₂", "Cover time", "Walks", "Steps to first reward"), tuple(rows))


def curves_table(study: Study, thorough: bool = False) -> Table:
    """No rows on a world so large that Explore has not run its learners."""
    rows = tuple(
        (method, episode + 1, result.runs, Estimate.of(returns), Estimate.of(steps))
        for method, result in _learned(study, thorough).items()
        for episode, (returns, steps) in enumerate(
            zip(result.returns.T, result.steps.T, strict=True)
        )
    )
    return Table(("Method", "Episode", "Runs", "Return", "Steps"), rows)


def _learned(study: Study, thorough: bool) -> dict[str, Learning]:
    placed = placement_of(study)
    runs = sampling.learning_runs(study, placed, thorough)
    return sampling.learning_results(study, placed, runs) if runs else {}
