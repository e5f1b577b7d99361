"""The Build page's gallery: the standard graphs, at any size."""

import streamlit as st

from covercore.base.errors import InputError
from covercore.study.draft import GRAPHS
from covercore.study.sources import BuiltIn, world_of
from covercore.ui.build.preview_view import explore_button, preview
from covercore.ui.common.pickers import parameter_inputs
from covercore.ui.shell.session import Session
from covercore.ui.shell.widgets import say, synced


def gallery(visitor: Session) -> None:
    source = visitor.study.draft.graph
    stage, side = st.columns([3, 2], gap="medium")
    with side, st.container(key="side"):
        synced(
            st.pills,
            "Graph",
            "gallery",
            source.name,
            lambda name: visitor.set("draft.graph", BuiltIn(name=name)),
            options=list(GRAPHS),
            format_func=lambda name: GRAPHS[name].label,
            required=True,
            label_visibility="collapsed",
        )
        say(GRAPHS[source.name].summary, "story")
        with st.container(horizontal=True, vertical_alignment="bottom", key="sizes"):
            parameter_inputs(source, lambda new: visitor.set("draft.graph", new), "gallery-")
        try:
            world = world_of(source)
        except InputError as error:
            say(str(error), "problem")
            return
        numbers = st.container(key="numbers").empty()
        explore_button(lambda: source)
        for note in world.notes:
            say(note)
    with stage:
        preview(world, numbers)
