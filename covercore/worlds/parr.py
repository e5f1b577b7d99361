"""A reconstruction of Parr's maze (Parr and Russell, 1998): corridors strewn with U shapes."""

import numpy as np

from covercore.base.arrays import Bools
from covercore.worlds.gridmap import SLIP, from_floor
from covercore.worlds.kind import WorldKind
from covercore.worlds.world import World

BLOCK = 12
PLAN = (
    ".....##",
    ".#.#..#",
    ".#.##.#",
    "......#",
    "#.##.##",
    "#.#....",
    "#...##.",
)
# A block has up to three obstacles: top, left, height, width, and quarter turns of the opening.
OBSTACLES = ((1, 1, 3, 5, 0), (2, 8, 5, 3, 1), (7, 2, 3, 4, 2))
GOAL = (71, 73)
NOTE = "This maze is a reconstruction in the manner of Parr and Russell's, not their exact layout."


def build(slip: float) -> World:
    solid = np.zeros((BLOCK, BLOCK), bool)
    blocks = [
        [solid if mark == "#" else _block(3 * row + column) for column, mark in enumerate(line)]
        for row, line in enumerate(PLAN)
    ]
    return from_floor(
        "Parr's maze", np.block(blocks), (0, 0), [GOAL], slip, episode_steps=10_000, notes=(NOTE,)
    )


def _block(variant: int) -> Bools:
    floor = np.ones((BLOCK, BLOCK), bool)
    obstacles = OBSTACLES if variant % 3 else OBSTACLES[:2]
    for top, left, height, width, turns in obstacles:
        patch = np.rot90(floor[top : top + height, left : left + width], turns)
        patch[:, [0, -1]] = patch[-1] = False
    return np.rot90(floor, variant)


KIND = WorldKind(
    "parr", "Parr's maze", "Long corridors strewn with U-shaped obstacles.", build, (SLIP,)
)
