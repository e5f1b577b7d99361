"""A page made of many pieces of work: slow ones wait for a button, and Cancel halts the rest.

After Cancel the page shows what was finished, and starts nothing until the visitor resumes it or
opens another world. A piece must be quick the second time, which caching sees to.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from covercore.ui.shell.session import session
from covercore.ui.shell.widgets import say
from covercore.ui.shell.working import working

Result = TypeVar("Result")


@dataclass
class _Ledger:
    finished: set[Hashable] = field(default_factory=set)
    asked: set[Hashable] = field(default_factory=set)
    running: Hashable = None
    halted_on: str = ""  # the key of a world

    def halt(self, world: str) -> None:
        self.finished.discard(self.running)  # its result may have left the cache
        self.asked.clear()
        self.halted_on = world

    def resume(self, waiting: dict[Hashable, str]) -> None:
        self.asked.update(waiting)
        self.halted_on = ""


@dataclass
class Jobs:
    ledger: _Ledger
    halted: bool
    waiting: dict[Hashable, str] = field(default_factory=dict)  # each with what it is for

    def run(self, work: Callable[..., Result], *args: Any, slow: str = "") -> Result | None:
        """`work(*args)`, or None if it has to wait. `slow` names work that needs asking for."""
        ledger = self.ledger
        key = (work.__qualname__, *(getattr(arg, "key", arg) for arg in args))
        if key not in ledger.finished and (self.halted or (slow and key not in ledger.asked)):
            self.waiting[key] = slow
            return None
        ledger.running = key
        result = work(*args)
        ledger.finished.add(key)
        ledger.running = None
        return result


@contextmanager
def page_jobs(page: str) -> Iterator[Jobs]:
    """One progress bar for the block. The button for work that waits goes where it begins."""
    world = session().study.world.key
    ledger = st.session_state.setdefault(f"jobs-{page}", _Ledger())
    if ledger.halted_on != world:
        ledger.halted_on = ""
    jobs = Jobs(ledger, halted=bool(ledger.halted_on))
    offer = st.empty()
    with working(page, lambda: ledger.halt(world)):
        yield jobs
    if not jobs.waiting:
        return
    names = ", ".join(dict.fromkeys(filter(None, jobs.waiting.values())))
    with offer.container(horizontal=True, vertical_alignment="center", key="waiting"):
        label, icon = "Resume" if jobs.halted else "Run", ":material/play_arrow:"
        press = {"on_click": ledger.resume, "args": (jobs.waiting,)}
        st.button(label, "run-waiting", type="primary", icon=icon, **press)
        cancelled = "Cancelled. Nothing more is worked out until you resume."
        say(cancelled if jobs.halted else f"These take a while, so they wait for you: {names}.")
