"""Taxi (Dietterich, 2000). A state is the taxi's row and column, and where the passenger is."""

from collections.abc import Mapping, Set

import numpy as np

from covercore.worlds.build import from_moves, reachable_states
from covercore.worlds.gridmap import DIRECTIONS, Cell
from covercore.worlds.kind import WorldKind
from covercore.worlds.layout import Cells
from covercore.worlds.world import World

State = tuple[int, int, int]  # passenger (a depot's number, or one more for aboard), row, column

DEPOTS = {"R": (0, 0), "G": (0, 4), "Y": (4, 0), "B": (4, 3)}
WALLS_RIGHT_OF = {(0, 1), (1, 1), (3, 0), (4, 0), (3, 2), (4, 2)}


def build() -> World:
    return _taxi("Taxi", 5, DEPOTS, WALLS_RIGHT_OF, (2, 2), layers_across=3)


def build_open() -> World:
    depots = {f"{row}:{column}": (row, column) for row in range(4) for column in range(4)}
    return _taxi("Open taxi", 4, depots, set(), (2, 2), layers_across=5)


def _taxi(
    title: str,
    size: int,
    depots: Mapping[str, Cell],
    walls: Set[Cell],
    taxi_start: Cell,
    layers_across: int,
) -> World:
    """The passenger starts at the first depot and wants to go to the last."""
    stops, aboard = list(depots.values()), len(depots)

    def successors(state: State) -> list[State]:
        passenger, row, column = state
        after = []
        for down, right in DIRECTIONS.values():
            fenced = right != 0 and (row, min(column, column + right)) in walls
            free = 0 <= row + down < size and 0 <= column + right < size and not fenced
            after.append((passenger, row + down, column + right) if free else state)
        stop = stops.index((row, column)) if (row, column) in stops else None
        after.append((aboard, row, column) if passenger == stop else state)
        after.append((stop, row, column) if passenger == aboard and stop is not None else state)
        return after

    start = (0, *taxi_start)
    states, moves = reachable_states(start, successors)
    places = [*depots, "aboard"]
    return from_moves(
        title,
        [f"{row},{column},{places[passenger]}" for passenger, row, column in states],
        moves,
        states.index(start),
        [number for number, state in enumerate(states) if state[0] == aboard - 1],
        layout=_layers(np.array(states), size, places, walls, layers_across),
        action_names=(*DIRECTIONS, "pick up", "drop off"),
    )


def _layers(
    states: np.ndarray, size: int, places: list[str], walls: Set[Cell], across: int
) -> Cells:
    """One copy of the map for each place that the passenger can be."""
    origins = np.array([divmod(layer, across) for layer in range(len(places))]) * (size + 1)
    origins[:, 0] += 1
    cells = origins[states[:, 0]] + states[:, 1:]
    fences = tuple(
        (left + column + 0.5, top + row - 0.5, left + column + 0.5, top + row + 0.5)
        for top, left in origins.tolist()
        for row, column in sorted(walls)
    )
    labels = tuple(
        (left + (size - 1) / 2, top - 1.0, place if place == "aboard" else f"at {place}")
        for place, (top, left) in zip(places, origins.tolist(), strict=True)
    )
    return Cells(cells, np.zeros(cells.max(axis=0) + 1, bool), fences, labels)


KIND = WorldKind(
    "taxi",
    "Taxi",
    "Carry the passenger from R to B. One copy of the map for each place the passenger can be.",
    build,
)
OPEN_KIND = WorldKind(
    "taxi-open",
    "Open taxi (the authors')",
    "The paper's own Taxi: 4×4, no walls, and drop-off anywhere.",
    build_open,
)
