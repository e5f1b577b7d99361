"""Explore: add options step by step, and watch the spectrum, the walk and learning respond."""

from functools import partial

import streamlit as st

from covercore.base.estimate import significant
from covercore.base.text import subscript
from covercore.figures.network import network_html
from covercore.figures.spectral import low_spectrum
from covercore.graph.bounds import guaranteed_gain
from covercore.options.registry import METHODS
from covercore.study.replay import placement_of
from covercore.ui.common import pickers
from covercore.ui.explore import controls as stepping
from covercore.ui.explore.first_frame import PANEL_HEIGHT, first_frame
from covercore.ui.explore.sampled_view import SampledFigures
from covercore.ui.shell import direct
from covercore.ui.shell.component import chart, mount_payload, use_styles
from covercore.ui.shell.session import Listener, session
from covercore.ui.shell.widgets import bound, say
from covercore.ui.shell.working import working

visitor = session()
study = visitor.study
placed = placement_of(study)


def formula() -> None:
    st.markdown(
        f"**{METHODS[study.explore.method].label}.** {METHODS[study.explore.method].summary}"
    )
    st.markdown("λ₂ is the second smallest eigenvalue of the Laplacian, and v₂ is its eigenvector:")
    if study.laplacian == "normalized":
        st.latex(r"\mathcal{L} = I - D^{-1/2} A D^{-1/2}, \qquad \mathcal{L}\,v_2 = \lambda_2 v_2")
        st.markdown("It bounds the cover time of a random walk on $n$ states (Eq. 11):")
        st.latex(r"\mathbb{E}[C] \le \frac{n^2 \ln n}{\lambda_2}\,(1 + o(1))")
        return
    st.latex(r"L = D - A, \qquad L\,v_2 = \lambda_2 v_2")
    st.markdown(
        "Joining states $a$ and $b$ raises a λ₂ that is not repeated by at least (Theorem 2)"
    )
    st.latex(r"F = \frac{(v_2(a) - v_2(b))^2}{6 / (\lambda_3 - \lambda_2) + 3/2}")
    if placed.steps and placed.steps[-1].pair and not placed.steps[-1].replaces:
        before = placed.after(len(placed.steps) - 1)
        promised = significant(guaranteed_gain(before.graph, placed.steps[-1].pair))
        gained = significant(round(placed.lambda2 - before.lambda2, 13) + 0.0)
        st.markdown(f"For the last pair, F was **{promised}** and the real gain **{gained}**.")


def show(key: str, on_pick: Listener | None = None) -> None:
    mount_payload(frame[key], key, on_pick, direct=True)


direct.publish(visitor)
use_styles("explore")
stepping.toolbar(visitor)

with working("shading", visitor.cancel):
    frame = first_frame(study, visitor.first)

numbers, trends = st.columns([3, 2], vertical_alignment="center")
with numbers, st.container(key="headlines"):
    show("lambda2")
    sampled = SampledFigures(study, placed)

with st.container(horizontal=True, vertical_alignment="center", key="story"):
    show("sentence")
    why = st.popover("Formula", key="formula", on_change="rerun", type="tertiary")
    if why.open:
        with why:
            formula()

left, middle, right = st.container(key="panels").columns(3, gap="medium")
on_pick = partial(stepping.act, visitor)

with left:
    map_tab, network_tab = st.tabs(["Map", "Network"], key="world-view", on_change="rerun")
    if network_tab.open:
        with network_tab, st.container(key="network"):
            st.iframe(network_html(placed), height=360, alt="The graph, to drag around")
    else:
        with map_tab:
            show("map", on_pick)
    with st.container(horizontal=True, vertical_alignment="center"):
        say("A click will")
        stepping.click_picker(visitor)

with middle:
    views = ["Spectral drawing", "Low spectrum"]
    drawing_tab, spectrum_tab = st.tabs(views, key="spectral-view", on_change="rerun")
    if spectrum_tab.open:
        with spectrum_tab, working("spectrum"):
            chart(low_spectrum(placed), "spectrum", "Low spectrum", height=PANEL_HEIGHT)
    else:
        with drawing_tab:
            show("drawing", on_pick)
    with st.container(horizontal=True, vertical_alignment="center"):
        say("Colour by")
        bound(
            st.segmented_control,
            "Colour by eigenvector",
            "explore.eigenvector",
            options=range(2, 9),
            format_func=lambda number: f"v{subscript(number)}",
            required=True,
            label_visibility="collapsed",
        )

with right:
    (learning_tab,) = st.tabs(["Q-learning"])
    curves = learning_tab.container(key="late-curves")
    more = st.container(horizontal=True, vertical_alignment="center")
    with more:
        pickers.curve_picker("explore.curve")
        pickers.goal_picker()

for note in placed.world.notes:
    say(note)

sampled.fill(curves, trends.container(key="late-trend"), more)
stepping.keep_playing(visitor)
