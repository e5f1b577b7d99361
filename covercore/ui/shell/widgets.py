"""Widgets that show and edit the study, and text that stays text."""

import html
from collections.abc import Callable
from typing import Any, Literal

import streamlit as st

from covercore.base.table import Table
from covercore.ui.shell.session import session

Voice = Literal["story", "note", "problem"]


def synced(
    widget: Callable[..., Any],
    label: str,
    name: str,
    value: Any,
    on_edit: Callable[[Any], None],
    **settings: Any,
) -> None:
    """Show `value` in a Streamlit widget, and call `on_edit` with what the visitor changes it to.

    When the value changes by other means the widget gets a new key. Otherwise a click sent before
    the browser saw that change would carry the old value, and count as an edit.
    """
    shown = session().widgets
    last, generation = shown.get(name, (value, 0))
    generation += last != value
    shown[name] = (value, generation)
    key = f"{name}-{generation}"

    def edited() -> None:
        new = st.session_state[key]
        new = tuple(new) if isinstance(new, list) else new
        shown[name] = (new, generation)
        on_edit(new)

    if widget.__name__ in ("selectbox", "radio"):
        settings["index"] = list(settings["options"]).index(value)
    elif widget.__name__ in ("segmented_control", "pills", "multiselect"):
        settings["default"] = list(value) if isinstance(value, tuple) else value
    else:
        settings["value"] = value
    widget(label, key=key, on_change=edited, **settings)


def bound(widget: Callable[..., Any], label: str, path: str, **settings: Any) -> None:
    """A widget for one field of the study, such as "learner.alpha". The study validates it."""
    visitor = session()
    value = visitor.study.value(path)
    synced(widget, label, path, value, lambda new: visitor.set(path, new), **settings)


def bound_tabs(path: str, labels: dict[str, str]) -> Any:
    """Tabs for one field of the study, with a label for each value. Returns the open tab."""
    visitor, opened = session(), []
    values = {label: value for value, label in labels.items()}

    def tabs(_label: str, value: str, **wiring: Any) -> None:
        opened.append(st.tabs(list(values), default=value, **wiring)[list(values).index(value)])

    label = labels[visitor.study.value(path)]
    synced(tabs, "", path, label, lambda new: visitor.set(path, values[new]))
    return opened[0]


def offer_csv(table: Table, name: str, label: str = "CSV") -> None:
    """A download button. `name` is unique on the page, and names the file."""
    st.download_button(
        label,
        table.to_csv,
        f"{name}.csv",
        "text/csv",
        key=f"csv-{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def say(text: str, kind: Voice = "note") -> None:
    """Show plain text. Anything that may hold a user's words goes here, never into Markdown."""
    st.html(text_html(text, kind))


def text_html(text: str, kind: Voice) -> str:
    role = {"story": ' role="status"', "problem": ' role="alert"', "note": ""}[kind]
    return f'<p class="cc-{kind}"{role}>{html.escape(text)}</p>'
