"""The Learn page's tabs that average over runs."""

from collections.abc import Sequence

import streamlit as st

from covercore.base.progress import each
from covercore.base.text import counted
from covercore.experiments.comparison import MARKS_NOTE, is_whole_set, label_of
from covercore.figures.curves import learning_curves
from covercore.learning.result import Learning
from covercore.study.model import Study
from covercore.study.replay import goal_of
from covercore.study.sources import world_of
from covercore.study.views import MOST_RUNS
from covercore.ui.common import pickers
from covercore.ui.common.budget_figures import budget_lines
from covercore.ui.common.cards import budget_picker, card, control_row, inline_number, table_html
from covercore.ui.learn import controls, trials
from covercore.ui.learn.figures import goal_map
from covercore.ui.learn.trials import Trial
from covercore.ui.shell.component import chart
from covercore.ui.shell.jobs import Jobs
from covercore.ui.shell.session import session
from covercore.ui.shell.widgets import offer_csv, say

_SIGNS = (
    "△ helped and ▽ hurt, beyond the 95% interval, which one goal in twenty passes by luck; "
    "a dot is too close to tell, and × is unknown. Click a goal to make it the study’s."
)


def curves(study: Study, jobs: Jobs) -> None:
    view = study.learn
    methods = ["none", *sorted(view.methods, key=is_whole_set)]
    found, notes = _train(jobs, [Trial.of(study, method) for method in methods], view.runs)
    results = {trial.method: result for trial, result in found}
    with control_row():
        pickers.curve_picker("learn.curve")
        say(f"Means of {counted(view.runs, 'run')}, with 95% bands. {_task(study)}")
    if results:
        left, right = st.columns(2)
        with left:
            figure = learning_curves(results, view.curve)
            chart(figure, "curves", "Learning curves", height="var(--cc-curves)")
        with right:
            figure = learning_curves(results, "cumulative")
            chart(figure, "cumulative", "Cumulative return", height="var(--cc-curves)")
        table = trials.learning_table(results)
        st.html(table_html(table))
        with control_row():
            say(MARKS_NOTE)
            offer_csv(table, "learning")
    _say_all([*notes, *world_of(study.world).notes])


def counts(study: Study, jobs: Jobs) -> None:
    view, budgets = study.learn, trials.option_counts(study.learn.most_options)
    with control_row():
        budget_picker("Up to", "learn.most_options")
        say(f"Means of {counted(view.runs, 'run')} at each number of options. {_task(study)}")
        download = st.container(width="content")
    methods = sorted(view.methods, key=is_whole_set)
    planned = [Trial.of(study, method, count) for method in methods for count in budgets[1:]]
    found, notes = _train(jobs, [Trial.of(study, "none"), *planned], view.runs, sweeping=True)
    results = {
        method: {t.options: result for t, result in found if t.method in (method, "none")}
        for method in methods or ["none"]
    }
    if found:
        waits = ("steps_to_first_reward", "Steps to first reward")
        for side, (name, title) in zip(
            st.columns(2), (("total_return", "Total return"), waits), strict=True
        ):
            lines = {
                method: [(count, getattr(result, name)) for count, result in by_count.items()]
                for method, by_count in results.items()
            }
            with side:
                figure = budget_lines(lines, "Options", title, less_is_better=name in waits)
                chart(figure, name, f"{title} by number of options", height="var(--cc-tall)")
        with download:
            offer_csv(trials.counts_table(results), "option-counts")
    _say_all(notes)


def goals(study: Study, jobs: Jobs) -> None:
    view, world = study.learn, world_of(study.world)
    with control_row():
        controls.focus_picker(study)
        inline_number("Runs per goal", "learn.goal_runs", min_value=2, max_value=MOST_RUNS, step=10)
        controls.goal_by_name(study, "collapsed")
        download = st.container(width="content")
    if view.focused == "none":
        say("Choose a method, to see for which goals its options help.")
        return
    trial = Trial.of(study, view.focused).for_every_goal()
    slow = trial.is_slow(2 * view.goal_runs * world.states)
    found = jobs.run(trials.swept, trial, view.goal_runs, slow="a try of every goal" * slow)
    if not isinstance(found, tuple):
        _say_all([f"{label_of(trial.method)}: {found}"] if found else [])
        return

    def on_pick(state: int) -> None:
        if session().study.world.key == study.world.key:  # not a click on the world before
            session().move_goal(world.names[state])

    placed, sweep = found
    goal = goal_of(study)
    with st.container(key="cards"):
        for what, title in (("return", "Total return"), ("wait", "Steps to first reward")):
            with card(what, trial.method, trials.tally(sweep, what), title):
                figure = goal_map(placed, sweep, what, () if isinstance(goal, str) else goal)
                shown = {"height": "var(--cc-map)", "on_pick": on_pick, "group": "goals"}
                chart(figure, f"goals-{what}", f"{title} for every goal", **shown)  # type: ignore[arg-type]
    with download:
        offer_csv(trials.goals_table(world, sweep), "goals")
    offline = ["Options are placed offline for this map."] * (view.discovery != "offline")
    say(" ".join([_SIGNS, *offline, *sweep.notes]))


def _train(
    jobs: Jobs, planned: Sequence[Trial], runs: int, sweeping: bool = False
) -> tuple[list[tuple[Trial, Learning]], list[str]]:
    """The trials that ran, and notes on them and on those that cannot."""
    found = []
    notes: list[str] = []

    def one(trial: Trial) -> None:
        name = label_of(trial.method)
        slow = trial.is_slow(runs) or (sweeping and is_whole_set(trial.method))
        result = jobs.run(trials.trained, trial, runs, slow=name * slow)
        if sweeping and trial.options:
            name = f"{name} ({trial.options})"
        if isinstance(result, Learning):
            found.append((trial, result))
            notes.extend(f"{name}: {note}" for note in result.notes)
        elif result:
            notes.append(f"{name} cannot run here. {result}")

    each(one, planned)
    return found, notes


def _task(study: Study) -> str:
    if study.goal.kind == "random":
        return "Each run has a random goal, the same for every method."
    where = f"The goal is {study.goal.state[:60]}. " if study.goal.kind == "state" else ""
    return f"{where}One goal can flatter a method whose option ends there: try random goals too."


def _say_all(notes: Sequence[str]) -> None:
    for note in notes:
        say(note)
