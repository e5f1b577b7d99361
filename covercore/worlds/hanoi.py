"""The Towers of Hanoi. A state's name gives each disc's peg, from the largest disc down."""

import numpy as np

from covercore.worlds.build import from_moves
from covercore.worlds.kind import Parameter, WorldKind
from covercore.worlds.layout import Points
from covercore.worlds.world import World

PEGS = "ABC"
MOVES = [(source, target) for source in range(3) for target in range(3) if source != target]
CORNERS = np.array([[0.0, 0.0], [0.5, -(3**0.5) / 2], [1.0, 0.0]])


def build(discs: int) -> World:
    """Six actions, one per pair of pegs. An illegal move leaves the discs where they are."""
    here = np.arange(3**discs)
    place_value = 3 ** np.arange(discs)[::-1]
    pegs = here[:, None] // place_value % 3
    top = [np.where(pegs == peg, np.arange(discs), -1).max(axis=1) for peg in range(3)]
    moves = [
        np.where(
            top[source] > top[target], here + (target - source) * place_value[top[source]], here
        )
        for source, target in MOVES
    ]
    return from_moves(
        "Towers of Hanoi",
        ["".join(PEGS[peg] for peg in row) for row in pegs.tolist()],
        np.stack(moves, axis=1),
        start=0,
        goal=[here[-1]],
        episode_steps=max(500, 2 * len(here)),
        layout=Points(_triangle(pegs)),
        action_names=tuple(f"{PEGS[source]} to {PEGS[target]}" for source, target in MOVES),
    )


def _triangle(pegs: np.ndarray) -> np.ndarray:
    """Each disc picks a corner of a triangle half the size, where the other two pegs swap."""
    states, discs = pegs.shape
    corner_of_peg = np.tile(np.arange(3), (states, 1))
    xy = np.zeros((states, 2))
    for disc in range(discs):
        corner = corner_of_peg[np.arange(states), pegs[:, disc]]
        xy += CORNERS[corner] * 2 ** (discs - 1 - disc)
        corner_of_peg = (2 * corner[:, None] - corner_of_peg) % 3
    return xy


KIND = WorldKind(
    "hanoi",
    "Towers of Hanoi",
    "Move the discs from peg A to peg C. The states form a Sierpiński triangle.",
    build,
    (Parameter("discs", "Discs", 4, 1, 11),),
)
