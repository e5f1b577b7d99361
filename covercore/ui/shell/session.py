"""A visitor's log, and the one snapshot of it that a run of the page draws."""

from contextvars import ContextVar

import streamlit as st

from covercore.study.workspace import Workspace
from covercore.ui.shell.known_logs import LOGS
from covercore.ui.shell.log import CommandLog, Snapshot

_drawn: ContextVar[Snapshot] = ContextVar("drawn")


def command_log() -> CommandLog:
    log = st.session_state.get("log")
    if log is None:
        log = st.session_state["log"] = CommandLog()
        LOGS[log.name] = log
    return log


def take_snapshot() -> None:
    _drawn.set(command_log().snapshot)


def snapshot() -> Snapshot:
    return _drawn.get()


def workspace() -> Workspace:
    """What this run shows. Pages only read it: they change it by offering commands."""
    return snapshot().workspace
