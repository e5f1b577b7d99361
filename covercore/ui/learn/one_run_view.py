"""The Learn page's tabs that look inside one run, beside the same run without options."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from covercore.base.progress import each
from covercore.base.text import counted
from covercore.experiments.comparison import label_of
from covercore.learning.inspection import Inspection
from covercore.study.model import Study
from covercore.ui.common.cards import card, control_row, inline_number
from covercore.ui.learn import controls
from covercore.ui.learn import figures as runs
from covercore.ui.learn.trials import Trial, inspected
from covercore.ui.shell.component import chart, mount, use_styles
from covercore.ui.shell.jobs import Jobs
from covercore.ui.shell.session import session
from covercore.ui.shell.widgets import say

_MOST_SNAPSHOTS = 8


def maps(study: Study, jobs: Jobs) -> None:
    with control_row():
        _pickers(study)
    found, notes = _inspect(study, jobs, ["none", study.learn.focused])
    with st.container(key="cards"):
        for name, draw, detail in (
            ("visits", runs.visit_map, "Visits, over all episodes"),
            ("values", runs.value_map, "Values and greedy policy, at the end"),
        ):
            for trial, run in found:
                key, label = f"{name}-{trial.options > 0}", f"{label_of(trial.method)}: {name}"
                with card(key, trial.method, detail):
                    chart(draw(trial, run), key, label, height="var(--cc-quarter)", group="run")
    key = "The line is the greedy way from the start. A coloured arrow begins an option."
    say(" ".join([key] * bool(found) + notes))


def replay(study: Study, jobs: Jobs) -> None:
    episodes = study.learner.episodes
    episode = min(study.learn.episode, episodes)
    use_styles("board")
    with control_row():
        _pickers(study)
        inline_number("Episode", "learn.episode", episode, min_value=1, max_value=episodes)
    found, notes = _inspect(study, jobs, ["none", study.learn.focused], episode - 1)
    if found:
        mount("replay", [runs.episode_lane(trial, run) for trial, run in found], "replay")
    if any(len(run.path) > runs.MOST_FRAMES for _, run in found):
        notes.append("So long an episode is shown at every few steps; the counts stay exact.")
    if found and study.learn.discovery == "online":
        notes.append("The arcs are the options that the run had at its end.")
    say(" ".join(notes))


def known(study: Study, jobs: Jobs) -> None:
    if study.learn.discovery == "offline":
        say("Offline discovery knows the whole graph from the start.", "story")
        change = ("learn.discovery", "online")
        st.button("Discover online", type="primary", on_click=session().set, args=change)
        return
    with control_row():
        _pickers(study)
    found, notes = _inspect(study, jobs, [study.learn.focused])
    for trial, run in found:
        count = len(run.snapshots)
        shown = np.linspace(0, count - 1, min(count, _MOST_SNAPSHOTS)).round().astype(int)
        snapshots = [run.snapshots[at] for at in shown]
        height = (
            f"var(--cc-{'map' if len(shown) <= 3 else 'quarter' if len(shown) == 4 else 'eighth'})"
        )
        with st.container(key="cards" if len(shown) <= 4 else "many-cards"):
            for at, now in enumerate(snapshots):
                title = f"After {counted(now.moves, 'step')}" if now.moves else "After the walks"
                seen = f"{len(now.states):,} of {trial.world.states:,} states"
                detail = f"{seen}, {counted(len(now.options), 'option')}"
                with card(f"known-{at}", trial.method, detail, title):
                    figure = runs.known_map(trial, now, snapshots[at - 1] if at else None)
                    chart(figure, f"known-{at}", f"Known graph {title.lower()}", height=height)
        key = "Grey states are unknown, and green ones are new. Options join known states only."
        if len(run.options) + run.learning.shortfall[0] < trial.options:
            had = f"{len(run.options)} of its {trial.options} options"
            notes.append(f"The run ended with {had}: more episodes would bring the rest.")
        notes[:0] = [key] * bool(count)
    say(" ".join(notes))


def _pickers(study: Study) -> None:
    controls.focus_picker(study)
    inline_number("Run", "learn.run", _run(study), min_value=1, max_value=study.learn.runs)


def _run(study: Study) -> int:
    return min(study.learn.run, study.learn.runs)


def _inspect(
    study: Study, jobs: Jobs, methods: Sequence[str], episode: int = 0
) -> tuple[list[tuple[Trial, Inspection]], list[str]]:
    found = []
    notes: list[str] = []

    def one(method: str) -> None:
        trial, name = Trial.of(study, method), label_of(method)
        run = jobs.run(inspected, trial, _run(study) - 1, episode, slow=name * trial.is_slow(1))
        if isinstance(run, Inspection):
            found.append((trial, run))
            if run.learning.trouble and run.learning.shortfall[0]:
                notes.append(f"{name}: not all fitted on the states seen. {run.learning.trouble}")
            if not run.learning.found[0]:
                notes.append(f"{name}: this run never reached the goal.")
        elif run:
            notes.append(f"{name} cannot run here. {run}")

    each(one, list(dict.fromkeys(methods)))
    return found, notes
