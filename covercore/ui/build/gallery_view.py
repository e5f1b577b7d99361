"""The Build page's gallery: the standard graphs, at any size."""

import streamlit as st

from covercore.base.errors import InputError
from covercore.study.draft import GRAPHS
from covercore.study.sources import world_of
from covercore.ui.build.commands import ChooseGraph, ExploreGraph, ReshapeGraph
from covercore.ui.build.preview_view import explore_button, preview
from covercore.ui.common.pickers import parameter_inputs
from covercore.ui.shell import controls
from covercore.ui.shell.component import say, show
from covercore.ui.shell.payloads import text_html
from covercore.ui.shell.session import workspace


def show_gallery() -> None:
    source = workspace().study.draft.graph
    labels = {name: kind.label for name, kind in GRAPHS.items()}
    side, stage = (st.container(key=key) for key in ("side", "stage"))
    with side:
        graphs = controls.choice("Graph", ChooseGraph(), labels, source.name, "pills")
        sizes = parameter_inputs(
            source, lambda name: ReshapeGraph(graph=source.name, parameter=name)
        )
        summary = text_html(GRAPHS[source.name].summary, "story")
        show("gallery", controls.column(graphs, summary, sizes))
        try:
            world = world_of(source)
        except InputError as error:
            say(str(error), "problem")
            return
        numbers = st.container(key="numbers").empty()
        explore_button(ExploreGraph())
        for note in world.notes:
            say(note)
    with stage:
        preview(world, numbers)
