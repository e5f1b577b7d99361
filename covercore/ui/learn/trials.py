"""The Learn page's experiments, cached: one method's runs, one run closely, and every goal."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from covercore.base.arrays import Floats
from covercore.base.cache import cached, digest
from covercore.base.errors import InputError, or_reason
from covercore.base.estimate import Estimate
from covercore.base.progress import stage
from covercore.base.table import Table
from covercore.base.text import counted
from covercore.experiments.comparison import (
    Row,
    is_whole_set,
    label_of,
    marked_column,
    slow_to_place,
    table_of,
)
from covercore.graph.graph import Laplacian
from covercore.learning.experiment import Setup, train
from covercore.learning.goal_sweep import GoalSweep, sweep_goals
from covercore.learning.inspection import Inspection, inspect
from covercore.learning.result import Learning
from covercore.learning.settings import CEO, PAPER_SCHEDULE, Discovery, GoalSpec, Learner, Schedule
from covercore.learning.task import episode_limit
from covercore.options.option import STOP, Option
from covercore.options.placement import Placement, Step
from covercore.study.model import Study
from covercore.study.replay import goal_of
from covercore.study.sources import world_of
from covercore.worlds.world import World

_QUICK_MOVES = 1_000_000_000  # if no episode ends early
_QUICK_DISCOVERY = 100_000  # runs times states, where each run discovers its own options


@dataclass(frozen=True)
class Trial:
    """One method under a study's settings."""

    world: World = field(repr=False)
    method: str
    options: int
    laplacian: Laplacian
    seed: int
    learner: Learner
    goal: GoalSpec
    discovery: Discovery = "offline"
    anywhere: bool = False
    schedule: Schedule = PAPER_SCHEDULE

    @classmethod
    def of(cls, study: Study, method: str, options: int | None = None) -> "Trial":
        """Settings that cannot matter are left out, so that changing them repeats no work."""
        view = study.learn
        options = view.options if options is None else options
        common = (study.laplacian, study.seed, study.learner, goal_of(study))
        if method == "none" or not options:
            return cls(world_of(study.world), "none", 0, *common)
        schedule = PAPER_SCHEDULE if view.discovery == "offline" else view.schedule
        mode = (view.discovery, view.anywhere, schedule)
        return cls(world_of(study.world), method, options, *common, *mode)

    @property
    def key(self) -> str:
        return digest(self.world.key, self)

    def is_slow(self, runs: int) -> bool:
        """Whether so many runs are likely to take more than a few seconds."""
        moves = runs * self.learner.episodes * episode_limit(self.world, self.learner)
        if moves > _QUICK_MOVES or slow_to_place(self.world, self.method):
            return True
        searches = is_whole_set(self.method) and runs > 1
        own_options = self.discovery != "offline"
        return own_options and (searches or runs * self.world.states > _QUICK_DISCOVERY)

    def for_every_goal(self) -> "Trial":
        return replace(self, goal=None, discovery="offline", schedule=PAPER_SCHEDULE)

    def showing(self, options: tuple[Option, ...]) -> Placement:
        """Options that a run found, as a placement to draw."""
        steps = (Step(options, "", method=self.method),) if options else ()
        return Placement(self.world, self.laplacian, steps)


@cached
@or_reason
def trained(trial: Trial, runs: int) -> Learning:
    return train(**vars(trial), runs=runs)


@cached
@or_reason
def inspected(trial: Trial, run: int, episode: int = 0) -> Inspection:
    with stage(0, 1, "Repeating the run"):
        return inspect(**vars(trial), run=run, episode=episode)


@cached
@or_reason
def swept(trial: Trial, runs: int) -> tuple[Placement, GoalSweep]:
    """Every goal, with options that are placed offline."""
    if trial.method == CEO:
        raise InputError("They exist only online, and this map needs options placed beforehand.")
    settings: dict[str, Any] = {name: v for name, v in vars(trial).items() if name != "goal"}
    with stage(0, 0.2):
        placed = Setup(**settings).placement()
    with stage(0.2, 1, "Trying every goal"):
        return placed, sweep_goals(placed, runs=runs, seed=trial.seed, learner=trial.learner)


def greedy_way(trial: Trial, run: Inspection) -> list[int]:
    """The likeliest states of a greedy episode, until it ends or starts to repeat itself."""
    world, goal = trial.world, set(run.learning.goals[0].tolist())
    way, decided, policy = [world.start], set(), None
    while (here := way[-1]) not in goal and len(way) <= 4 * world.states:
        if policy is None or policy[here] == STOP or trial.learner.intra_option:
            if here in decided or run.greedy_action[here] < 0:
                break
            decided.add(here)
            option = run.greedy_option[here]
            policy = run.options[option].policy if option >= 0 else None
        action = world.action_start[here] + (run.greedy_action if policy is None else policy)[here]
        outcomes = slice(*world.outcome_start[action : action + 2])
        way.append(int(world.outcome_state[outcomes][world.outcome_chance[outcomes].argmax()]))
    return way


def option_counts(most: int) -> list[int]:
    """0, then doubling from 2, then `most`."""
    return [0, *(2**power for power in range(1, (most - 1).bit_length())), most]


def learning_table(results: Mapping[str, Learning]) -> Table:
    rows = []
    for method, result in results.items():
        figures = {"wait": result.steps_to_first_reward}
        if "none" in results:
            figures["gain"] = result.gain_over(results["none"])
        rows.append(Row(method, 0, None, figures))
    return table_of(
        {
            "Method": [label_of(method) for method in results],
            "Total return": [one.total_return for one in results.values()],
            "Gain over no options": marked_column(rows, "gain", 1, by_edges=False),
            "Last episode’s return": [Estimate.of(one.returns[:, -1]) for one in results.values()],
            "Steps to first reward": marked_column(rows, "wait", -1, by_edges=False),
        }
    )


def counts_table(results: Mapping[str, Mapping[int, Learning]]) -> Table:
    rows = tuple(
        (label_of(method), count, result.total_return, result.steps_to_first_reward)
        for method, by_count in results.items()
        for count, result in by_count.items()
    )
    return Table(("Method", "Options", "Total return", "Steps to first reward"), rows)


def benefit(sweep: GoalSweep, what: str) -> tuple[Floats, Floats]:
    """Per goal, the "return" gained or the "wait" saved, and its interval. Above 0 options help."""
    if what == "wait":
        return -sweep.wait_change, sweep.wait_ci95
    return sweep.return_change, sweep.return_ci95


def tally(sweep: GoalSweep, what: str) -> str:
    gain, margin = benefit(sweep, what)
    helped, hurt = np.count_nonzero(gain > margin), np.count_nonzero(gain < -margin)
    return f"Options helped for {helped:,} of {counted(len(gain), 'goal')}, and hurt for {hurt:,}"


def goals_table(world: World, sweep: GoalSweep) -> Table:
    def estimates(what: str) -> list[Any]:
        pairs = np.transpose(benefit(sweep, what)).tolist()
        return [None if np.isnan(mean) else Estimate(mean, margin) for mean, margin in pairs]

    return table_of(
        {
            "Goal": [*world.named(sweep.goals.tolist())],
            "Return gained": estimates("return"),
            "Steps saved before the first reward": estimates("wait"),
        }
    )
