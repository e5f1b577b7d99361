"""Poster mode: a show that loops until someone touches it, and then the challenge."""

import streamlit as st

from covercore.ui.challenge import view as challenge
from covercore.ui.poster.scenes import show
from covercore.ui.shell.component import mount, use_styles
from covercore.ui.shell.working import working

QUIET_SECONDS = 60

place = challenge.seat("poster")


def on_event(event: str) -> None:
    if event == "start":
        place.taken = True
    else:
        place.clear()


use_styles("board")
use_styles("poster")
with st.container(key="exit"):
    st.page_link("pages/explore.py", label="Exit poster")
with working("show"):
    scenes = None if place.taken else show()
invitation = "Touch to play: can you beat the algorithm?"
mount(
    "poster",
    {"scenes": scenes, "invitation": invitation, "quiet": QUIET_SECONDS},
    "poster",
    on_event,
)
if place.taken:
    challenge.play(place, on_reset=place.clear)
