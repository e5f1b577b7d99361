"""Discovered options as extra actions in Gymnasium. It needs the extra `covercore[gym]`.

env = WithOptions(gymnasium.make("FrozenLake-v1"), "covering", options=4)
env = WithOptions(WorldEnv(cc.load("four-room")), placed)
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.utils import RecordConstructorArgs
from numpy.typing import NDArray

from covercore.base.errors import InputError
from covercore.formats.environments import read_environment, title_of
from covercore.formats.trial import Trial, try_out
from covercore.options.anywhere import start_anywhere
from covercore.options.arrival import arrival_chance
from covercore.options.discovery import discover
from covercore.options.option import STOP
from covercore.options.placement import Placement
from covercore.worlds.taxi import DEPOTS
from covercore.worlds.world import World

Info = dict[str, Any]
Transition = tuple[int, float, bool, bool, Info]


class _Part(NamedTuple):
    """The options on one of an environment's worlds, and the observation of each of its states."""

    placed: Placement
    observations: list[int]


class WorldEnv(gymnasium.Env):
    """Any world, with its own task: the goal pays 1, and the goal or a dead end ends the episode.

    An observation is a state's number. Where states differ in their number of actions, those that
    a state lacks are masked out, and leave the agent in place.
    """

    def __init__(self, world: World) -> None:
        self.world, self._state, self._steps = world, world.start, 0
        self._actions, self._goal = np.diff(world.action_start), frozenset(world.goal)
        self.observation_space = Discrete(world.states)
        self.action_space: Discrete = Discrete(int(self._actions.max()))

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[int, Info]:
        super().reset(seed=seed)
        self._state, self._steps = self.world.start, 0
        return self._state, self._info()

    def step(self, action: int) -> Transition:
        _check_action(action, self.action_space)
        world = self.world
        if action < self._actions[self._state]:
            chosen = world.action_start[self._state] + action
            first, end = world.outcome_start[chosen : chosen + 2]
            bounds = world.outcome_chance[first : end - 1].cumsum()
            outcome = first + bounds.searchsorted(self.np_random.random(), "right")
            self._state = int(world.outcome_state[outcome])
        self._steps += 1
        arrived = self._state in self._goal
        ended = arrived or bool(world.dead_ends[self._state])
        return self._state, float(arrived), ended, self._steps >= world.episode_steps, self._info()

    def _info(self) -> Info:
        mask = np.zeros(self.action_space.n, np.int8)
        mask[: self._actions[self._state]] = 1
        return {"action_mask": mask}


class WithOptions(gymnasium.Wrapper, RecordConstructorArgs):
    """A tabular environment's own actions, followed by one action for each option.

    `method` names a discovery method, or is a placement made on this environment's world. An
    option runs move by move, until it or the episode ends, and its rewards are summed with the
    discount `gamma`. One chosen against the mask makes a random move, so it is never a free step.

    `info` adds `action_mask`, `steps` (the moves that this action made), `episode_steps`,
    `discount` (gamma ** steps), `option` (the number of the option that ran, or -1) and `arrived`
    (whether it reached its end). `arrival_chances` has the odds of that, for each placement.
    """

    def __init__(
        self,
        env: gymnasium.Env,
        method: str | Placement = "covering",
        options: int = 8,
        *,
        anywhere: bool = False,
        gamma: float = 1.0,
        seed: int = 0,
    ) -> None:
        RecordConstructorArgs.__init__(
            self,
            _disable_deepcopy=True,
            method=method,
            options=options,
            anywhere=anywhere,
            gamma=gamma,
            seed=seed,
        )
        gymnasium.Wrapper.__init__(self, env)
        spaces = (env.observation_space, env.action_space)
        if not all(isinstance(space, Discrete) and space.start == 0 for space in spaces):
            raise InputError("Options need Discrete observations and actions, numbered from 0.")
        if not 0 < gamma <= 1:
            raise InputError(f"gamma must be above 0 and at most 1, not {gamma!r}.")
        self.gamma, self.primitives = gamma, int(env.action_space.n)  # type: ignore[attr-defined]
        self.placements: list[Placement] = []  # Taxi has one for each destination
        self._where: dict[int, tuple[_Part, int]] = {}
        trial = try_out(env, title_of(env))
        # A mask from inside a wrapper that renumbers the actions is still in the old numbers.
        self._mask_order = trial.actions if trial.actions and trial.same_masks else slice(None)
        for world, observations in _parts(env, trial):
            if isinstance(method, str):
                placed = discover(world, method, options, seed=seed)
            elif _same_dynamics(method.world, world):
                placed = method
            else:
                continue
            placed = start_anywhere(placed) if anywhere else placed
            self.placements.append(placed)
            part = _Part(placed, observations)
            for state, seen in enumerate(observations):
                self._where.setdefault(seen, (part, state))  # a later twin ends the episode
        if not self.placements:
            raise InputError("These options were placed on another world; use cc.load(env).")
        extra = max(len(placed.options) for placed in self.placements)
        self._choices = self.action_space = Discrete(self.primitives + extra)
        self._mask: NDArray[np.int8] | None = None

    @cached_property
    def arrival_chances(self) -> list[tuple[float, ...]]:
        """For each placement, each option's chance of getting from its start to its end."""
        inner = self.unwrapped
        goal = inner.world.goal if isinstance(inner, WorldEnv) else ()
        return [
            tuple(arrival_chance(placed.world, option, goal) for option in placed.options)
            for placed in self.placements
        ]

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[int, Info]:
        observation, info = self.env.reset(seed=seed, options=options)
        self._episode_steps = 0
        return observation, self._observe(observation, info, 0, -1, False)

    def step(self, action: int) -> Transition:
        _check_action(action, self._choices)
        mask = self.action_masks()
        if action >= self.primitives and mask[action]:
            return self._run_option(int(action) - self.primitives)
        if action >= self.primitives:
            action = self.np_random.choice(np.flatnonzero(mask[: self.primitives]))
        observation, reward, terminated, truncated, info = self.env.step(int(action))
        info = self._observe(observation, info, 1, -1, False)
        return observation, float(reward), terminated, truncated, info

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each action that can be taken now, as `action_space.sample` expects."""
        if self._mask is None:
            raise gymnasium.error.ResetNeeded("Call reset() first.")
        return self._mask.copy()

    def _run_option(self, number: int) -> Transition:
        part, state = self._where[self._observation]
        option, here = part.placed.options[number], part
        total, steps, terminated, truncated = 0.0, 0, False, False
        while here is part and option.policy[state] != STOP and not (terminated or truncated):
            action = int(option.policy[state])
            observation, reward, terminated, truncated, info = self.env.step(action)
            total += self.gamma**steps * float(reward)
            steps += 1
            self._check_move(part, state, action, int(observation))
            here, state = self._where.get(int(observation), (None, 0))  # type: ignore[assignment]
        arrived = here is part and state == option.end
        info = self._observe(observation, info, steps, number, arrived)
        return observation, total, terminated, truncated, info

    def _check_move(self, part: _Part, state: int, action: int, observation: int) -> None:
        """The trial run cannot visit every state, so a wrapper may first show itself here."""
        world = part.placed.world
        chosen = world.action_start[state] + action
        first, end = world.outcome_start[chosen : chosen + 2]
        possible = [part.observations[after] for after in world.outcome_state[first:end]]
        if observation not in possible and not getattr(self.unwrapped, "fickle_passenger", False):
            raise InputError(
                f"Action {action} led from state {part.observations[state]} to {observation}, "
                "which the environment's table rules out, so options would go astray. "
                "If a wrapper does this, put it outside WithOptions."
            )

    def _observe(
        self, observation: int, info: Info, steps: int, option: int, arrived: bool
    ) -> Info:
        self._observation = int(observation)
        self._episode_steps += steps
        self._mask = np.zeros(self._choices.n, np.int8)
        own = info.get("action_mask")
        self._mask[: self.primitives] = 1 if own is None else np.asarray(own)[self._mask_order]
        part, state = self._where.get(self._observation, (None, 0))
        for action, one in enumerate(part.placed.options if part else (), self.primitives):
            at = one.initiation.searchsorted(np.int32(state))
            self._mask[action] = at < len(one.initiation) and one.initiation[at] == state
        return info | {
            "action_mask": self.action_masks(),
            "steps": steps,
            "episode_steps": self._episode_steps,
            "discount": self.gamma**steps,
            "option": option,
            "arrived": arrived,
        }


def _parts(env: gymnasium.Env, trial: Trial) -> Iterator[tuple[World, list[int]]]:
    """The environment's worlds, each with the observation that stands for each of its states."""
    inner = env.unwrapped
    if not trial.same_observations:
        raise InputError("A wrapper changes the observations; put it outside WithOptions.")
    if not isinstance(inner, WorldEnv):
        for component in range(len(DEPOTS)) if type(inner).__name__ == "TaxiEnv" else [None]:
            yield read_environment(env, component, trial)
    elif trial.actions:
        raise InputError("A wrapper changes this world's actions; put it outside WithOptions.")
    else:
        yield inner.world, list(range(inner.world.states))


def _same_dynamics(one: World, other: World) -> bool:
    """Whatever their starts, which a random `reset` need not repeat."""
    return one.names == other.names and all(map(np.array_equal, one.table, other.table))


def _check_action(action: int, space: Discrete) -> None:
    if not 0 <= action < space.n:
        raise InputError(f"An action is a number from 0 to {space.n - 1}, not {action!r}.")
