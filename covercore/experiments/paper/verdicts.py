"""The rules that turn measurements into verdicts. Every interval is a two-sided 95% one."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import betaincinv, ndtri

from covercore.base.arrays import Bools, Floats
from covercore.base.estimate import Estimate, significant

Verdict = Literal["holds", "does not hold", "inconclusive"]

MARGIN = 0.05  # "on par" allows this share worse than the rival
RELIABLY = 0.9  # of runs
HARDLY_EVER = 0.1
FEWEST_RUNS = 10  # with any reward; Student's interval means little on fewer


@dataclass(frozen=True)
class Check:
    statement: str
    verdict: Verdict
    evidence: str
    control: bool = False  # the claim does not state it, so failing only leaves the claim unproven


def overall(checks: Iterable[Check]) -> Verdict:
    """A claim falls with any of its parts but a control, and stands only with all of them."""
    checks = list(checks)
    if any(check.verdict == "does not hold" and not check.control for check in checks):
        return "does not hold"
    return "holds" if {check.verdict for check in checks} == {"holds"} else "inconclusive"


def fact(statement: str, true: bool, evidence: str) -> Check:
    """For what is computed exactly."""
    return Check(statement, "holds" if true else "does not hold", evidence)


def always(statement: str, cases: Bools, noun: str) -> Check:
    """One exception refutes it, and no case at all shows nothing."""
    if not cases.size:
        return Check(statement, "inconclusive", f"There were no {noun}.")
    return fact(statement, bool(cases.all()), f"In {cases.sum():,} of {cases.size:,} {noun}.")


def smaller(statement: str, one: Estimate, other: Estimate) -> Check:
    """For two independent estimates."""
    if one.mean is None or other.mean is None:
        return Check(statement, "inconclusive", f"Some walks were cut off: {one} against {other}.")
    verdicts: dict[int, Verdict] = {-1: "holds", 0: "inconclusive", 1: "does not hold"}
    return Check(statement, verdicts[one.compare(other)], f"{one} against {other}.")


def beats(statement: str, scores: Floats, rival: Floats, margin: float = 0.0) -> Check:
    """Whether the mean of `scores` exceeds the rival's, less `margin` of it. Runs are paired."""
    scores, rival = _paired(scores, rival)
    scoring = np.count_nonzero((scores != 0) | (rival != 0))
    if scoring < FEWEST_RUNS:
        few = f"Only {scoring} of {len(scores):,} runs scored on either side: too few to compare."
        return Check(statement, "inconclusive", few)
    allowed = f"down to {significant(-margin * rival.mean(), 2)}" if margin else ""
    return _student(statement, scores - (1 - margin) * rival, scores - rival, allowed)


def cheaper(statement: str, costs: Floats, rival: Floats, margin: float = 0.0) -> Check:
    """Whether the mean of `costs` is below the rival's, plus `margin` of it. Runs are paired."""
    costs, rival = _paired(costs, rival)
    if len(costs) < FEWEST_RUNS:
        return Check(statement, "inconclusive", f"Only {len(costs)} runs: too few to compare.")
    if not (costs.std() or rival.std()) and costs[0] == rival[0]:
        return Check(statement, "inconclusive", "Every run took equally long, as at a time limit.")
    allowed = f"up to {significant(margin * rival.mean(), 2)}" if margin else ""
    return _student(statement, (1 + margin) * rival - costs, costs - rival, allowed)


def on_par(statement: str, scores: Floats, rival: Floats) -> Check:
    """Better, or worse by less than the margin. A wide interval is no pass."""
    return beats(statement, scores, rival, MARGIN)


def reliably(statement: str, happened: Bools) -> Check:
    low, high, evidence = _share(happened)
    return Check(statement, _positive(low - RELIABLY, high - RELIABLY), evidence)


def hardly_ever(statement: str, happened: Bools) -> Check:
    low, high, evidence = _share(happened)
    return Check(statement, _positive(HARDLY_EVER - high, HARDLY_EVER - low), evidence)


def correlated(statement: str, x: Floats, y: Floats, sign: Literal[1, -1]) -> Check:
    """Spearman's ρ, with an interval from Fisher's z widened for ranks."""
    rho = float(np.corrcoef(_ranks(x), _ranks(y))[0, 1])
    spread = ndtri(0.975) * math.sqrt((1 + rho**2 / 2) / (len(x) - 3))
    centre = math.atanh(min(max(rho, -1 + 1e-12), 1 - 1e-12))
    low, high = math.tanh(centre - spread), math.tanh(centre + spread)
    evidence = f"Rank correlation {rho:.2f}, with a 95% interval from {low:.2f} to {high:.2f}."
    return Check(statement, _positive(*sorted((sign * low, sign * high))), evidence)


def written(estimate: Estimate) -> str:
    """As text, also where discounting has left a figure such as 10⁻⁴⁰."""
    if estimate.ci95 and estimate.ci95 < 1e-5:
        return f"{significant(estimate.value, 2)} ± {significant(estimate.ci95, 2)}"
    return str(estimate)


def _paired(one: Floats, other: Floats) -> tuple[Floats, Floats]:
    """The runs that both sides made. Run i has the same seed and goal on each."""
    runs = min(len(one), len(other))
    return one[:runs], other[:runs]


def _student(statement: str, leads: Floats, differences: Floats, allowed: str) -> Check:
    """The paired t-test: whether the mean lead is above zero."""
    lead = Estimate.of(leads)
    spread = lead.ci95 or 0.0
    evidence = f"Difference: {written(Estimate.of(differences))}"
    if allowed:
        evidence += f"; allowed: {allowed}"
    return Check(statement, _positive(lead.value - spread, lead.value + spread), f"{evidence}.")


def _positive(low: float, high: float) -> Verdict:
    return "holds" if low > 0 else "does not hold" if high <= 0 else "inconclusive"


def _share(happened: Bools) -> tuple[float, float, str]:
    """Clopper and Pearson's exact interval."""
    count, runs = int(happened.sum()), len(happened)
    low = float(betaincinv(count, runs - count + 1, 0.025)) if count else 0.0
    high = float(betaincinv(count + 1, runs - count, 0.975)) if count < runs else 1.0
    return low, high, f"{count:,} of {runs:,} runs reached the goal ({low:.0%} to {high:.0%})."


def _ranks(values: Floats) -> Floats:
    """Ties share their mean rank. Importing `scipy.stats` would take longer than Fig. 1 does."""
    ordered = np.sort(values)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2
