"""Tabular Gymnasium environments, read from their table `P`. Gymnasium itself is not imported."""

from dataclasses import replace
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import breadth_first_order, connected_components

from covercore.base.arrays import Bools, Floats, Ints
from covercore.base.errors import InputError, check_size
from covercore.base.text import counted
from covercore.formats.contents import check_component
from covercore.formats.trial import Trial, try_out
from covercore.worlds import taxi
from covercore.worlds.build import episode_steps_for, from_table
from covercore.worlds.layout import Cells
from covercore.worlds.world import World


class _Outcomes(NamedTuple):
    """The table, with one entry for each outcome of each action."""

    origin: Ints
    action: Ints  # counted from the state's first
    after: Ints
    chance: Floats
    reward: Floats
    ends: Bools

    def where(self, kept: Bools) -> "_Outcomes":
        return _Outcomes(*(column[kept] for column in self))  # type: ignore[arg-type]

    def links(self, states: int) -> sp.csr_array:
        return sp.csr_array((self.chance, (self.origin, self.after)), shape=(states, states))


class _Part(NamedTuple):
    """The states that a world is cut from, in order, and how they are shown."""

    observations: Ints
    names: tuple[str, ...]
    start: int  # an observation
    layout: Cells | None = None
    action_names: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def from_environment(environment: Any, component: int | None = None) -> World:
    """The environment's own chances, with its actions in its own order.

    No move leaves a state where the episode ends. The goal is the best-paid of those.
    """
    return read_environment(environment, component)[0]


def title_of(environment: Any) -> str:
    spec = getattr(environment, "spec", None)
    return spec.id if spec else type(environment.unwrapped).__name__


def read_environment(
    environment: Any, component: int | None = None, trial: Trial | None = None
) -> tuple[World, list[int]]:
    """The world, and the observation that stands for each of its states."""
    inner, title = environment.unwrapped, title_of(environment)
    if not hasattr(inner, "P"):
        raise InputError(f"{title} has no table of transitions, P; only tabular ones can be read.")
    states = len(inner.P)
    check_size(states=states)
    trial = trial or try_out(environment, title)
    outcomes = _outcomes(inner.P, trial.actions, title)
    if type(inner).__name__ == "TaxiEnv":
        part = _taxi(inner, component)
    else:
        part = _board(inner, *_start(inner, trial, outcomes, component, title))
    if trial.actions and part.action_names:
        part = part._replace(action_names=tuple(part.action_names[at] for at in trial.actions))
    world, observations = _world(inner, title, part, outcomes)
    notes = list(part.notes)
    if (kept := len(set(observations))) < states:
        notes.append(f"Kept the {kept:,} of {states:,} states that an episode can reach.")
    if absorbing := int(world.dead_ends.sum()):
        notes.append(
            f"The episode ends in {counted(absorbing, 'absorbing state')}. λ₂, cover time and "
            "hitting times ignore that: their walk leaves such a state as it would any other."
        )
    limit = getattr(getattr(environment, "spec", None), "max_episode_steps", None)
    steps = limit or episode_steps_for(states)
    return replace(world, episode_steps=steps, notes=tuple(notes)), observations


def _world(inner: Any, title: str, part: _Part, outcomes: _Outcomes) -> tuple[World, list[int]]:
    """A state that some moves end the episode in, and others do not, becomes two states."""
    states = len(inner.P)
    going_on = outcomes.where(~outcomes.ends).links(states)
    live = np.isin(np.arange(states), breadth_first_order(going_on, part.start)[0])
    moves = outcomes.where(live[outcomes.origin])
    endings = moves.where(moves.ends & _can_leave(moves, states)[moves.origin])
    final = np.unique(endings.after)
    twice = final[live[final] & _can_leave(moves, states)[final]]

    kept = np.flatnonzero((live | np.isin(np.arange(states), final))[part.observations])
    place = np.zeros(states, int)
    place[part.observations] = np.arange(len(part.observations))
    order = np.concatenate([kept, place[twice]])
    observations = part.observations[order]
    number = np.full(states, -1)
    number[observations[: len(kept)]] = np.arange(len(kept))
    number_at_end = number.copy()
    number_at_end[twice] = len(kept) + np.arange(len(twice))
    if (number[moves.after] < 0).any():
        raise InputError(f"{title}'s table P has moves that its kind of environment cannot make.")

    actions = np.zeros(states, int)
    np.maximum.at(actions, outcomes.origin, outcomes.action + 1)
    action_start = np.concatenate([[0], actions[observations].cumsum()])
    absorbing = np.concatenate([~live[observations[: len(kept)]], np.ones(len(twice), bool)])
    owner = np.repeat(np.arange(len(order)), actions[observations])
    stays = np.flatnonzero(absorbing[owner])
    rows = np.concatenate([action_start[number[moves.origin]] + moves.action, stays])
    after = np.where(moves.ends, number_at_end[moves.after], number[moves.after])
    entries = np.pad(moves.chance, (0, len(stays)), constant_values=1)
    shape = (len(owner), len(order))
    table = sp.csr_array((entries, (rows, np.concatenate([after, owner[stays]]))), shape=shape)

    goal = number_at_end[_goal(inner, title, endings, number)]
    names = [part.names[at] for at in kept] + [f"{part.names[at]} (end)" for at in place[twice]]
    details: dict[str, Any] = {"action_names": part.action_names}
    if part.layout:
        details["layout"] = replace(part.layout, cells=part.layout.cells[order])
    world = from_table(title, names, action_start, table, number[part.start], goal, **details)
    return world, observations.tolist()


def _can_leave(outcomes: _Outcomes, states: int) -> Bools:
    return np.isin(np.arange(states), outcomes.origin[outcomes.origin != outcomes.after])


def _goal(inner: Any, title: str, endings: _Outcomes, number: Ints) -> Ints:
    """Where the best-paid ending leads, as observations. FrozenLake's rewards can be anything."""
    if type(inner).__name__ != "FrozenLakeEnv":
        return endings.after[endings.reward == endings.reward.max(initial=-np.inf)]
    goal = np.flatnonzero(inner.desc.ravel() == b"G")
    if len(goal) and (number[goal] < 0).all():
        raise InputError(f"In {title}, the goal cannot be reached from the start.")
    return goal[number[goal] >= 0]


def _outcomes(table: Any, actions: list[int] | None, title: str) -> _Outcomes:
    """`actions` are the table's own numbers for those that the wrappers offer."""
    counts, rows = [], []
    try:
        for state in range(len(table)):
            offered = actions or range(len(table[state]))
            counts.append(len(offered))
            rows += [
                (state, action, after, chance, reward, ends)
                for action, own in enumerate(offered)
                for chance, after, reward, ends in table[state][own]
                if chance > 0
            ]
        columns = np.array(rows, float).reshape(-1, 6).T
    except (LookupError, TypeError, ValueError):
        raise InputError(
            f"{title}'s P[state][action] must list (chance, next state, reward, terminated)."
        ) from None
    origin, action, after = columns[:3].astype(np.int32)
    first = np.cumsum([0, *counts])
    totals = np.bincount(first[origin] + action, columns[3], first[-1])
    known = (after >= 0) & (after < len(table))
    if not (rows and all(counts) and np.allclose(totals, 1) and known.all()):
        raise InputError(
            f"In {title}, each state needs actions whose chances sum to 1 over its states."
        )
    return _Outcomes(origin, action, after, columns[3], columns[4], columns[5] > 0)


def _start(
    inner: Any, trial: Trial, outcomes: _Outcomes, component: int | None, title: str
) -> tuple[int, tuple[str, ...]]:
    """The likeliest start, in the chosen one of the parts that have any; and notes on it."""
    states, notes = len(inner.P), []
    declared = np.asarray(getattr(inner, "initial_state_distrib", ()), float)
    starts = [_state(seen, states) for seen in trial.starts]
    if None not in starts:
        likely = np.bincount(np.array(starts), minlength=states).astype(float)
        if len(declared) == states and len(set(starts)) > 1 and declared[likely > 0].all():
            likely = declared  # the resets agree with it, and it has no sampling noise
    elif len(declared) == states:
        likely = declared
    elif trial.starts[0] is None:
        likely = np.ones(states)
        notes.append("reset() gives no state, so the first one is taken as the start.")
    else:
        raise InputError(
            f"{title}'s reset() must give one of P's states, from 0 to {states - 1:,}, "
            f"not {repr(trial.starts[starts.index(None)])[:60]}."
        )
    if (can_begin := likely * _can_leave(outcomes, states)).any():
        likely = can_begin
    _, part = connected_components(outcomes.links(states), directed=False)
    parts = np.unique(part[likely > 0])
    usual = int(np.searchsorted(parts, part[likely.argmax()]))
    chosen = parts[check_component(component, len(parts), usual)]
    if np.count_nonzero(likely) > 1 and not notes:
        notes.append("Episodes can begin in several states; the likeliest is taken as the start.")
    return int((likely * (part == chosen)).argmax()), tuple(notes)


def _state(seen: Any, states: int) -> int | None:
    if isinstance(seen, np.ndarray) and seen.shape == ():
        seen = seen.item()
    return int(seen) if isinstance(seen, Integral) and 0 <= int(seen) < states else None


def _board(inner: Any, start: int, notes: tuple[str, ...]) -> _Part:
    """Every state, with a drawing and action names in the environments that are maps."""
    kind, every = type(inner).__name__, np.arange(len(inner.P))
    if kind == "FrozenLakeEnv":
        walls, actions = np.zeros(inner.desc.shape, bool), ("left", "down", "right", "up")
        holes = np.argwhere(inner.desc == b"H").tolist()
    elif kind == "CliffWalkingEnv":
        walls, actions = np.zeros(inner.shape, bool), ("up", "right", "down", "left")
        walls[-1, 1:-1] = True
        holes = []
    else:
        return _Part(every, tuple(map(str, every)), start, notes=notes)
    cells = np.argwhere(np.ones_like(walls))
    labels = tuple((float(x), float(y), "H") for y, x in holes)
    names = tuple(f"{row},{column}" for row, column in cells.tolist())
    return _Part(every, names, start, Cells(cells, walls, labels=labels), actions, notes)


def _taxi(inner: Any, component: int | None) -> _Part:
    """One destination's states, named and drawn as in the built-in Taxi."""
    depots = list(taxi.DEPOTS)
    destination = check_component(component, len(depots), len(depots) - 1)
    model = taxi.build()
    assert isinstance(model.layout, Cells)
    kept = np.array(
        [inner.encode(row, column, at, destination) for at, row, column in np.ndindex(5, 5, 5)]
    )
    notes = [f"The passenger's destination is {depots[destination]}."]
    if getattr(inner, "fickle_passenger", False):
        notes.append("The passenger never changes destination: that is not in the table.")
    start = kept[model.index("2,2,G") if destination == 0 else model.start]
    return _Part(kept, model.names, start, model.layout, model.action_names, tuple(notes))
