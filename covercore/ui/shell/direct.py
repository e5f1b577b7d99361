"""Answer a click on Explore with its first frame, directly over HTTP.

Streamlit redraws the whole page twice for a rerun, which takes longer than the step itself. So the
browser asks here, paints the answer, and then sends the click the usual way. Nothing here changes
a session: the rerun has the last word, and finds the frame in the cache.
"""

import time
from copy import copy
from dataclasses import replace
from weakref import WeakValueDictionary

import streamlit as st
from pydantic import TypeAdapter, ValidationError

from covercore.base.errors import InputError
from covercore.base.progress import Cancelled, watching
from covercore.study.replay import checked
from covercore.study.sources import world_of
from covercore.ui.explore.controls import act
from covercore.ui.explore.first_frame import first_frame
from covercore.ui.shell.session import Session

# Slower steps are left to the rerun, which can show progress and be cancelled.
_MOST_STATES = 5_000
_MOST_SECONDS = 0.12
_EVENTS = TypeAdapter(list[tuple[float, int | str]])

_shown: WeakValueDictionary[str, Session] = WeakValueDictionary()


def publish(visitor: Session) -> None:
    """Note what the page is about to show, for as long as its session lasts."""
    still = replace(visitor, last_events=dict(visitor.last_events))
    if world_of(visitor.study.world).states <= _MOST_STATES:
        st.session_state["shown"] = _shown[visitor.name] = still
    else:
        _shown.pop(visitor.name, None)


def answer(session_name: str, events: str) -> dict[str, str]:
    """The first frame after these numbered events, in JSON. Empty where the rerun must tell."""
    visitor = copy(_shown.get(session_name))
    if visitor is None:
        return {}
    deadline = time.monotonic() + _MOST_SECONDS

    def hurry(*_: object) -> None:
        if time.monotonic() > deadline:
            raise Cancelled

    try:
        with watching(hurry):
            for number, event in _EVENTS.validate_json(events):
                if number > visitor.latest_event:
                    act(visitor, event)
            checked(visitor.study)
            return {} if visitor.message else first_frame(visitor.study, visitor.first)
    except (ValidationError, InputError, Cancelled):
        return {}
