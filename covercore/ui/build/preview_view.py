"""What the Build page's three ways in share: the figures of a world, and the way on to Explore."""

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from covercore.base.errors import InputError
from covercore.figures.maps import world_map
from covercore.graph.graph import state_graph
from covercore.options.placement import Placement
from covercore.study.sources import Source
from covercore.ui.common.headline import Headline, headlines_html, lambda2_headline
from covercore.ui.shell.component import chart
from covercore.ui.shell.session import session
from covercore.ui.shell.working import asked_for, working
from covercore.worlds.world import World

_PREVIEWED_UNASKED = 20_000  # states


def explore_button(source: Callable[[], Source], disabled: bool = False) -> None:
    """It acts in the script, not in a callback, so that edits sent with the click come first."""
    icon = ":material/hub:"
    if st.button(
        "Explore this world", type="primary", icon=icon, width="stretch", disabled=disabled
    ):
        visitor = session()
        try:
            visitor.open_world(source())
            visitor.destination = "explore"
        except InputError as error:
            visitor.message = str(error)
        st.rerun()


def measured(world: World | None, lambda2: float | None = None) -> str:
    """The headline figures as HTML, with a dash for what is unknown."""
    size = Headline("States", "–")
    if world:
        size = Headline("States", f"{world.states:,}", change=f"{state_graph(world).edges:,} edges")
    return headlines_html([lambda2_headline(lambda2, session().study.laplacian), size])


def preview(world: World, numbers: DeltaGenerator) -> None:
    """The world in its Fiedler colours. A large one waits for a button."""
    visitor, lambda2 = session(), None
    large = world.states > _PREVIEWED_UNASKED
    if large:
        numbers.html(measured(world))
    if not large or asked_for(("preview", world.key), "Work out λ₂ and draw this large world"):
        with working("preview", visitor.cancel if large else None):
            placed = Placement(world, visitor.study.laplacian)
            figure, lambda2 = world_map(placed), placed.lambda2
        chart(figure, "preview", "Preview", height="var(--cc-stage)")
        numbers.html(measured(world, lambda2))
