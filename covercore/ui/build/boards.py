"""Edit a board, which is a rectangle of `# . S G` as text, and say what it amounts to so far."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from covercore.base.cache import cached
from covercore.base.errors import InputError
from covercore.base.text import counted
from covercore.formats.maps import read_map, write_map
from covercore.study.draft import MAX_SIDE, THREE_ROOMS
from covercore.study.sources import BuiltIn, MapSource, world_of
from covercore.worlds.world import World

Grid = NDArray[np.str_]

# Each makes a board, given the present one.
TEMPLATES: dict[str, Callable[[str], str]] = {
    "Empty floor": lambda board: _text(_cornered(np.full(size_of(board), "."))),
    "Solid rock": lambda board: _text(np.full(size_of(board), "#")),
    "Three rooms": lambda _: THREE_ROOMS,
    "Four rooms": lambda _: board_of(world_of(BuiltIn(name="four-room"))),
    "Maze": lambda _: board_of(world_of(BuiltIn(name="random-maze"))),
}


@dataclass(frozen=True)
class Appraisal:
    """`world` is the part that the start can reach. With a `problem`, it cannot be explored yet."""

    world: World | None
    problem: str = ""
    notes: tuple[str, ...] = ()


def size_of(board: str) -> tuple[int, int]:
    return board.count("\n"), board.index("\n")


def painted(board: str, symbol: str, cells: Sequence[Sequence[int]]) -> str:
    """Paint passes over the start and the goal. Those two move to the stroke's last cell."""
    grid = _grid(board)
    height, width = grid.shape
    inside = [(row, column) for row, column in cells if 0 <= row < height and 0 <= column < width]
    free = [cell for cell in inside if grid[cell] in ("#", ".", symbol)]
    if free and symbol in ("S", "G"):
        grid[grid == symbol], free = ".", free[-1:]
    for cell in free:
        grid[cell] = symbol
    return _text(grid)


def resized(board: str, rows: int, columns: int) -> str:
    """New cells are floor. A start or goal that would be cut away moves to the nearest floor."""
    old, grid = _grid(board), np.full((rows, columns), ".")
    grid[: len(old), : old.shape[1]] = old[:rows, :columns]
    for mark in "SG":
        floor = np.argwhere(grid == ".")
        if mark in old and mark not in grid and len(floor):
            distances = abs(floor - np.argwhere(old == mark)[0]).sum(axis=1)
            grid[tuple(floor[distances.argmin()])] = mark
    return _text(grid)


def uncropped(board: str, earlier: Sequence[str]) -> str:
    """The board before the resizes that led to it, so that − and then + loses nothing."""
    origin = newer = board
    for older in reversed(earlier):
        if size_of(older) == size_of(newer):
            break
        if resized(older, *size_of(board)) == board:
            origin = older
        newer = older
    return origin


def board_from_text(text: str) -> str:
    """A typed map in any dialect. Unlike a file, it may have no floor yet."""
    rows = text.split()
    if set("".join(rows)) == {"#"} and len(set(map(len, rows))) == 1:
        return _fitting("\n".join(rows) + "\n")
    reading = read_map(text)
    assert reading.floor is not None
    states = np.full(reading.states, ".")
    states[list(reading.goal)] = "G"
    if reading.start is not None:
        states[reading.start] = "S"
    grid = np.full(reading.floor.shape, "#")
    grid[reading.floor] = states
    return _fitting(_text(grid))


def typing_problem(text: str) -> str:
    """Why typed text is no map, or nothing if it is one or there is none."""
    try:
        if text:
            board_from_text(text)
    except InputError as error:
        return str(error)
    return ""


def checked_side(cells: float | None) -> int:
    if cells not in range(1, MAX_SIDE + 1):
        raise InputError(f"A drawn map has from 1 to {MAX_SIDE} cells a side.")
    return int(cells or 0)


def goals(board: str) -> list[tuple[int, int]]:
    rows = enumerate(board.split())
    return [(row, column) for row, line in rows for column, cell in enumerate(line) if cell == "G"]


def board_of(world: World) -> str:
    return _fitting(write_map(world))


def drawn_source(board: str) -> MapSource:
    if problem := appraise(board).problem:
        raise InputError(problem)
    return MapSource(text=board)


@cached
def appraise(board: str) -> Appraisal:
    if not board.strip("#\n"):
        return Appraisal(None, "There is no floor yet. Erase some wall to make a room.")
    reading = read_map(board)
    reached = reading.components[reading.default_component]
    if reached == 1:
        return Appraisal(None, "No move leaves the start. Erase a wall beside it.")
    notes = []
    if reading.start is None:
        notes.append(
            "With no start placed, the agent starts in the first cell of the largest room."
        )
    if not reading.goal:
        notes.append("With no goal placed, the goal is the cell farthest from the start.")
    if cut_off := reading.states - reached:
        notes.append(
            f"The start cannot reach {counted(cut_off, 'cell')} (hatched), so the whole map has "
            "λ₂ = 0. The figures are for the part that it can reach."
        )
    with suppress(InputError):
        return Appraisal(reading.world(), "", tuple(notes))
    problem = "The goal is walled off from the start. Erase a door, or move the goal."
    return Appraisal(replace(reading, goal=()).world(), problem, tuple(notes))


def _fitting(board: str) -> str:
    rows, columns = size_of(board)
    if max(rows, columns) > MAX_SIDE:
        raise InputError(
            f"This map is {rows:,} by {columns:,}, and the editor holds {MAX_SIDE} cells a side. "
            "Open larger maps under Upload or paste."
        )
    return board


def _cornered(grid: Grid) -> Grid:
    grid[-1, -1], grid[0, 0] = "G", "S"
    return grid


def _grid(board: str) -> Grid:
    return np.array([list(row) for row in board.split()])


def _text(grid: Grid) -> str:
    return "".join("".join(row) + "\n" for row in grid.tolist())
