"""Mount one of the scripts in `static/` on the page, and hear what it sends back.

`st.plotly_chart` rebuilds a chart on every change, and loses clicks. `chart` updates it in place.
"""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import plotly
import streamlit as st
import streamlit.components.v1
from pydantic_core import to_json
from streamlit.runtime import Runtime

from covercore.base.cache import digest
from covercore.figures.style import Figure
from covercore.ui.shell.session import Listener, session

STATIC = Path(__file__).parent / "static"

_LOADER = """
export default async function (component) {
  window.ccGlue ??= await import(new URL("%(static)s/glue.js?%(version)s", location.href));
  window.ccGlue.mount(component, new URL("%(plotly)s", location.href));
}"""


def mount(script: str, data: Any, key: str, on_event: Listener | None = None) -> None:
    """Run the default export of `static/<script>.js` now, and again whenever `data` changes.

    It gets `(element, data, tools)`, where `tools.send(event)` reaches `on_event` exactly once and
    in order, however fast events come. `static/glue.js` lists the other tools.
    """
    mount_payload(payload(script, data), key, on_event)


def payload(script: str, data: Any) -> str:
    text = to_json(data, inf_nan_mode="null", fallback=lambda array: array.tolist()).decode()
    return f"{script}\n{text}"


def mount_payload(
    content: str, key: str, on_event: Listener | None = None, *, direct: bool = False
) -> None:
    """With `direct`, the element takes part in `ui.direct`'s answers."""
    visitor = session()
    if on_event:
        visitor.listeners[key] = on_event
    header = {"key": key, "session": visitor.name, "heard": visitor.last_events.get(key, 0)}
    if direct:
        header["latest"] = visitor.latest_event
    data = f"{json.dumps(header)}\n{content}".encode()
    _component(id(Runtime.instance()))(key=key, data=data, on_events_change=hear_events)


def hear_events() -> None:
    """Hand out the events not yet heard, oldest first.

    The router calls this too, because a run that is cut short never gets to its callbacks.
    """
    visitor = session()
    logs = {key: (st.session_state.get(key) or {}).get("events") for key in visitor.listeners}
    # A log opens with its session's name. One from before a restart has been acted on already.
    ours = {key: log[1:] for key, log in logs.items() if log and log[0][1] == visitor.name}
    waiting = [(number, event, key) for key, log in ours.items() for number, event in log]
    for number, event, key in sorted(waiting, key=lambda entry: entry[0]):
        if number > visitor.last_events.get(key, 0):
            visitor.last_events[key] = number
            visitor.listeners[key](event)


def chart(
    figure: Figure,
    key: str,
    label: str,
    *,
    height: int | str = 360,
    on_pick: Callable[[int], None] | None = None,
    group: str = "",
) -> None:
    """Show a figure, with SVG and PNG downloads. `label` names it for files and screen readers.

    On a map or drawing, `on_pick` gets the state that was clicked or tapped, and charts of one
    `group` mark each other's hovered state. `height` is in pixels, or any CSS length.
    """
    mount_payload(chart_payload(figure, label, height, bool(on_pick), group), key, on_pick)


def chart_payload(figure: Figure, label: str, height: int | str, picks: bool, group: str) -> str:
    height = f"{height}px" if isinstance(height, int) else height
    data = {"figure": figure, "label": label, "height": height, "picks": picks, "group": group}
    return payload("chart", data)


def use_styles(name: str) -> None:
    """Apply `static/<name>.css` to this page."""
    st.html(_styles(name))


@cache
def _styles(name: str) -> str:
    return f"<style>{(STATIC / f'{name}.css').read_text(encoding='utf-8')}</style>"


@st.cache_resource(show_spinner=False)
def _component(runtime: int) -> Callable[..., Any]:
    """Register once for each server. Old-style components are the way to serve a folder."""
    folders = {"static": STATIC, "plotly": Path(plotly.__file__).parent / "package_data"}
    urls = {
        name: f"component/{streamlit.components.v1.declare_component(name, path=path).name}"
        for name, path in folders.items()
    }
    urls["plotly"] += f"/plotly.min.js?{plotly.__version__}"
    version = digest(*(path.read_bytes() for path in sorted(STATIC.iterdir())))[:8]
    script = _LOADER % {**urls, "version": version}
    return st.components.v2.component("covercore", js=script, isolate_styles=False)
