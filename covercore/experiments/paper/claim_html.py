"""Claims and verdicts as HTML, the same on the Paper page and in the report."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import get_args

from covercore.experiments.paper.claim import Claim
from covercore.experiments.paper.registry import Experiment
from covercore.experiments.paper.verdicts import HARDLY_EVER, MARGIN, RELIABLY, Check, Verdict
from covercore.learning.settings import PAPER_LEARNER

STYLES = Path(__file__).with_name("claims.css").read_text(encoding="utf-8")
RULES = (
    "A claim holds when all its deciding checks hold, and does not hold when any of them fails. "
    "A sampled check holds or fails only when its whole 95% interval lies on one side.",
    f"“Match or beat” allows {MARGIN:.0%} worse than the rival. “Reliably” means over "
    f"{RELIABLY:.0%} of runs, and “not found” under {HARDLY_EVER:.0%}.",
    f"Every method has the same seeds and the same Q-learner (α = {PAPER_LEARNER.alpha}, "
    f"γ = {PAPER_LEARNER.gamma}, ε = {PAPER_LEARNER.epsilon}), and each move inside an option "
    "costs a step. Goals reached decide, since the paper plots those. They saturate, so Fig. 4 "
    "must also hold by the steps that all episodes took. Random pairs are its control: the paper "
    "makes no claim about them, so failing to beat them leaves a claim inconclusive.",
    "Our own checks test statements that the paper does not make, and are counted apart.",
)
_SOURCES = {"paper": "The paper’s claims", "ours": "Our own checks"}
_MARKS = {"holds": "✓", "does not hold": "✗", "inconclusive": "?"}


def badge(verdict: Verdict) -> str:
    return (
        f'<span class="cc-verdict {verdict.replace(" ", "-")}">'
        f'<span aria-hidden="true">{_MARKS[verdict]}</span> {verdict}</span>'
    )


def heading(title: str, paper: str, claim: Claim | None = None) -> str:
    """The paper's claim, and beside it our measurement once there is one."""
    verdict, measured = (badge(claim.verdict), claim.measured) if claim else ("", "Not run yet.")
    ours = f"<b>We check</b>{escape(claim.ours)}" if claim and claim.ours else ""
    return (
        f'<div class="cc-claim"><div class="cc-title"><h2>{escape(title)}</h2>{verdict}</div>'
        f"<p><b>The paper says</b>{escape(paper)}{ours}</p>"
        f"<p><b>We measured</b>{escape(measured)}</p></div>"
    )


def checks(claim: Claim) -> str:
    groups = {"What decides the verdict": claim.checks, "Also checked": claim.asides}
    lists = "".join(
        f"<div><h3>{title}</h3><ul>{''.join(map(_check, group))}</ul></div>"
        for title, group in groups.items()
        if group
    )
    return f'<div class="cc-checks">{lists}</div>'


def summary(claim: Claim) -> str:
    table = claim.summary
    return f'<div class="cc-table" tabindex="0">{table.to_html()}</div>' if table else ""


def notes(texts: Sequence[str]) -> str:
    return f'<div class="cc-remarks">{"".join(f"<p>{escape(one)}</p>" for one in texts)}</div>'


def tally(claims: Sequence[Claim]) -> str:
    """The verdicts, counted apart for the paper's claims and for our own checks."""
    rows = []
    for source, title in _SOURCES.items():
        counts = Counter(claim.verdict for claim in claims if claim.source == source)
        cards = "".join(f"<div><b>{counts[one]}</b>{badge(one)}</div>" for one in get_args(Verdict))
        if counts:
            rows.append(f'<div class="cc-tally"><h3>{title}</h3>{cards}</div>')
    return "".join(rows)


def listed_title(claim: Claim | Experiment) -> str:
    """Its title in a list of verdicts, where an own check must not pass for the paper's."""
    return f"{claim.title} (our check)" if claim.ours else claim.title


def overview(claims: Sequence[Claim]) -> str:
    items = "".join(
        f'<li>{badge(claim.verdict)}<a href="#{claim.id}">{escape(listed_title(claim))}</a></li>'
        for claim in claims
    )
    return f'{tally(claims)}<ul class="cc-overview">{items}</ul>'


def _check(check: Check) -> str:
    words = f"{escape(check.statement)}. <small>{escape(check.evidence)}</small>"
    return f"<li>{badge(check.verdict)}<span>{words}</span></li>"
