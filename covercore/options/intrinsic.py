"""The best policy for an intrinsic reward: a move from s to s′ pays height(s′) − height(s).

Stopping pays 0, so the policy stops where no action has positive value.
"""

import numpy as np

from covercore.base.arrays import Floats, Ints, kernel
from covercore.base.progress import checkpoint
from covercore.options.option import STOP
from covercore.worlds.world import World

_SETTLED = 1e-10  # relative, because values far from a lone peak are tiny
_MOST_SWEEPS = 2_000


def intrinsic_policy(
    world: World,
    height: Floats,
    gamma: float,
    order: Ints,
    favoured: Ints | None = None,
    noise: float = 0.0,
) -> tuple[Ints, Floats]:
    """Gauss-Seidel value iteration over `order`, which is quickest with the highest state first.

    Values within the heights' `noise` tie, and ties go to the `favoured` action or else the first.
    An action must be worth a hundred times the noise, so that ties cannot keep an option circling.
    """
    policy, value = np.full(world.states, STOP, np.int32), np.zeros(world.states)
    favoured = (policy if favoured is None else favoured).copy()  # one signature for the kernel
    for _ in range(_MOST_SWEEPS):
        checkpoint()
        if not _sweep(*world.table, height, gamma, noise, order, favoured, policy, value):
            break
    return policy, value


@kernel
def _sweep(
    actions: Ints,
    outcomes: Ints,
    after: Ints,
    chance: Floats,
    height: Floats,
    gamma: float,
    noise: float,
    order: Ints,
    favoured: Ints,
    policy: Ints,
    value: Floats,
) -> bool:
    changed = False
    for state in order:
        best, top = STOP, 100 * noise
        for pick in range(actions[state + 1] - actions[state]):
            q = 0.0
            for at in range(outcomes[actions[state] + pick], outcomes[actions[state] + pick + 1]):
                q += chance[at] * (height[after[at]] - height[state] + gamma * value[after[at]])
            if q > top * (1 - _SETTLED if pick == favoured[state] else 1 + _SETTLED) + noise:
                best, top = pick, q
        top = 0.0 if best == STOP else top
        changed |= top > value[state] * (1 + 4 * _SETTLED) + noise / 100
        policy[state], value[state] = best, top
    return changed
