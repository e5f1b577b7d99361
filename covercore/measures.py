"""The four measures of exploration, each under its own name, and cached."""

from covercore.base.cache import cached
from covercore.base.estimate import Estimate
from covercore.base.progress import stage
from covercore.graph import hitting
from covercore.graph.cover import STEP_BUDGET, sample_cover_time
from covercore.options import first_visit
from covercore.options.placement import Placement


@cached
def cover_time(
    placed: Placement,
    walks: int = 10_000,
    seed: int = 0,
    start: str = "average",
    budget: int = STEP_BUDGET,
) -> Estimate:
    """Steps until a uniform walk has seen every state; an option counts as one step.

    `start` is "average" (over uniform starts), "worst" (the paper's definition) or a state's name.
    Fewer walks are taken where these would exceed `budget` steps in all.
    """
    origin = start if start in ("average", "worst") else placed.world.index(start)
    with stage(0, 1, "Sampling walks"):
        return sample_cover_time(placed.graph, walks, seed, origin, budget)  # type: ignore[arg-type]


@cached
def max_hitting_time(placed: Placement) -> float | None:
    """The largest expected time from one state to another. Exact; None on a very large world."""
    with stage(0, 1, "Solving for hitting times"):
        return hitting.max_hitting_time(placed.graph)


@cached
def paper_cover_time(placed: Placement) -> float | None:
    """Table 1's "expected cover time": the maximum hitting time, with a loop at each bump."""
    with stage(0, 1, "Solving for hitting times"):
        return hitting.max_hitting_time(placed.graph, placed.world.bumps)


@cached
def first_visit_steps(placed: Placement, **sampling: int) -> Estimate:
    """The real moves that a random agent needs to first reach a state, averaged over states."""
    with stage(0, 1, "Finding first-visit steps"):
        return first_visit.first_visit_steps(placed, **sampling)
