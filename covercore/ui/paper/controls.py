"""The Paper page's controls. The registry of experiments decides what they offer."""

from covercore.experiments.paper import claim_html
from covercore.experiments.paper.claim import Claim
from covercore.experiments.paper.registry import EXPERIMENTS, Experiment
from covercore.study.commands import SetField
from covercore.study.model import Study
from covercore.study.views import OVERVIEW
from covercore.ui.common import settings
from covercore.ui.shell import controls

OVERVIEW_TITLE = "All verdicts"

_OPEN = SetField(path="paper.claim")
_NOT_RUN = '<span class="cc-verdict not-run">not run yet</span>'


def sections(study: Study, shown: Experiment | None) -> str:
    """Each section opens at its first experiment. `shown` is None for the overview."""
    firsts: dict[str, str] = {}
    for one in EXPERIMENTS.values():
        firsts.setdefault(one.section, one.id)
    labels = {first: section for section, first in firsts.items()} | {OVERVIEW: OVERVIEW_TITLE}
    current = firsts[shown.section] if shown else OVERVIEW
    rules = (settings.number(study, "seed"), claim_html.notes(claim_html.RULES))
    return controls.row(
        controls.choice("Section", _OPEN, labels, current, "tabs"),
        controls.menu("Rules and seed", *rules),
        look="cc-sections",
    )


def panels(shown: Experiment | None) -> str:
    if not shown or not shown.panel:
        return ""
    labels = {one.id: one.panel for one in EXPERIMENTS.values() if one.section == shown.section}
    return controls.choice("Panel", _OPEN, labels, shown.id, "pills")


def verdict_list(claims: dict[str, Claim]) -> str:
    """A way to every experiment, with the verdict of each that has been run."""
    items = []
    for one in EXPERIMENTS.values():
        claim = claims.get(one.id)
        badge = claim_html.badge(claim.verdict) if claim else _NOT_RUN
        link = controls.button(
            claim_html.listed_title(one), SetField(path="paper.claim", value=one.id), "quiet"
        )
        items.append(f"<li>{badge}{link}</li>")
    return f'<ul class="cc-overview">{"".join(items)}</ul>'
