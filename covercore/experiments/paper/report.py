"""The whole reproduction as one HTML file that needs no network."""

from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote

from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from covercore.experiments.paper import claim_html as parts
from covercore.experiments.paper.claim import Claim, Picture, Plot
from covercore.experiments.paper.figures import paper_figure


def report_html(claims: Sequence[Claim], seed: int = 0) -> str:
    """Each CSV is inside too, so that the file can travel alone."""
    page = Template(Path(__file__).with_name("report.html").read_text(encoding="utf-8"))
    return page.substitute(
        styles=parts.STYLES,
        seed=seed,
        overview=parts.overview(claims),
        rules=parts.notes(parts.RULES),
        sections="\n".join(map(_section, claims)),
        plotly=get_plotlyjs(),
    )


def _section(claim: Claim) -> str:
    across = 3 if len(claim.figures) > 4 else min(len(claim.figures), 2)
    figures = "".join(map(_figure, claim.figures))
    csv = f"data:text/csv;charset=utf-8,{quote(claim.data.to_csv(), safe=',')}"
    return (
        f'<section id="{claim.id}">{parts.heading(claim.title, claim.paper, claim)}'
        + (f'<div class="figures" style="--across: {across}">{figures}</div>' if figures else "")
        + f"{parts.summary(claim)}{parts.checks(claim)}{parts.notes(claim.notes)}"
        f'<nav><a download="{claim.id}.csv" href="{csv}">{claim.id}.csv</a>'
        '<a href="#top">All verdicts</a></nav></section>'
    )


def _figure(shown: Plot | Picture) -> str:
    drawn = paper_figure(shown)
    layout = {name: value for name, value in drawn.layout.items() if name != "meta"}
    spec, title = to_json_plotly({"data": drawn.data, "layout": layout}), escape(shown.title)
    return (
        f'<figure><figcaption class="cc-caption">{title}</figcaption>'
        f'<div class="plot" role="img" aria-label="{title}"></div>'
        f'<script type="application/json">{spec}</script></figure>'
    )
