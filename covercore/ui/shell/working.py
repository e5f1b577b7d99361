"""Long work on a page: it shows progress, can be cancelled, and stops when its visitor moves on."""

import html
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from covercore.base.parallel import give_way
from covercore.base.progress import watching
from covercore.ui.shell.run_lock import end_turn
from covercore.ui.shell.session import session

_TURN_SECONDS = 0.03
_QUIET_SECONDS = 0.35
_REDRAW_SECONDS = 0.15


@contextmanager
def working(name: str, on_cancel: Callable[[], None] | None = None) -> Iterator[None]:
    """Float a progress bar over the page once the block has taken a noticeable time.

    `name` is unique on the page. With `on_cancel` the bar has a Cancel button, and the charts
    behind it are dimmed as out of date.
    """
    place = st.empty()
    bar: Any = None
    began = time.monotonic()
    due = began + _QUIET_SECONDS

    def listen(done: float, label: str) -> None:
        nonlocal bar, due
        st.session_state.get("session")  # where Streamlit stops a run that is no longer wanted
        if time.monotonic() > began + _TURN_SECONDS:
            end_turn()
        if time.monotonic() < due:
            return
        due = time.monotonic() + _REDRAW_SECONDS
        blocking = " cc-blocking" if on_cancel else ""
        text = html.escape(label or "Working")
        body = f'<label class="cc-progress{blocking}">{text}…<progress value="{done:.3f}"/></label>'
        if bar is not None:
            bar.html(body)
            return
        give_way()  # to other visitors' clicks; this thread ends with the run
        with place.container(key=f"floating-{name}", horizontal=True, vertical_alignment="center"):
            bar = st.html(body)
            if on_cancel:
                st.button("Cancel", key=f"cancel-{name}", on_click=on_cancel)

    try:
        with watching(listen):
            yield
    finally:
        if bar is not None:
            place.empty()


def asked_for(work: Hashable, label: str, **settings: Any) -> bool:
    """Whether the visitor wants this slow work done. Until then, show a button that asks for it."""
    allowed = session().allowed
    if work not in allowed:
        st.button(label, on_click=allowed.add, args=(work,), **settings)
    return work in allowed


def pause(seconds: float) -> None:
    """Wait, but let a click through."""
    end_turn()
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        time.sleep(min(0.05, seconds / 3))
        st.session_state.get("session")
