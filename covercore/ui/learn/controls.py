"""The Learn page's settings."""

import streamlit as st

from covercore.base.errors import MAX_OPTIONS
from covercore.experiments.comparison import label_of
from covercore.learning.settings import MAX_EPISODE_STEPS, MAX_EPISODES
from covercore.study.model import Study
from covercore.study.sources import world_of
from covercore.study.views import MOST_RUNS
from covercore.ui.common import pickers
from covercore.ui.shell.session import session
from covercore.ui.shell.widgets import bound, say, synced

_MODES = {
    "offline": "Options are placed beforehand, from the true graph (§5.1).",
    "sampled": "Each run takes random walks first, and places options on what it saw (§5.2).",
    "online": "Each run adds options as it learns, from its own moves alone (§5.3).",
}


def discovery_picker() -> None:
    bound(
        st.selectbox,
        "Discovery",
        "learn.discovery",
        options=list(_MODES),
        format_func=lambda mode: f"{mode.capitalize()} discovery",
        width=204,
        label_visibility="collapsed",
    )


def focus_picker(study: Study) -> None:
    """The one method that is looked at closely."""
    synced(
        st.selectbox,
        "Method to look at",
        "learn.focus",
        study.learn.focused,
        lambda method: session().set("learn.focus", method),
        options=study.learn.methods or ["none"],
        format_func=label_of,
        width=210,
        label_visibility="collapsed",
    )


def goal_by_name(study: Study, label_visibility: str = "visible", width: int = 170) -> None:
    """What a click on the map of goals does, for the keyboard."""
    synced(
        st.text_input,
        "Goal, by its state’s name",
        f"goal-name-{label_visibility}",
        study.goal.state if study.goal.kind == "state" else "",
        lambda name: session().move_goal(name) if name else session().set("goal.kind", "default"),
        placeholder="Goal, by name",
        label_visibility=label_visibility,
        width=width,
    )


def settings(study: Study) -> None:
    learner, options, world = st.tabs(["Learner", "Options", "World"], width=400)
    with learner:
        bound(st.number_input, "Runs", "learn.runs", min_value=2, max_value=MOST_RUNS, step=10)
        pickers.learner_settings()
    with options:
        say(_MODES[study.learn.discovery])
        _schedule(study)
        bound(st.toggle, "Options can start in any state", "learn.anywhere")
        bound(
            st.number_input,
            "Chance that a random choice is an option",
            "learner.option_chance",
            step=0.05,
            format="%g",
            placeholder="Every choice is equally likely",
        )
    with world:
        pickers.world_parameters()
        pickers.laplacian_and_seed()
        goal_by_name(study, width=400)


def _schedule(study: Study) -> None:
    schedule, episode_steps = study.learn.schedule, world_of(study.world).episode_steps

    def number(label: str, name: str, most: int, usual: int = 0, step: int = 1) -> None:
        limits = {"min_value": step, "max_value": most, "step": step}
        hint = f"{usual:,}" if usual else None
        bound(st.number_input, label, f"learn.schedule.{name}", placeholder=hint, **limits)

    with st.container(horizontal=True):
        if study.learn.discovery == "sampled":
            number("Random walks", "trajectories", MAX_EPISODES)
            usual = schedule.trajectory_steps_in(episode_steps)
            number("Steps per walk", "trajectory_steps", MAX_EPISODE_STEPS, usual)
        elif study.learn.discovery == "online":
            usual = schedule.interval_in(episode_steps)
            number("Steps between discoveries", "interval", MAX_EPISODE_STEPS, usual)
            number("Options each time", "per_interval", MAX_OPTIONS, step=2)
