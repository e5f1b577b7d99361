"""The paper's headline, that covering options outperform the earlier methods (§1 and §7).

It is judged on the runs of Fig. 4, as leniently as the paper words it: §5.1 counts "on par" as
success, and §7 asks for a lead in "multiple" tasks.
"""

from collections.abc import Mapping

import numpy as np

from covercore.base.estimate import Estimate
from covercore.base.table import Cell, Table
from covercore.experiments.paper.claim import Finding
from covercore.experiments.paper.scores import GOALS, STEPS
from covercore.experiments.paper.table1 import METHODS
from covercore.experiments.paper.verdicts import MARGIN, Check, Verdict, beats, cheaper, overall

RIVALS = ("eigen", "betweenness")
_MULTIPLE = 2
_NOTES = (
    "These are the runs of Figs. 4a to 4f. A comparison must hold both by goals reached, which the "
    "paper plots, and by the steps that the 100 episodes took in all.",
    "Parr's maze and the race track are our own layouts. The paper gives no details of its "
    "betweenness options, and has no result for them on Parr's maze. Ours lead to true local "
    "maxima only, so some worlds have fewer than 8.",
)


def headline(panels: Mapping[str, Finding]) -> Finding:
    """`panels` holds Fig. 4's finding for each world, by its title."""
    checks: list[Check] = []
    behind = []
    for rival in RIVALS:
        level = {w: _against(w, one, rival, "match or beat", MARGIN) for w, one in panels.items()}
        checks += level.values()
        if lost := [world for world, check in level.items() if check.verdict == "does not hold"]:
            behind.append(
                f"They are over {MARGIN:.0%} behind {METHODS[rival].lower()}{_listed(lost)}."
            )
    multiple = _leads_in_multiple(panels)
    table, measured = _table(panels), " ".join([multiple.evidence, *behind])
    return Finding(measured, (multiple, *checks), (), table, summary=table, notes=_NOTES)


def _leads_in_multiple(panels: Mapping[str, Finding]) -> Check:
    leads = [
        overall(_against(world, found, rival, "beat", 0) for rival in RIVALS)
        for world, found in panels.items()
    ]
    ahead = [world for world, lead in zip(panels, leads, strict=True) if lead == "holds"]
    verdict: Verdict = "does not hold"
    if len(ahead) >= _MULTIPLE:
        verdict = "holds"
    elif len(ahead) + leads.count("inconclusive") >= _MULTIPLE:
        verdict = "inconclusive"
    evidence = f"Covering options clearly lead both in {len(ahead)} of {len(panels)} worlds"
    return Check("The lead extends to more than one world", verdict, f"{evidence}{_listed(ahead)}.")


def _against(world: str, found: Finding, rival: str, verb: str, margin: float) -> Check:
    goals, steps = found.scores[GOALS], found.scores[STEPS]
    parts = (
        beats("", goals["covering"], goals[rival], margin),
        cheaper("", steps["covering"], steps[rival], margin),
    )
    statement = f"{world}: covering options {verb} {METHODS[rival].lower()}"
    evidence = (
        f"{np.mean(goals['covering']):.1f} goals against {np.mean(goals[rival]):.1f}, in "
        f"{np.mean(steps['covering']):,.0f} steps against {np.mean(steps[rival]):,.0f}."
    )
    return Check(statement, overall(parts), evidence)


def _listed(names: list[str]) -> str:
    return f" ({', '.join(names)})" if names else ""


def _table(panels: Mapping[str, Finding]) -> Table:
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (world, METHODS[method], *(Estimate.of(found.scores[m][method]) for m in (GOALS, STEPS)))
        for world, found in panels.items()
        for method in ("covering", *RIVALS)
    )
    return Table(("World", "Method", GOALS, STEPS), rows)
