"""Beat the algorithm: place a few pairs by hand, then see the algorithm's own."""

import streamlit as st

from covercore.ui.challenge import view as challenge
from covercore.ui.shell.component import use_styles
from covercore.ui.shell.widgets import say

use_styles("board")
challenge.play(challenge.seat("challenge"))
with st.container(key="rules"):
    say(
        "The higher λ₂ wins. Colour shows the Fiedler vector: green and purple lie far apart. "
        "Cover time is sampled (95% interval), and does not always fall when λ₂ rises."
    )
