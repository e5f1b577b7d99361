"""The Explore page's controls: taking, undoing and replaying steps, and placing pairs by hand."""

from functools import partial
from typing import Any

import streamlit as st

from covercore.options.registry import METHODS
from covercore.study.model import MAX_STUDY_STEPS
from covercore.study.sources import world_of
from covercore.ui.common import pickers
from covercore.ui.shell.component import mount_payload, payload
from covercore.ui.shell.session import Session
from covercore.ui.shell.widgets import bound, synced
from covercore.ui.shell.working import pause

_PLAY_SECONDS = 1.3
_PLAY_STEPS = 8


def toolbar(visitor: Session) -> None:
    study = visitor.study
    presses: dict[str, Any] = {
        name: {"on_click": partial(act, visitor, name)}
        for name in ("add", "undo", "redo", "reset", "play")
    }
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        pickers.world_picker(172)
        bound(
            st.selectbox,
            "Method",
            "explore.method",
            options=list(METHODS),
            format_func=lambda name: METHODS[name].label,
            width=172,
            label_visibility="collapsed",
        )
        st.button("Add pair", "add", type="primary", icon=":material/add:", **presses["add"])
        # They are never disabled: a click may come before the page has caught up with the last.
        for name in ("undo", "redo", "reset"):
            st.button(name.capitalize(), name, **presses[name])
        st.button("Pause" if visitor.playing else "Play", "play", **presses["play"])
        with st.container(key="steps"):
            synced(
                st.slider,
                "Steps taken",
                f"position-of-{len(study.steps)}",
                study.position,
                lambda position: visitor.edit(lambda study: study.at(position)),
                max_value=max(len(study.steps), 1),
                disabled=not study.steps,
                format="step %d",
                label_visibility="collapsed",
            )
        menu = st.popover("Settings", key="settings", on_change="rerun", icon=":material/tune:")
        if menu.open:
            with menu:
                _settings(visitor)
    mount_payload(payload("keys", list(presses)), "keys", partial(act, visitor), direct=True)


def click_picker(visitor: Session) -> None:
    synced(
        st.segmented_control,
        "What a click does",
        "clicks",
        visitor.moving_goal,
        partial(setattr, visitor, "moving_goal"),
        options=[False, True],
        format_func={False: "Join states", True: "Move goal"}.get,
        required=True,
        label_visibility="collapsed",
    )


def act(visitor: Session, action: str | int) -> None:
    """Carry out a button, a key's "forward" or "back", or a click on the state of this number."""
    if isinstance(action, int):
        _pick(visitor, action)
    elif action == "play":
        _toggle_play(visitor)
    elif action == "add" or (action == "forward" and not visitor.study.undone):
        visitor.edit(lambda study: study.then(study.explore.method))
    else:
        by = {"forward": 1, "redo": 1, "back": -1, "undo": -1, "reset": -MAX_STUDY_STEPS}.get(
            action, 0
        )
        visitor.edit(lambda study: study.at(study.position + by))


def _toggle_play(visitor: Session) -> None:
    """Play goes on from here, or starts again from the beginning when at the end."""
    wanted = not visitor.playing
    if wanted:
        act(visitor, "reset" if _at_end(visitor) else "forward")
    visitor.playing = wanted


def keep_playing(visitor: Session) -> None:
    """Call last on the page."""
    if visitor.playing:
        pause(_PLAY_SECONDS)
        if not _at_end(visitor):
            act(visitor, "forward")
            visitor.playing = not visitor.message
        visitor.playing &= not _at_end(visitor)
        st.rerun()


def _pick(visitor: Session, state: int) -> None:
    """The first click chooses a state, and the second joins it to another, or lets it go."""
    names, first = world_of(visitor.study.world).names, visitor.first
    if not 0 <= state < len(names):
        return  # a click on the world that was open a moment ago
    if visitor.moving_goal:
        visitor.move_goal(names[state])
    elif first is None or first == state:
        visitor.edit(lambda study: study)
        visitor.first = state if first is None else None
    else:
        visitor.edit(lambda study: study.then((names[first], names[state])))


def _at_end(visitor: Session) -> bool:
    return not visitor.study.undone and visitor.study.position >= _PLAY_STEPS


def _settings(visitor: Session) -> None:
    world, measures, learning, typed = st.tabs(
        ["World", "Cover time", "Learning", "By name"], width=400
    )
    with world:
        pickers.world_parameters()
        pickers.laplacian_and_seed()
    with measures:
        starts = {
            "average": "Averaged over all starts",
            "worst": "From the worst start, as in the paper",
        }
        bound(
            st.radio, "Start", "explore.cover_start", options=list(starts), format_func=starts.get
        )
        bound(st.number_input, "Walks", "explore.walks", step=1_000)
    with learning:
        bound(st.number_input, "Runs", "explore.runs", step=50)
        pickers.learner_settings()
    with typed:
        _by_name(visitor)


def _by_name(visitor: Session) -> None:
    """What a click does, for the keyboard."""
    world = world_of(visitor.study.world)
    examples = world.named([world.start, world.goal[0]])

    def join() -> None:
        pair = (st.session_state["from-state"], st.session_state["to-state"])
        visitor.edit(lambda study: study.then(pair))

    with st.form("join", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("From state", key="from-state", placeholder=examples[0])
        st.text_input("To state", key="to-state", placeholder=examples[1])
        st.form_submit_button("Join", on_click=join)
    with st.form("goal", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Goal state", key="goal-state", placeholder=examples[1])
        st.form_submit_button(
            "Move goal", on_click=lambda: visitor.move_goal(st.session_state["goal-state"])
        )
