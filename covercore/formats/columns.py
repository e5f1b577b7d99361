"""A table's columns, each packed as its distinct cells and one code per row."""

from array import array
from collections.abc import Iterable
from functools import cached_property
from itertools import islice, zip_longest

import numpy as np

from covercore.base.arrays import Ints
from covercore.base.errors import MAX_STATES
from covercore.formats.names import spellings
from covercore.formats.rows import Row, filled_width
from covercore.formats.text import MISSING, number

_CHUNK = 2000


class _Codes(dict[str, int]):
    """Numbers each new cell. Past the limit on states, it tells only zero from the rest."""

    def __missing__(self, cell: str) -> int:
        if len(self) > MAX_STATES and number(cell):
            cell = "1"
        elif len(self) > MAX_STATES and number(cell) is None:
            cell = "…"
        return self.setdefault(cell, len(self))


class Column:
    def __init__(self, at: int) -> None:
        self.at = at
        self.code = _Codes()
        self.packed = array("i")

    @property
    def codes(self) -> Ints:
        return np.asarray(self.packed)

    @cached_property
    def spellings(self) -> list[str]:
        """The name that each code stands for."""
        return spellings(self.code)

    @cached_property
    def names(self) -> set[str]:
        return {name for name in self.spellings if name.lower() not in MISSING}

    @cached_property
    def is_numeric(self) -> bool:
        """Dates and times count too: like numbers, two columns of them can overlap by chance."""
        cells = (cell for cell in self.spellings[:100] if cell in self.names)
        return all(cell.lstrip("-")[:1].isdigit() for cell in cells)

    @property
    def is_key(self) -> bool:
        """Whether every row has a cell of its own."""
        return 1 < len(self.packed) == len(self.code)

    def first_cells(self) -> list[str]:
        return [self.spellings[code] for code in self.packed[:5000]]


class Columns(dict[int, Column]):
    """Some of a table's columns, by position."""

    def __init__(self, positions: Iterable[int]) -> None:
        super().__init__((at, Column(at)) for at in sorted(positions))
        self.rows = 0
        self.shortest: Row | None = None
        self.widest: Row = (0, [])  # without its empty cells at the end

    def add(self, rows: Iterable[Row]) -> None:
        source = iter(rows)
        while chunk := list(islice(source, _CHUNK)):
            self.rows += len(chunk)
            lines = [cells for _, cells in chunk]
            lengths = list(map(len, lines))
            if self.shortest is None or min(lengths) < len(self.shortest[1]):
                self.shortest = chunk[lengths.index(min(lengths))]
            if max(lengths) > len(self.widest[1]):
                trimmed = ((at, cells[: filled_width(cells)]) for at, cells in chunk)
                self.widest = max(self.widest, *trimmed, key=lambda row: len(row[1]))
            turned = list(islice(zip_longest(*lines, fillvalue=""), max(self, default=0) + 1))
            for at, column in self.items():
                cells = turned[at] if at < len(turned) else [""] * len(chunk)
                column.packed.extend(map(column.code.__getitem__, cells))

    def hold(self, cell: str) -> bool:
        return any(cell in column.code for column in self.values())
