"""Lessons: short guided tours, from a random walk to options that help an agent learn."""

import streamlit as st

from covercore.ui.lessons import view as frame
from covercore.ui.shell.component import use_styles
from covercore.ui.shell.working import working

use_styles("lessons")
progress = frame.resume()
frame.listen(progress)
frame.tabs(progress)

hand = progress.hand()
with working("lesson"):
    scene = progress.step.scene(hand)
    words, figures = st.container(key="lesson").columns([2, 3], gap="large")
    with words:
        frame.words(progress, scene)
    with figures:
        frame.figures(scene, hand)

frame.footer(progress, scene)
frame.rehearse_once()
