"""Build: draw a map, pick a standard graph, or bring your own, and take it to Explore."""

import streamlit as st

from covercore.ui.build.editor_view import draw
from covercore.ui.build.gallery_view import gallery
from covercore.ui.build.upload_view import upload_or_paste
from covercore.ui.shell.component import use_styles
from covercore.ui.shell.session import session
from covercore.ui.shell.widgets import bound

WAYS = {
    "draw": ":material/draw: Draw",
    "gallery": ":material/category: Gallery",
    "upload": ":material/upload: Upload or paste",
}

visitor = session()
use_styles("build")
bound(
    st.segmented_control,
    "Way in",
    "draft.way",
    options=list(WAYS),
    format_func=WAYS.get,
    required=True,
    label_visibility="collapsed",
)
way = visitor.study.draft.way
with st.container(key=f"way-{way}"):
    if way == "draw":
        draw(visitor)
    elif way == "gallery":
        gallery(visitor)
    else:
        upload_or_paste()
