"""The Build page: its three ways in."""

import streamlit as st

from covercore.ui.build.editor_view import show_editor
from covercore.ui.build.gallery_view import show_gallery
from covercore.ui.build.upload_view import show_upload
from covercore.ui.common import settings
from covercore.ui.shell.component import show, use_styles
from covercore.ui.shell.session import workspace

_WAYS = {
    "draw": ("Draw", show_editor),
    "gallery": ("Gallery", show_gallery),
    "upload": ("Upload or paste", show_upload),
}


def show_page() -> None:
    study = workspace().study
    use_styles("build/build")
    labels = {way: label for way, (label, _) in _WAYS.items()}
    show("ways", settings.choice(study, "draft.way", labels))
    with st.container(key=f"way-{study.draft.way}"):
        _WAYS[study.draft.way][1]()
