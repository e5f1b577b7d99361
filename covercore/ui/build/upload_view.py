"""The Build page's way in for files and pasted text. Nothing changes until Explore is pressed."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st

from covercore.base.cache import digest
from covercore.base.errors import MAX_BYTES, MAX_EDGES, MAX_STATES, InputError
from covercore.base.text import counted
from covercore.formats.reading import Reading
from covercore.study.saving import world_fits_link
from covercore.study.sources import world_of
from covercore.study.upload import Hints, Upload, chosen_part, reading_of
from covercore.ui.build.preview_view import explore_button, preview
from covercore.ui.share.view import TOO_LARGE
from covercore.ui.shell.widgets import say, synced
from covercore.ui.shell.working import working

_MOST_COMPONENTS = 200
_EXAMPLE = "from,to\nAda,Ben\nBen,Cy\nCy,Ada\nCy,Di\nDi,Eve\nEve,Flo\nFlo,Di"
_FORMATS = f"""#### Bring your own graph or map
| Kind | Formats |
| --- | --- |
| Edge lists | CSV, TSV, spaces, SNAP, KONECT, Excel |
| Adjacency matrices | CSV, Excel, Matrix Market |
| Graph files | GraphML, GML, Pajek, node-link JSON |
| Maps | `# . S G`, `w - a g`, `.mdp`, MovingAI `.map` |

Directions and weights are dropped, and a weight of 0 is no edge.
The limits are {MAX_STATES:,} states, {MAX_EDGES:,} edges and {MAX_BYTES // 10**6} MB."""
_QUESTIONS: dict[str, tuple[str, dict[Any, str]]] = {
    "header": ("First row", {True: "A header", False: "Data"}),
    "shape": ("Rows are", {"edges": "Edges", "matrix": "A matrix"}),
}


@dataclass
class Inbox:
    """The last thing brought in, which outlives the upload box when the visitor leaves the page."""

    upload: Upload | None = None
    hints: Hints = field(default_factory=Hints)
    component: int | None = None

    def take(self, upload: Upload | None) -> None:
        self.upload, self.hints, self.component = upload, Hints(), None

    def take_file(self) -> None:
        file = st.session_state["upload"]
        self.take(file and Upload(file.getvalue(), file.name))

    def take_text(self, text: str) -> None:
        self.take(Upload(text, "") if text.strip() else None)

    def hint(self, name: str, value: Any) -> None:
        self.hints, self.component = replace(self.hints, **{name: value}), None


def upload_or_paste() -> None:
    inbox = st.session_state.setdefault("inbox", Inbox())
    stage, side = st.columns([3, 2], gap="medium")
    with side, st.container(key="side"):
        _boxes(inbox)
        if not inbox.upload:
            st.button("Try an example", on_click=inbox.take_text, args=(_EXAMPLE,))
            stage.markdown(_FORMATS)
            return
        with working("reading", lambda: inbox.take(None)):
            reading = reading_of(inbox.upload, inbox.hints)
        with st.container(horizontal=True, gap="xsmall", key="questions"):
            _questions(inbox, inbox.upload, reading)
        try:
            with working("building", lambda: inbox.take(None)):
                chosen = chosen_part(inbox.upload, inbox.hints, inbox.component)
                world = world_of(chosen.source)
        except InputError as error:
            with stage:
                say(f"{inbox.upload.name or 'The pasted text'} cannot be used.", "story")
                say(str(error), "problem")
            return
        numbers = st.container(key="numbers").empty()
        explore_button(lambda: chosen.source)
        say(chosen.summary, "story")
        for note in chosen.notes:
            say(note)
        if not world_fits_link(chosen.source):
            say(TOO_LARGE)
    with stage:
        preview(world, numbers)


def _boxes(inbox: Inbox) -> None:
    st.file_uploader(
        "Upload a file", key="upload", on_change=inbox.take_file, label_visibility="collapsed"
    )
    text = inbox.upload.data if inbox.upload and isinstance(inbox.upload.data, str) else ""
    with st.container(key="pasted"):
        label = "Or paste, then press Ctrl+Enter"
        synced(st.text_area, label, "pasted", text, inbox.take_text, height=110)


def _questions(inbox: Inbox, upload: Upload, reading: Reading | str) -> None:
    """A table can be read in several ways, and a graph in pieces has several components."""
    tabular = isinstance(reading, str) or reading.format in ("Edge list", "Adjacency matrix")
    questions = dict(_QUESTIONS) if tabular or inbox.hints != Hints() else {}
    if len(upload.sheets) > 1:
        questions["sheet"] = ("Sheet", {name: name for name in upload.sheets})
    for name, (label, answers) in questions.items():
        _select(
            label,
            getattr(inbox.hints, name),
            {None: "Detect", **answers},
            partial(inbox.hint, name),
        )
    if not isinstance(reading, str) and len(reading.components) > 1:
        sizes, usual = reading.components, reading.default_component
        listed = {usual, *(at for at, size in enumerate(sizes[:_MOST_COMPONENTS]) if size > 1)}
        labels = {at: f"{at + 1}: {counted(sizes[at], 'state')}" for at in sorted(listed)}
        current = usual if inbox.component is None else inbox.component
        _select("Component", current, labels, partial(setattr, inbox, "component"))


def _select(label: str, value: Any, labels: dict[Any, str], on_edit: Callable[[Any], None]) -> None:
    """Options go by position, because a select box takes None for no choice at all."""
    values, texts = list(labels), list(labels.values())
    synced(
        st.selectbox,
        label,
        f"upload-{label}-{digest(texts)}",
        values.index(value),
        lambda at: on_edit(values[at]),
        options=range(len(values)),
        format_func=texts.__getitem__,
    )
