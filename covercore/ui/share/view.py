"""The Share menu in the top bar. Nothing is worked out until it is asked for."""

from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlencode, urlsplit

import streamlit as st

from covercore.base.cache import cached
from covercore.study.replay import placement_of
from covercore.study.saving import FILE_NAME, LINK_PARAMETER, to_json, to_token
from covercore.ui.explore.sampled_view import thorough_wish
from covercore.ui.share import exports
from covercore.ui.share.script import script_for
from covercore.ui.shell.component import mount, use_styles
from covercore.ui.shell.session import Session
from covercore.ui.shell.widgets import say

TOO_LARGE = (
    "This world is too large for a link, so a reload would lose it. "
    "Save the study from the Share menu to keep it."
)
_MOST_QR_CHARACTERS = 1_500  # phones give up on denser codes
_DENSE_QR_CHARACTERS = 500


def share_menu(visitor: Session, page: str, linked: bool) -> None:
    """`page` is the open page's name, and `linked` says whether the address holds the study."""
    use_styles("share")
    with st.container(key="sharing"):
        icon = ":material/share:" if linked else ":material/warning:"
        menu = st.popover("Share", key="share", on_change="rerun", icon=icon)
        mount("address", {"parameter": LINK_PARAMETER, "unsaved": not linked}, "address")
    if not linked and st.session_state.get("warned") != visitor.study.world.key:
        st.session_state["warned"] = visitor.study.world.key
        st.toast(TOO_LARGE, icon=":material/warning:", duration="long")
    if menu.open:
        with menu, st.container(key="share-menu", width=400):
            link, files, results = st.tabs(["Link", "Save or open", "Export"])
            with link:
                _link(visitor, page)
            with files:
                _files(visitor, page)
            with results:
                _results(visitor)


def _link(visitor: Session, page: str) -> None:
    token = to_token(visitor.study)
    if token is None:
        say("This world is too large for a link, and a reload would lose it.", "problem")
        _offer_study(visitor, page, "instead")
        return
    address = urlsplit(st.context.url or "")
    query = urlencode({**st.query_params.to_dict(), LINK_PARAMETER: token})
    link = f"{address.scheme}://{address.netloc}{address.path or '/'}?{query}"
    st.code(link, language=None)
    if len(link) > _MOST_QR_CHARACTERS:
        say("The link restores this page and the whole study, but is too long for a QR code.")
        _offer_study(visitor, page, "instead")
    else:
        dense = " dense" * (len(link) > _DENSE_QR_CHARACTERS)
        st.html(f'<img class="cc-qr{dense}" alt="QR code of the link" src="{_qr_code(link)}">')
        say("The link restores this page, with the world, steps, settings and seed.")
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


def _files(visitor: Session, page: str) -> None:
    key = f"study-file-{st.session_state.get('studies-opened', 0)}"

    def open_file() -> None:
        if file := st.session_state[key]:
            # A new key empties the box, so that the same file can be opened again.
            st.session_state["studies-opened"] = st.session_state.get("studies-opened", 0) + 1
            st.session_state["share"] = False
            visitor.open_file(file.getvalue())

    _offer_study(visitor, page, "file")
    st.file_uploader("Open a saved study", key=key, on_change=open_file)


def _offer_study(visitor: Session, page: str, key: str) -> None:
    contents = partial(to_json, visitor.study, page)
    _offer("Save the study", contents, FILE_NAME, key=f"save-{key}", type="primary")


def _results(visitor: Session) -> None:
    study = visitor.study
    thorough = thorough_wish(placement_of(study)) in visitor.allowed
    say("Explore's world, options and figures. Each chart has its own SVG and PNG buttons.")
    for label, name, contents in (
        (
            "Figures for each step (CSV)",
            "steps.csv",
            lambda: exports.steps_table(study, thorough).to_csv(),
        ),
        (
            "Learning curves (CSV)",
            "curves.csv",
            lambda: exports.curves_table(study, thorough).to_csv(),
        ),
        ("Graph with its options (GraphML)", "graph.graphml", lambda: exports.graphml(study)),
        (
            "Script that reproduces them (Python)",
            "reproduce.py",
            lambda: script_for(study, thorough),
        ),
    ):
        _offer(label, contents, f"covercore-{name}")


def _offer(label: str, contents: Callable[[], str], name: str, **settings: Any) -> None:
    look = {"icon": ":material/download:", "width": "stretch", **settings}
    st.download_button(label, contents, name, "application/octet-stream", on_click="ignore", **look)
