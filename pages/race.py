"""Race: two random walkers, without and with options, each trying to see every state."""

import streamlit as st

from covercore.base.text import counted
from covercore.study.replay import placement_of
from covercore.ui.common import pickers
from covercore.ui.race.figures import cover_distributions, coverage_curves, lane_pictures
from covercore.ui.race.model import EVERY_STEP_UP_TO, on_average, outcome, race, with_options
from covercore.ui.shell.component import mount, use_styles
from covercore.ui.shell.jobs import page_jobs
from covercore.ui.shell.session import session
from covercore.ui.shell.widgets import say

USUAL_SECONDS = 18

visitor = session()
study = visitor.study
own = placement_of(study)


def draw_another() -> None:
    visitor.set("race", visitor.study.race + 1)


use_styles("board")
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="race-setup"):
    pickers.world_picker()
    st.button("New race", on_click=draw_another, icon=":material/casino:")

with page_jobs("race") as jobs:
    placed = jobs.run(with_options, own)
    lanes = jobs.run(race, placed, study.race, study.seed) if placed else None
if not (placed and lanes):
    st.stop()

if own.options:
    whose = f"One may also take your study’s {counted(len(own.options), 'option')}."
elif placed.options:
    whose = f"Your study has no options yet, so one gets {len(placed.options)} covering options."
else:
    whose = "No option fits in this world, so only luck sets them apart."

data = {
    "lanes": lane_pictures(lanes),
    "curves": coverage_curves(lanes),
    "distributions": cover_distributions(lanes),
    "opening": f"Two walkers move at random. Who sees every state first? {whose}",
    "ending": f"{outcome(lanes)} {on_average(lanes)}",
    "pace": lanes[0].cover_time.value / USUAL_SECONDS,
}
mount("race", data, "race")

notes = ["Every walk begins at the world’s start, and a jump along an option counts as one step."]
if max(lane.walk.length for lane in lanes) > EVERY_STEP_UP_TO:
    notes.append(f"After step {EVERY_STEP_UP_TO:,} the replay skips ahead; the counts stay exact.")
say(" ".join([*notes, *placed.world.notes]))
