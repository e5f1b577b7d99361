"""The chance that an option arrives, where a slip can end the episode on its way.

These are absorption probabilities. With Q the option's moves among the states where it runs on,
and r its chances of stepping onto its end, they solve (I − Q)·p = r.
"""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import breadth_first_order
from scipy.sparse.linalg import spsolve

from covercore.options.option import STOP, Option
from covercore.worlds.world import World


def arrival_chance(world: World, option: Option, endings: Sequence[int] = ()) -> float:
    """From its start to its end, with no time limit. `endings` end the episode, like dead ends."""
    runs = (option.policy != STOP) & ~world.dead_ends
    runs[list(endings)] = False
    chosen = world.transitions()[world.action_start[:-1] + np.maximum(option.policy, 0)]
    moves = sp.diags_array(runs.astype(float), format="csr") @ chosen
    moves.eliminate_zeros()
    # Only states that can still arrive: elsewhere p is 0, and the system could be singular.
    can_arrive = breadth_first_order(moves.T, option.end, return_predecessors=False)
    passed = np.intersect1d(can_arrive, breadth_first_order(moves, option.start)[0])
    if not len(passed):
        return 0.0
    system = sp.eye_array(len(passed), format="csr") - moves[passed][:, passed]
    chances = np.atleast_1d(spsolve(system, (passed == option.end).astype(float)))
    return min(round(float(chances[passed.searchsorted(option.start)]), 12), 1.0)


def arrival_note(chances: Sequence[float]) -> str:
    """A sentence, if any option can fail to arrive."""
    if min(chances, default=1) == 1:
        return ""
    listed = ", ".join("100%" if one == 1 else f"{min(one, 0.99):.0%}" for one in chances)
    return f"Some runs of an option stop short of its end. Their chances of arriving: {listed}."
