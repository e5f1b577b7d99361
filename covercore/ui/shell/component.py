"""Put things on the page. One Streamlit component runs every script, chart and control.

Streamlit's own widgets hold a copy of their value, and its charts are rebuilt at each change.
These hold nothing, update in place, and send commands.
"""

import json
from collections.abc import Callable
from typing import Any

import streamlit as st

from covercore.base.table import Table
from covercore.figures.style import Figure
from covercore.study.command import Command
from covercore.ui.shell import assets, controls
from covercore.ui.shell.internals import forget_upload, server_id
from covercore.ui.shell.payloads import Voice, chart_payload, markup_payload, payload, text_html
from covercore.ui.shell.session import command_log, snapshot

_LOADER = """
export default async function (component) {
  window.ccGlue ??= await import(new URL("%s/shell/glue.js", location.href));
  window.ccGlue.mount(component);
}"""


def mount(script: str, data: Any, key: str) -> None:
    """Run the default export of `ui/<script>.js` now, and again whenever `data` changes.

    It gets `(element, data, tools)`. `shell/glue.js` lists the tools; `tools.send` sends a command.
    """
    mount_payload(payload(script, data), key)


def mount_payload(content: str, key: str) -> None:
    drawn = snapshot()
    header = {"key": key, "log": command_log().name, "applied": drawn.applied, "heard": drawn.heard}
    data = f"{json.dumps(header)}\n{content}".encode()
    _component(server_id())(key=key, data=data, on_rerun_change=lambda: None)


def show(key: str, *parts: str) -> None:
    """HTML that is patched in place, so that its controls keep their focus."""
    mount_payload(markup_payload(*parts), key)


def show_row(key: str, *parts: str) -> None:
    show(key, controls.row(*parts))


def chart(
    figure: Figure,
    key: str,
    label: str,
    *,
    height: int | str = 360,
    on_pick: Command | None = None,
    group: str = "",
) -> None:
    """Show a figure, with SVG and PNG downloads. `label` names it for files and screen readers.

    On a map or drawing, a click or a tap sends `on_pick` with the state's number as its value, and
    charts of one `group` mark each other's hovered state. `height` is pixels, or any CSS length.
    """
    mount_payload(chart_payload(figure, label, height, on_pick, group), key)


def clicker(forward: Command, back: Command) -> None:
    """Send these for the arrow keys and a presenter's clicker."""
    mount("shell/clicker", {"forward": forward.as_json(), "back": back.as_json()}, "clicker")


def say(text: str, kind: Voice = "note") -> None:
    """Show plain text. Anything that may hold a user's words goes here, never into Markdown."""
    st.html(text_html(text, kind))


def offer_csv(table: Table, name: str, label: str = "CSV") -> None:
    """A download button. `name` is unique on the page, and names the file."""
    look: dict[str, Any] = {"type": "tertiary", "icon": ":material/download:"}
    st.download_button(
        label, table.to_csv, f"{name}.csv", "text/csv", f"csv-{name}", on_click="ignore", **look
    )


def upload_box(
    label: str, name: str, command: Callable[[bytes, str], Command], **look: Any
) -> None:
    """A file is the one input that comes through Streamlit. It joins the same log.

    `command` gets the file's content and name. The box then empties, so it holds no copy.
    """
    log = command_log()
    taken = st.session_state.setdefault("files-taken", set())
    key = f"{name}-{len(taken)}"

    def take() -> None:
        file = st.session_state.get(key)
        if file and file.file_id not in taken:
            taken.add(file.file_id)
            log.append(command(file.getvalue(), file.name))
            forget_upload(file.file_id)

    st.file_uploader(label, key=key, on_change=take, **look)


def use_styles(*names: str) -> None:
    """Apply `ui/<name>.css` to this page."""
    st.html(f"<style>{''.join(map(assets.styles, names))}</style>")


@st.cache_resource(show_spinner=False)
def _component(server: int) -> Callable[..., Any]:
    """Registered once for each server."""
    script = _LOADER % assets.scripts_address()
    return st.components.v2.component("covercore", js=script, isolate_styles=False)
