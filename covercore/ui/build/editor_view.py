"""The Build page's editor: paint a map, and watch λ₂ follow."""

import streamlit as st

from covercore.figures.spectral import spectral_drawing
from covercore.options.placement import Placement
from covercore.study.commands import SetField
from covercore.study.draft import MAX_SIDE, Draft
from covercore.ui.build import boards
from covercore.ui.build.commands import (
    OPEN_WORLD,
    ExploreDrawing,
    PaintStroke,
    ResizeBoard,
    StartFrom,
    TypeMap,
    UndoDrawing,
)
from covercore.ui.build.figures import board_picture, steady_shading
from covercore.ui.build.preview_view import explore_button, measured
from covercore.ui.common import settings
from covercore.ui.shell import controls
from covercore.ui.shell.component import chart, mount, say, show
from covercore.ui.shell.payloads import text_html
from covercore.ui.shell.progress import working
from covercore.ui.shell.session import workspace

_HINT = (
    "Drag to paint walls, and narrow a door to watch λ₂ fall. Drag the start or goal to move it."
)


def show_editor() -> None:
    study, stroke = workspace().study, workspace().stroke
    draft = study.draft
    board = boards.painted(draft.board, *stroke) if stroke else draft.board
    with working("draft"):
        found = boards.appraise(board)
        placed = Placement(found.world, study.laplacian) if found.world else None
        picture = board_picture(board, placed)
    with st.container(key="stage"):
        mount("build/paint", {**picture, "command": PaintStroke().as_json()}, "board")
    with st.container(key="side"):
        show("board-controls", _controls(draft.board))
        st.html(measured(found.world, placed.lambda2 if placed else None))
        with st.container(key="appraisal"):
            if found.problem:
                say(found.problem, "problem")
            elif not found.notes:
                say(_HINT, "story")
            for note in found.notes:
                say(note)
        explore_button(ExploreDrawing(), disabled=bool(found.problem) and draft.tab != "text")
        tabs = {"drawing": "Spectral drawing", "text": "As text"}
        show("draft-tabs", settings.choice(study, "draft.tab", tabs, "tabs"))
        if draft.tab == "text" or draft.typed:
            show("map-text", _as_text(draft))
        if draft.tab == "drawing" and placed:
            figure = spectral_drawing(placed, steady_shading(placed))
            chart(figure, "draft-drawing", "Spectral drawing", height="var(--cc-side)")


def _controls(board: str) -> str:
    starts = {name: name for name in (*boards.TEMPLATES, OPEN_WORLD)}
    rows, columns = boards.size_of(board)
    return controls.row(
        controls.select("Start from", StartFrom(), starts, prompt="Template", look="template"),
        controls.number("Rows", ResizeBoard(side="rows"), rows, low=1, high=MAX_SIDE),
        controls.number("Columns", ResizeBoard(side="columns"), columns, low=1, high=MAX_SIDE),
        controls.button("Undo", UndoDrawing()),
        controls.button("Redo", UndoDrawing(again=True)),
        look="cc-board-controls",
    )


def _as_text(draft: Draft) -> str:
    parts = []
    if draft.tab == "text":
        label = "# wall, . floor, S start, G goal"
        parts.append(controls.text_area(label, TypeMap(), draft.typed or draft.board))
    if problem := boards.typing_problem(draft.typed):
        discard = controls.button("Discard the typed text", SetField(path="draft.typed", value=""))
        parts += [text_html(f"{problem} Until then, the map stays as it was.", "problem"), discard]
    return controls.column(*parts)
