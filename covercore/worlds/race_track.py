"""An L-shaped race track. A state is a cell and a velocity; most moves are one-way."""

from functools import cache
from itertools import product

import numpy as np

from covercore.worlds.build import from_moves, reachable_states
from covercore.worlds.gridmap import Cell
from covercore.worlds.kind import Parameter, WorldKind
from covercore.worlds.layout import Cells
from covercore.worlds.world import World

State = tuple[int, int, int, int]  # row, column, speed down, speed right

TOP_SPEED = 3
WIDTH = 5
ACCELERATIONS = list(product((0, 1, -1), repeat=2))
NOTE = (
    "A crash returns the car to the start, which joins the start to most states: λ₂ is near 1 "
    "and barely moves, and an option's route may crash on purpose."
)


def build(length: int) -> World:
    floor = np.zeros((length, length), bool)
    floor[:, :WIDTH] = floor[:WIDTH] = True
    track = set(map(tuple, np.argwhere(floor).tolist()))
    start = (length - 1, WIDTH // 2, 0, 0)

    def drive(state: State, push_down: int, push_right: int) -> State:
        row, column, down, right = state
        down = max(-TOP_SPEED, min(TOP_SPEED, down + push_down))
        right = max(-TOP_SPEED, min(TOP_SPEED, right + push_right))
        if all((row + dr, column + dc) in track for dr, dc in _swept(down, right)):
            return (row + down, column + right, down, right)
        return start

    states, moves = reachable_states(
        start,
        lambda state: [drive(state, *push) for push in ACCELERATIONS],
        order=lambda state: (state[:2], abs(state[2]) + abs(state[3]), state),
    )
    # The run-off behind the line is as deep as the top speed, so no car can jump over it.
    line = length - TOP_SPEED
    return from_moves(
        "Race track",
        [",".join(map(str, state)) for state in states],
        moves,
        states.index(start),
        [number for number, state in enumerate(states) if state[1] >= line],
        layout=Cells(
            np.array(states)[:, :2], ~floor, ((line - 0.5, -0.5, line - 0.5, WIDTH - 0.5),)
        ),
        action_names=tuple(f"accelerate {down},{right}" for down, right in ACCELERATIONS),
        notes=(NOTE,),
    )


@cache
def _swept(down: int, right: int) -> list[Cell]:
    """The cells, relative to the car's, that a straight move touches, if only at a corner."""
    return [
        (row, column)
        for row in range(min(0, down), max(0, down) + 1)
        for column in range(min(0, right), max(0, right) + 1)
        if 2 * abs(row * right - column * down) <= abs(down) + abs(right)
    ]


KIND = WorldKind(
    "race-track",
    "Race track",
    "Accelerate round the bend to the finish line. Each cell holds one state per velocity.",
    build,
    (Parameter("length", "Length of each straight", 13, 9, 40),),
)
