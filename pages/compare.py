"""Compare: any methods side by side, on one world with one budget."""

import streamlit as st

from covercore.options.registry import METHODS
from covercore.ui.common import cards as rivals
from covercore.ui.common import pickers
from covercore.ui.compare.view import Comparison
from covercore.ui.shell.component import use_styles
from covercore.ui.shell.jobs import page_jobs
from covercore.ui.shell.session import session
from covercore.ui.shell.widgets import bound, bound_tabs

TABS = {"maps": "Placements", "drawings": "Spectral drawings", "trends": "By number of options"}

study = session().study

use_styles("rivals")
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"):
    pickers.world_picker(172)
    rivals.method_picker("compare", METHODS)
    rivals.budget_picker("Options", "compare.options")
    if study.taken:
        bound(st.toggle, "Your steps", "compare.own", help="Those taken on the Explore page.")
    menu = st.popover("Settings", key="settings", on_change="rerun", icon=":material/tune:")
    if menu.open:
        with menu, st.container(width=400):
            pickers.world_parameters()
            pickers.laplacian_and_seed()
            bound(st.toggle, "Sample up to 100 times as long", "compare.thorough")

with bound_tabs("compare.tab", TABS), page_jobs("compare") as jobs:
    if study.compare.tab == "trends":
        Comparison(study, jobs).trends()
    else:
        Comparison(study, jobs).side_by_side()
