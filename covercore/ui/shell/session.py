"""One visitor's state: the study on screen, and what they are in the middle of.

It is one plain object, because Streamlit may stop a script at any use of `st.session_state`.
A change made here cannot be cut in half.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from covercore.base.errors import InputError
from covercore.options.placement import Placement
from covercore.study.model import Goal, Study
from covercore.study.replay import StepFailed, checked
from covercore.study.saving import LINK_PARAMETER, from_json, from_token, to_token
from covercore.study.sources import GraphSource, MapSource, Source

Listener = Callable[[Any], None]

_HELD = "unsaved."  # in the address, before the fingerprint of a world too large for a link
_SHELF_SIZE = 12


@dataclass
class Session:
    study: Study = field(default_factory=Study)
    accepted: Study = field(default_factory=Study)  # the last study known to work
    message: str = ""  # why the last action was refused
    first: int | None = None  # the first state of a pair being placed by hand
    moving_goal: bool = False  # what a click on a state does
    playing: bool = False
    destination: str = ""  # the page to go to, once the study has been accepted
    own: MapSource | GraphSource | None = None  # the last world drawn or uploaded
    shelf: dict[str, Study] = field(default_factory=dict)  # studies left behind, by world
    allowed: set[Any] = field(default_factory=set)  # slow work that the visitor has asked for
    widgets: dict[str, tuple[Any, int]] = field(default_factory=dict)  # shown value, generation
    listeners: dict[str, Listener] = field(default_factory=dict)  # by component key
    last_events: dict[str, float] = field(default_factory=dict)
    name: str = field(default_factory=lambda: uuid4().hex)

    @property
    def latest_event(self) -> float:
        return max(self.last_events.values(), default=0)

    def edit(self, change: Callable[[Study], Study]) -> None:
        """Change the study, or keep it and say why not. Cheap enough for a widget's callback."""
        self.message, self.first, self.playing, self.destination = "", None, False, ""
        try:
            self.study = change(self.study)
        except InputError as error:
            self.message = str(error)

    def set(self, path: str, value: Any) -> None:
        self.edit(lambda study: study.changed(path, value))

    def move_goal(self, name: str) -> None:
        self.set("goal", Goal(kind="state", state=name))

    def open_world(self, source: Source) -> None:
        """Switch worlds. Going back to one brings its steps back."""
        self._shelve(self.study)
        left = self.shelf.get(source.key)
        self.edit(lambda study: study.on(source))
        if left and left.laplacian == self.study.laplacian:
            self.study = self.study.with_steps(left.steps).at(left.position)

    def open_file(self, data: bytes) -> None:
        """Open a saved study, and go to its page."""
        try:
            study, page = from_json(data)
        except InputError as error:
            self.message = str(error)
            return
        self.edit(lambda _: study)
        self.destination = page

    def cancel(self) -> None:
        self.allowed.clear()
        self.edit(lambda _: self.accepted)

    def settle(self) -> Placement:
        """The study's placement. A study that cannot be carried out gives way to one that can."""
        study = self.study
        try:
            placed = checked(study)
        except InputError as error:
            if study is self.accepted:
                raise
            self.study, self.message, self.playing = self._fallback(error), str(error), False
            return self.settle()
        if study.world.key != self.accepted.world.key:
            self._shelve(self.accepted)
        self.accepted = study
        if study.world.kind != "built-in":
            self.own = study.world
        return placed

    def _shelve(self, study: Study) -> None:
        self.shelf.pop(study.world.key, None)
        self.shelf[study.world.key] = study
        while len(self.shelf) > _SHELF_SIZE:
            del self.shelf[next(iter(self.shelf))]

    def _fallback(self, error: InputError) -> Study:
        """Several clicks may have come at once: those before the bad one still count."""
        if isinstance(error, StepFailed):
            good, before = self.study.steps[: error.good], self.accepted.taken
            if len(good) > len(before) and good[: len(before)] == before:
                return self.study.with_steps(good)
        return self.accepted


def session() -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = Session()
        _read_address(st.session_state["session"])
    return st.session_state["session"]


def follow_history(visitor: Session) -> None:
    """Let the browser's Back and Forward buttons move through the studies."""
    context = get_script_run_ctx()
    if context and context.is_history_navigation:
        _read_address(visitor)


def write_address(study: Study) -> bool:
    """Keep the address bar a link to the study, so that a reload or a restart loses nothing.

    False where the world is too large: the address then only names it, for Back and Forward.
    """
    token = "" if study == Study() else to_token(study)
    value = _HELD + study.world.key if token is None else token
    if not value:
        st.query_params.pop(LINK_PARAMETER, None)
    elif value != st.query_params.get(LINK_PARAMETER):
        st.query_params[LINK_PARAMETER] = value
    return token is not None


def _read_address(visitor: Session) -> None:
    token = st.query_params.get(LINK_PARAMETER, "")

    def read(study: Study) -> Study:
        if not token.startswith(_HELD):
            return from_token(token) if token else Study()
        key = token.removeprefix(_HELD)
        if held := study if study.world.key == key else visitor.shelf.get(key):
            return held
        raise InputError(
            "This address stood for a world too large for a link. Open its saved study "
            "from the Share menu, or upload it again on the Build page."
        )

    visitor.edit(read)
