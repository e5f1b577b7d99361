"""Learn: Q-learning with each method's options, over many runs and inside one."""

import streamlit as st

from covercore.study.views import LEARNING_METHODS
from covercore.ui.common import cards as rivals
from covercore.ui.common import pickers
from covercore.ui.learn import controls
from covercore.ui.learn import many_runs_view as many_runs
from covercore.ui.learn import one_run_view as one_run
from covercore.ui.shell.component import use_styles
from covercore.ui.shell.jobs import page_jobs
from covercore.ui.shell.session import session
from covercore.ui.shell.widgets import bound_tabs

TABS = {
    "curves": ("Learning curves", many_runs.curves),
    "counts": ("By number of options", many_runs.counts),
    "goals": ("Every goal", many_runs.goals),
    "maps": ("Visits and values", one_run.maps),
    "replay": ("Replay", one_run.replay),
    "known": ("Known graph", one_run.known),
}

study = session().study

use_styles("rivals")
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"):
    pickers.world_picker(150)
    rivals.method_picker("learn", LEARNING_METHODS)
    rivals.budget_picker("Options", "learn.options")
    controls.discovery_picker()
    with st.container(width=200):
        pickers.goal_picker()
    menu = st.popover("Settings", key="settings", on_change="rerun", icon=":material/tune:")
    if menu.open:
        with menu:
            controls.settings(study)

tab = bound_tabs("learn.tab", {name: label for name, (label, _) in TABS.items()})
with tab, page_jobs("learn") as jobs:
    TABS[study.learn.tab][1](study, jobs)
