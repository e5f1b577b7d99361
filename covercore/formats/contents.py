"""What a file holds, before one component of it becomes a world."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components

from covercore.base.arrays import Bools, Ints
from covercore.base.errors import InputError
from covercore.base.text import counted
from covercore.formats.answers import Preview
from covercore.worlds.build import episode_steps_for, from_edges, simple_adjacency
from covercore.worlds.gridmap import SLIP, from_floor
from covercore.worlds.world import World


@dataclass(frozen=True, eq=False, repr=False)
class Reading:
    """A simple undirected graph as it was read. On a map, the states are the floor, row by row."""

    format: str
    pairs: Ints  # each edge once
    names: Sequence[str] = ()  # empty on a map
    floor: Bools | None = None
    start: int | None = None
    goal: tuple[int, ...] = ()
    remarks: tuple[str, ...] = ()
    title: str = "Your world"
    preview: Preview = field(default_factory=Preview)

    def __repr__(self) -> str:
        return f"Reading({self.summary})"

    @property
    def states(self) -> int:
        return len(self.names) if self.floor is None else int(np.count_nonzero(self.floor))

    @property
    def edges(self) -> int:
        return len(self.pairs)

    @property
    def summary(self) -> str:
        return f"{self.format}: {counted(self.states, 'state')}, {counted(self.edges, 'edge')}"

    @property
    def notes(self) -> tuple[str, ...]:
        """What was taken as a header, merged or left out on the way to the default world."""
        return self._notes(self.default_component)

    @cached_property
    def components(self) -> tuple[int, ...]:
        """The components' sizes, largest first. A component is known by its position here."""
        return tuple(np.bincount(self._component_of).tolist())

    @property
    def default_component(self) -> int:
        return 0 if self.start is None else int(self._component_of[self.start])

    def world(self, component: int | None = None, *, slip: float = 0.0) -> World:
        """The world of one component: by default the start's, else the largest."""
        chosen = check_component(component, len(self.components), self.default_component)
        inside = self._component_of == chosen
        members = np.flatnonzero(inside)
        goal = [state for state in self.goal if inside[state]]
        if chosen == self.default_component and not goal:
            goal = list(self.goal)  # out of reach, which the builder reports
        start = int(members[np.isin(members, goal).argmin()])
        if self.start is not None and inside[self.start]:
            start = self.start
        details: dict[str, Any] = {
            "notes": self._notes(chosen),
            "episode_steps": episode_steps_for(len(members)),
        }
        if self.floor is None:
            if slip:
                raise InputError("Only maps take a slip probability.")
            return from_edges(self.title, self.names, self.pairs, start, goal, **details)
        first, *goals = map(tuple, np.argwhere(self.floor)[[start, *goal]].tolist())
        return from_floor(self.title, self.floor, first, goals, SLIP.check(slip), **details)

    @cached_property
    def _component_of(self) -> Ints:
        _, labels = connected_components(simple_adjacency(self.states, self.pairs), directed=False)
        return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]

    def _notes(self, component: int) -> tuple[str, ...]:
        notes = list(self.remarks)
        kept, others = self.components[component], len(self.components) - 1
        if others:
            notes.append(
                f"Kept a component of {counted(kept, 'state')}, and left out "
                f"{counted(others, 'other component')} with {counted(self.states - kept, 'state')}."
            )
        if lost := np.count_nonzero(self._component_of[list(self.goal)] != component):
            notes.append(f"Left out {counted(int(lost), 'goal')} that the start cannot reach.")
        return tuple(notes)


def check_component(component: int | None, count: int, default: int) -> int:
    if component is None:
        return default
    if not isinstance(component, int | np.integer) or not 0 <= component < count:
        raise InputError(f"component must be from 0 to {count - 1:,}, not {component!r}.")
    return int(component)
