"""The Share menu in the top bar. Nothing is worked out until it is asked for."""

from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import streamlit as st

from covercore.base.cache import cached
from covercore.study.commands import OpenFile
from covercore.study.links import link_to, untouched_query
from covercore.study.model import Study
from covercore.study.saving import FILE_NAME, to_json
from covercore.study.workspace import Workspace
from covercore.ui.share import exports
from covercore.ui.share.script import script_for
from covercore.ui.shell.component import say, upload_box
from covercore.ui.shell.session import workspace

_MOST_QR_CHARACTERS = 1_500  # phones give up on denser codes
_DENSE_QR_CHARACTERS = 500


def share_menu(page: str) -> None:
    """`page` is the open page's name."""
    study = workspace().study
    with st.container(key="sharing"):
        # A new key closes the menu, once a file has led somewhere.
        key = f"share-{workspace().destination.number}"
        menu = st.popover("Share", key=key, on_change="rerun", icon=":material/share:")
    if menu.open:
        with menu, st.container(key="share-menu", width=400):
            link, files, results = st.tabs(["Link", "Save or open", "Export"])
            with link:
                _link(workspace(), page)
            with files:
                _offer_study(study, page, "file")
                upload_box("Open a saved study", "study-file", lambda data, _: OpenFile(data=data))
            with results:
                _results(study)


def _link(workspace: Workspace, page: str) -> None:
    study = workspace.study
    found = link_to(study)
    if found is None:
        say("This world is too large for a link. Save the study to pass it on.", "problem")
        _offer_study(study, page, "instead")
        return
    address = urlsplit(st.context.url or "")
    path = address.path if page != "explore" else f"{address.path.rstrip('/')}/"
    link = f"{address.scheme}://{address.netloc}{path}?{found.query or untouched_query()}"
    st.code(link, language=None)
    if len(link) <= _MOST_QR_CHARACTERS:
        look = "cc-qr dense" if len(link) > _DENSE_QR_CHARACTERS else "cc-qr"
        st.html(f'<img class="{look}" alt="QR code of the link" src="{_qr_code(link)}">')
    else:
        say("The link is too long for a QR code.")
    if found.left_out:
        say(f"The link has no room for {', nor for '.join(found.left_out)}.", "problem")
    elif page == "build" and study.draft.way == "upload" and workspace.upload:
        say("The link does not hold this upload until you press Explore this world.", "problem")
    else:
        say("The link restores this page, with the world, steps, settings and seed.")
    if found.left_out or len(link) > _MOST_QR_CHARACTERS:
        _offer_study(study, page, "instead")
    if _is_local(address.hostname or ""):
        say(
            "This address works on this computer only. For a room, start the app with "
            "--host 0.0.0.0, and open it by the address that it prints."
        )


def _is_local(host: str) -> bool:
    return host in ("localhost", "::1", "0.0.0.0") or host.startswith("127.")


@cached
def _qr_code(link: str) -> str:
    import segno

    return segno.make_qr(link, error="L").png_data_uri(scale=8, light="#fff")


def _offer_study(study: Study, page: str, key: str) -> None:
    contents = partial(to_json, study, page)
    _offer("Save the study", contents, FILE_NAME, key=f"save-{key}", type="primary")


def _results(study: Study) -> None:
    say("Explore's world, options and figures. Each chart has its own SVG and PNG buttons.")
    files: dict[str, tuple[str, Callable[[], str]]] = {
        "steps.csv": ("Figures for each step (CSV)", lambda: exports.steps_table(study).to_csv()),
        "curves.csv": ("Learning curves (CSV)", lambda: exports.curves_table(study).to_csv()),
        "graph.graphml": ("Graph with its options (GraphML)", partial(exports.graphml, study)),
        "reproduce.py": ("Script that reproduces them (Python)", partial(script_for, study)),
    }
    for name, (label, contents) in files.items():
        _offer(label, contents, f"covercore-{name}")


def _offer(label: str, contents: Callable[[], str], name: str, **settings: Any) -> None:
    look = {"icon": ":material/download:", "width": "stretch", **settings}
    st.download_button(label, contents, name, "application/octet-stream", on_click="ignore", **look)
