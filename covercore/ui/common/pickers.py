"""Controls that several pages share: the world, its size, the goal and the learner."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from covercore.learning.settings import MAX_EPISODE_STEPS, MAX_EPISODES
from covercore.study.sources import BuiltIn, world_of
from covercore.ui.shell.session import session
from covercore.ui.shell.widgets import bound, synced
from covercore.worlds.gridmap import SLIP
from covercore.worlds.registry import WORLDS

_OWN = "own"


def world_picker(width: int = 180, label_visibility: str = "collapsed") -> None:
    visitor = session()
    source = visitor.study.world
    labels = {name: kind.label for name, kind in WORLDS.items()}
    if visitor.own:
        title = visitor.own.title or "Your world"
        # A select box knows its options by their labels, so no two may be alike.
        labels = {_OWN: f"{title} (yours)" if title in labels.values() else title, **labels}

    def choose(name: str) -> None:
        visitor.open_world(visitor.own if name == _OWN and visitor.own else BuiltIn(name=name))

    synced(
        st.selectbox,
        "World",
        "world",
        source.name if isinstance(source, BuiltIn) else _OWN,
        choose,
        options=list(labels),
        format_func=labels.get,
        width=width,
        label_visibility=label_visibility,
    )


def world_parameters() -> None:
    """Size, slip and the like, for the world that is open."""
    visitor = session()
    source = visitor.study.world
    if source.kind == "map":
        bound(
            st.number_input, SLIP.label, "world.slip", min_value=0.0, max_value=SLIP.high, step=0.05
        )
    if isinstance(source, BuiltIn):
        parameter_inputs(source, visitor.open_world)


def parameter_inputs(source: BuiltIn, on_edit: Callable[[BuiltIn], None], prefix: str = "") -> None:
    def resize(name: str, value: float) -> None:
        on_edit(BuiltIn(name=source.name, parameters={**source.parameters, name: value}))

    for rule in WORLDS[source.name].parameters:
        number = type(rule.default)
        synced(
            st.number_input,
            rule.label,
            f"{prefix}{source.name}-{rule.name}",
            number(source.parameters.get(rule.name, rule.default)),
            partial(resize, rule.name),
            min_value=number(rule.low),
            max_value=number(rule.high),
            step=1 if number is int else 0.05,
        )


def goal_picker(label_visibility: str = "collapsed") -> None:
    visitor = session()
    goal = visitor.study.goal
    labels = {"default": "Usual goal", "random": "Random goal each run"}
    if goal.state:
        labels["state"] = "Your goal"
    bound(
        st.selectbox,
        "Goal",
        "goal.kind",
        options=list(labels if goal.kind in labels else [*labels, goal.kind]),
        format_func=lambda kind: labels.get(kind, "Your goal"),
        label_visibility=label_visibility,
    )


def curve_picker(path: str) -> None:
    bound(
        st.segmented_control,
        "Curve",
        path,
        options=["return", "steps"],
        format_func=str.capitalize,
        required=True,
        label_visibility="collapsed",
    )


def learner_settings() -> None:
    study = session().study
    usual_steps = world_of(study.world).episode_steps
    with st.container(horizontal=True):
        bound(st.number_input, "Episodes", "learner.episodes", min_value=1, max_value=MAX_EPISODES)
        bound(
            st.number_input,
            "Steps per episode",
            "learner.steps",
            min_value=1,
            max_value=MAX_EPISODE_STEPS,
            placeholder=f"{usual_steps:,}",
        )
    with st.container(horizontal=True):
        for label, name in (
            ("Rate α", "alpha"),
            ("Discount γ", "gamma"),
            ("Exploring ε", "epsilon"),
        ):
            bound(st.number_input, label, f"learner.{name}", step=0.01, format="%g")
    bound(st.toggle, "Learn from the moves inside options", "learner.primitive_updates")
    bound(
        st.toggle,
        "Intra-option learning, with interruption",
        "learner.intra_option",
        help="Lets every agent leave an option half way, so that it need not settle on detours.",
    )


def laplacian_and_seed() -> None:
    with st.container(horizontal=True):
        options = ("combinatorial", "normalized")
        bound(st.selectbox, "Laplacian", "laplacian", options=options, format_func=str.capitalize)
        bound(st.number_input, "Seed", "seed", min_value=0, max_value=2**32 - 1)
