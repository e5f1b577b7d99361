"""The Compare page's controls."""

from covercore.experiments.comparison import MEASURES, measure_label
from covercore.options.registry import METHODS
from covercore.study.model import Study
from covercore.study.workspace import Workspace
from covercore.ui.common import pickers, settings
from covercore.ui.shell import controls

_TABS = {"maps": "Placements", "drawings": "Spectral drawings", "trends": "By number of options"}


def toolbar(workspace: Workspace) -> str:
    study = workspace.study
    own = settings.toggle(study, "compare.own", "Those taken on the Explore page.")
    return controls.row(
        pickers.world_picker(workspace),
        settings.methods(study, "compare.methods", METHODS),
        settings.budget(study, "compare.options"),
        controls.row(own if study.taken else "", look="cc-optional"),
        controls.menu(
            "Settings", *pickers.world_settings(study), settings.toggle(study, "compare.thorough")
        ),
        look="cc-experiment",
    )


def tabs(study: Study) -> str:
    return settings.choice(study, "compare.tab", _TABS, "tabs")


def measure_picker(study: Study) -> str:
    labels = {name: measure_label(name, study.laplacian) for name in MEASURES}
    return settings.choice(study, "compare.measure", labels, "pills")
