"""Learn an option's policy off-policy, by replaying the agent's own moves with an intrinsic reward.

A move from s to s' pays height(s') − height(s), and stopping pays 0. A subgoal is a height of 1 in
one state. The replay is batch Q-learning: each sweep sets Q(s, a) to the mean of its targets over
all recorded moves, until no value changes. Small steps of α settle on the same values, only later.
"""

from dataclasses import replace

import numpy as np

from covercore.options.intrinsic import intrinsic_policy
from covercore.options.option import STOP, Option
from covercore.options.routes import likeliest_route, steps_to
from covercore.worlds.world import World

SUBGOAL_GAMMA = 0.95


def relearned(seen: World, option: Option) -> Option:
    """The option, with a policy learned from a reward of 1 at its subgoal.

    One that also stops short of its end has no single subgoal. It keeps its method's policy,
    which came from the same moves.
    """
    steps = steps_to(seen, option.end)
    reaching = np.argsort(steps)[1 : np.isfinite(steps).sum()]
    if (option.policy[reaching] == STOP).any():
        return option
    height = np.zeros(seen.states)
    height[option.end] = 1
    policy, _ = intrinsic_policy(seen, height, SUBGOAL_GAMMA, reaching, option.policy)
    return replace(option, policy=policy, route=likeliest_route(seen, policy, option.start, steps))
