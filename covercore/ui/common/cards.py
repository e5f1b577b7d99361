"""What the Compare and Learn pages share: choosing methods and a budget, and titled cards."""

import html
from collections.abc import Iterable, Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from covercore.base.errors import MAX_OPTIONS
from covercore.base.table import Table
from covercore.experiments.comparison import label_of
from covercore.ui.common.budget_figures import look_of
from covercore.ui.shell.session import session
from covercore.ui.shell.widgets import bound, synced


def method_picker(view: str, methods: Iterable[str]) -> None:
    bound(
        st.multiselect,
        "Methods",
        f"{view}.methods",
        options=list(methods),
        format_func=lambda name: label_of(name).removesuffix(" options"),
        placeholder="Choose methods",
        wrap=True,
        label_visibility="collapsed",
    )


def budget_picker(label: str, path: str) -> None:
    inline_number(label, path, min_value=2, max_value=MAX_OPTIONS, step=2)


def inline_number(label: str, path: str, value: int | None = None, **limits: int) -> None:
    """A number with its label beside it, for a row of controls. `value` overrides the study's."""
    visitor = session()
    shown, edit = value or visitor.study.value(path), partial(visitor.set, path)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
        st.html(f'<span aria-hidden="true">{label}</span>', width="content")
        look = {"label_visibility": "collapsed", "width": 152}
        synced(st.number_input, label, path, shown, edit, **look, **limits)


def control_row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center")


def table_html(table: Table, groups: Sequence[object] = ()) -> str:
    """With a group for each row, a heavy rule sets the groups apart."""
    opening, head, *rows = table.to_html().split("<tr>")
    starts = {at for at in range(1, len(groups)) if groups[at] != groups[at - 1]}
    body = "".join(
        ('<tr class="cc-group">' if at in starts else "<tr>") + row for at, row in enumerate(rows)
    )
    return f'<div class="cc-table">{opening}<tr>{head}{body}</div>'


def card(key: str, method: str, detail: str = "", title: str = "") -> DeltaGenerator:
    """A container headed in the method's colour, by default with its name."""
    style = look_of(method)
    box = st.container(key=f"card-{key}")
    box.html(
        f'<p class="cc-card" style="--cc-colour:{style.colour}">'
        f"<b>{html.escape(title or style.label)}</b><span>{html.escape(detail)}</span></p>"
    )
    return box
