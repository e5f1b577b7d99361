"""Which two columns hold an edge's ends, and whether the evidence for them is enough."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations

from covercore.base.errors import MAX_STATES
from covercore.formats import labels
from covercore.formats.answers import UnclearFile, Words
from covercore.formats.columns import Column, Columns
from covercore.formats.labels import POSSIBLE, SURE, USUAL, NamedEnds
from covercore.formats.rows import Rows
from covercore.formats.text import is_fraction

Pair = tuple[Column, Column]

_ROW_NUMBERS = ("", "#", "index", "no", "no.", "unnamed: 0")
_ENOUGH = 0.2  # of two columns' names, in common
_ARROW = re.compile(r"[-<=>→↔–]+")


class Evidence:
    def __init__(self, table: Rows, columns: Columns, named: Sequence[NamedEnds]) -> None:
        self.table, self.columns, self.named = table, columns, named
        self.share = cache(_share)
        self.plain = [column for column in columns.values() if self._holds_names(column)]
        self.possible = [c for c in self.plain if not labels.is_other_thing(table.label(c.at))]

    def ends(self, are_edges: bool) -> tuple[int, int]:
        """The pair that stands out, or a question. `are_edges` rules out every other shape."""
        if self.named:
            best = self._pair(self.named[0])
            doubt = self._doubt_of_named(best)
        elif len(self.possible) < 2:
            raise self._question("No two columns hold states, so this may be no graph.", None)
        elif len(self.plain) == 2:
            best = self.possible[0], self.possible[1]
            doubt = "" if are_edges else self._doubt_of_only(best)
        else:
            best = self._ranked()[0]
            leads = [column.at for column in best] == [0, 1] and not self.table.labels
            doubt = "" if are_edges and leads else self._doubt_of_best(best)
        if doubt := self._doubt_of_lists(best) or doubt:
            raise self._question(doubt, best)
        return best[0].at, best[1].at

    def _holds_names(self, column: Column) -> bool:
        label = self.table.label(column.at)
        numbering = self.table.used["header"] and label.lower() in _ROW_NUMBERS and column.is_key
        if (numbering and column.is_numeric) or labels.is_weight(label):
            return False
        cells = list(column.code)[:100]
        if any(is_fraction(cell) or cell.startswith("{") for cell in cells):  # as networkx's data
            return False
        return bool(column.names) and not all(map(_ARROW.fullmatch, cells))

    def _doubt_of_named(self, ends: Pair) -> str:
        surety = self.named[0].surety
        for named in self.named[1:]:
            if named.surety <= surety and not _describes(self._pair(named), ends):
                return f"The header names ends in {self._say(ends)}, and in {self._say(named)}."
        # Row numbers overlap with any ids, so they count only against names as vague as id1, id2.
        others = [
            column
            for column in self._others(ends)
            if surety == POSSIBLE or not (column.is_key and column.is_numeric)
        ]
        least = max(self.share(*ends) * (2 if surety == SURE else 1), _ENOUGH)
        rivals = [
            pair
            for pair in combinations([*ends, *others], 2)
            if self.share(*pair) > least and _common(pair) > _common(ends)
        ]
        names = ends[0].names | ends[1].names
        apart = list(combinations([column for column in self.possible if column not in ends], 2))
        if surety != SURE and ends[0].is_numeric:  # they may be years or scores
            late = surety == USUAL and min(map(len, ends[0].names), default=0) > 3
            rivals += [pair for pair in apart if late or 2 * _common(pair) >= _common(ends)]
        if surety == POSSIBLE and len(names) ** 2 < 4 * self.columns.rows:  # or a few groups
            rivals += [pair for pair in apart if len(pair[0].names | pair[1].names) > len(names)]
        for pair in rivals:
            if not _describes(pair, ends):
                return f"The header suggests {self._say(ends)}, but {self._say(pair)} may be ends."
        series = labels.series(self.table.labels, ends[1].at)
        for column in others:
            among = 2 * len(column.names & names) > len(column.names)
            if column.at in series or (among and (column.is_key or not column.is_numeric)):
                return f"The {self._say([column])} may hold more ends."
        return ""

    def _doubt_of_only(self, ends: Pair) -> str:
        """Two columns are edges, unless one only says something about each row of the other."""
        sizes = [len(column.names) for column in ends]
        if not any(c.is_key for c in ends) or min(sizes) == 1 or sum(sizes) > MAX_STATES:
            return ""
        if not self.share(*ends):
            return f"The {self._say(ends)} share no names, so they may only describe states."
        return ""

    def _doubt_of_lists(self, ends: Pair) -> str:
        for cell in ends[1].first_cells() if ends[0].is_key else ():
            items = re.findall(r"[^\s,;|\[\]'\"]+", cell)
            if cell not in ends[0].names and len(ends[0].names.intersection(items)) > 1:
                return f"The {self._say(ends[1:])} holds lists."
        return ""

    def _doubt_of_best(self, ends: Pair) -> str:
        share, others = self.share(*ends), self._others(ends)
        rivals = [pair for pair in combinations([*ends, *others], 2) if pair != ends]
        close = (pair for pair in rivals if 3 * self.share(*pair) > share)
        names = ends[0].names | ends[1].names
        if share < _ENOUGH or len(names) < 3 or not all(_describes(pair, ends) for pair in close):
            return "No two columns stand out as the ends of edges."
        # Numbers overlap by chance, so they need the usual place too.
        worded = sum(not column.is_numeric for column in self.possible) > 1
        if any(c.is_numeric for c in ends) and (list(ends) != self.possible[:2] or worded):
            return f"The {self._say(ends)} share the most names, but numbers can do so by chance."
        loops = any(a == b for a, b in zip(*(c.first_cells() for c in ends), strict=True))
        for column in others:
            alike = column.is_numeric == ends[0].is_numeric
            listed = any(c.is_key for c in (*ends, self.possible[0])) or "" in column.code
            richer = len(column.names) > len(names) and (loops or len(self.possible) > 3)
            if (alike and listed) or richer:
                return f"The {self._say([column])} may hold ends too."
        return ""

    def _others(self, ends: Pair) -> list[Column]:
        """The columns left over that vary, and are no copy of an end."""
        return [
            column
            for column in self.possible
            if (len(column.names) > 1 or "" in column.code)
            and not any(column.packed == end.packed and column.code == end.code for end in ends)
        ]

    def _ranked(self, pairs: Iterable[Pair] | None = None) -> list[Pair]:
        """Those first that share many names, and a large part of their names."""
        pairs = combinations(self.possible, 2) if pairs is None else pairs
        return sorted(pairs, key=lambda pair: -self.share(*pair) * _common(pair))

    def _pair(self, named: NamedEnds) -> Pair:
        return self.columns[named.source], self.columns[named.target]

    def _say(self, columns: Sequence[Column] | NamedEnds) -> str:
        if isinstance(columns, NamedEnds):
            columns = self._pair(columns)
        return self.table.named([column.at for column in columns])

    def _question(self, doubt: str, best: Pair | None) -> UnclearFile:
        sharing = [pair for pair in self._ranked()[:3] if self.share(*pair) >= _ENOUGH]
        likely = self._ranked([*map(self._pair, self.named[:3]), *sharing])
        usual = [column.at for column in self.possible[:2]] if best else [0, 1]
        pairs = {frozenset((a.at, b.at)): (a.at, b.at) for a, b in likely}
        pairs.setdefault(frozenset(usual), (usual[0], usual[1]))
        if self.table.is_spaced and sum(not column.is_numeric for column in self.plain) > 2:
            doubt += " If names hold spaces, put commas between the columns."
        word = self.table.word
        readings: list[Words] = [{"source": word(a), "target": word(b)} for a, b in pairs.values()]
        return UnclearFile(doubt, readings)


def _common(pair: Pair) -> int:
    return len(pair[0].names & pair[1].names)


def _share(first: Column, second: Column) -> float:
    """The Jaccard index of two columns' names."""
    common = _common((first, second))
    return common / max(1, len(first.names) + len(second.names) - common)


def _describes(pair: Pair, ends: Pair) -> bool:
    """Whether a pair of columns only gives each end a label, or a group, that stays with it."""
    states = ends[0].first_cells() + ends[1].first_cells()
    facts = set(zip(states, pair[0].first_cells() + pair[1].first_cells(), strict=True))
    return len(facts) == len(set(states)) < 0.8 * len(states)
