"""The Build page's editor: paint a map, and watch λ₂ follow."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from covercore.base.errors import InputError
from covercore.figures.spectral import spectral_drawing
from covercore.options.placement import Placement
from covercore.study.draft import MAX_SIDE, MAX_TYPED
from covercore.study.saving import draft_fits_link
from covercore.study.sources import world_of
from covercore.ui.build import boards
from covercore.ui.build.figures import board_picture, steady_shading
from covercore.ui.build.preview_view import explore_button, measured
from covercore.ui.shell.component import chart, mount
from covercore.ui.shell.session import Session
from covercore.ui.shell.widgets import say, synced
from covercore.ui.shell.working import working

_UNDO_DEPTH = 100
_CURRENT = "The open world"
_HINT = (
    "Drag to paint walls, and narrow a door to watch λ₂ fall. Drag the start or goal to move it."
)


@dataclass
class Editor:
    """The board itself is in the study. Its history is not worth a link."""

    visitor: Session
    earlier: list[str] = field(default_factory=list)
    later: list[str] = field(default_factory=list)
    stroke: dict[str, Any] | None = None  # one that is still being drawn

    @property
    def board(self) -> str:
        return self.visitor.study.draft.board

    def change(self, make: Callable[[str], str]) -> None:
        before, self.stroke = self.board, None
        self.visitor.edit(lambda study: study.changed("draft.board", make(before)))
        if self.board != before:
            self.earlier, self.later = [*self.earlier[1 - _UNDO_DEPTH :], before], []

    def travel(self, back: bool) -> None:
        source, target = (self.earlier, self.later) if back else (self.later, self.earlier)
        if source:
            target.append(self.board)
            self.visitor.set("draft.board", source.pop())

    def paint(self, stroke: dict[str, Any]) -> None:
        self.stroke = stroke
        if stroke["done"]:
            self.change(lambda board: boards.painted(board, stroke["symbol"], stroke["cells"]))

    def shown(self) -> str:
        if not self.stroke:
            return self.board
        return boards.painted(self.board, self.stroke["symbol"], self.stroke["cells"])

    def type(self, text: str) -> None:
        """Text that is no map is kept as it was typed, and the board stays."""
        self.change(lambda _: boards.board_from_text(text))
        if len(text) <= MAX_TYPED:
            self.visitor.set("draft.typed", text if self.visitor.message else "")

    def start_from(self) -> None:
        name, st.session_state["template"] = st.session_state["template"], None
        if name == _CURRENT:
            self.change(lambda _: boards.board_of(world_of(self.visitor.study.world)))
        elif name:
            self.change(boards.TEMPLATES[name])


def draw(visitor: Session) -> None:
    editor = st.session_state.setdefault("editor", Editor(visitor))
    stage, side = st.columns([3, 2], gap="medium")
    board = editor.shown()
    with working("draft"):
        found = boards.appraise(board)
        placed = Placement(found.world, visitor.study.laplacian) if found.world else None
        picture = board_picture(board, placed)
    with stage:
        heard = visitor.last_events.get("board")  # so that even a stroke without effect redraws
        mount("paint", {**picture, "heard": heard}, "board", editor.paint)
    with side, st.container(key="side"):
        _controls(editor)
        st.html(measured(found.world, placed.lambda2 if placed else None))
        with st.container(key="verdict"):
            if found.problem:
                say(found.problem, "problem")
            elif not found.notes:
                say(_HINT, "story")
            for note in found.notes:
                say(note)
            if not draft_fits_link(visitor.study):
                say("The address cannot hold this drawing. To keep it, save the study under Share.")
        explore_button(lambda: boards.drawn_source(editor.board), bool(found.problem))
        views = ["Spectral drawing", "As text"]
        first = st.session_state.setdefault("first-view", views[bool(visitor.study.draft.typed)])
        drawing, text = st.tabs(views, default=first, key="draft-view", on_change="rerun")
        if text.open:
            with text:
                _as_text(editor)
        elif placed:
            with drawing:
                figure = spectral_drawing(placed, steady_shading(placed))
                chart(figure, "draft-drawing", "Spectral drawing", height="var(--cc-side)")


def _controls(editor: Editor) -> None:
    rows, columns = boards.size_of(editor.board)

    def resize(**size: int) -> None:
        def resized(board: str) -> str:
            now = dict(zip(("rows", "columns"), boards.size_of(board), strict=True))
            return boards.resized(board, **(now | size))

        editor.change(resized)

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        starts = [*boards.TEMPLATES, _CURRENT]
        st.selectbox(
            "Start from",
            starts,
            None,
            key="template",
            on_change=editor.start_from,
            placeholder="Template",
        )
        limits = {"min_value": 1, "max_value": MAX_SIDE, "width": 68}
        synced(st.number_input, "Rows", "rows", rows, lambda n: resize(rows=n), **limits)
        synced(
            st.number_input, "Columns", "columns", columns, lambda n: resize(columns=n), **limits
        )
        st.button("Undo", on_click=editor.travel, args=(True,))
        st.button("Redo", on_click=editor.travel, args=(False,))


def _as_text(editor: Editor) -> None:
    typed = editor.visitor.study.draft.typed
    with st.container(key="map-text"):
        synced(
            st.text_area,
            "# wall, . floor, S start, G goal. Ctrl+Enter applies it.",
            "map-text",
            typed or editor.board,
            editor.type,
            height=200,
        )
    try:
        boards.board_from_text(typed or editor.board)
    except InputError as error:
        say(f"{error} Until then, the map stays as it was.", "problem")
        st.button("Discard this text", on_click=editor.visitor.set, args=("draft.typed", ""))
