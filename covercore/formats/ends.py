"""Which two columns hold an edge's ends, and whether the evidence for them is enough."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import combinations

from covercore.base.errors import MAX_STATES
from covercore.formats import labels
from covercore.formats.answers import UnclearFile, Words
from covercore.formats.columns import Column, Columns
from covercore.formats.labels import POSSIBLE, SURE
from covercore.formats.rows import Rows
from covercore.formats.text import is_fraction, is_word

Pair = tuple[Column, Column]

_ENOUGH = 0.2  # of two columns' names, in common
_NO_NAME = re.compile(r"[-<=>→↔–]+|\{.*")  # an arrow, or networkx's attributes


class Evidence:
    def __init__(self, table: Rows, columns: Columns) -> None:
        self.table, self.rows = table, columns.rows
        self.share = cache(_share)
        named = labels.named_ends(table.labels)
        self.named = {(columns[source], columns[target]): how for how, source, target in named}
        indexes = {at for at, label in enumerate(table.labels) if labels.is_index(label)}
        self.data = [c for c in columns.values() if not (c.at in indexes and c.counts_rows)]
        self.plain = [column for column in self.data if self._holds_names(column)]
        self.possible = [c for c in self.plain if not labels.is_other_thing(table.label(c.at))]

    def ends(self, are_edges: bool) -> tuple[int, int]:
        """The pair that stands out, or a question. `are_edges` rules out every other shape."""
        if self.named:
            best = next(iter(self.named))
            doubt = self._doubt_of_named(best)
        elif len(self.possible) < 2:
            raise self._question("No two columns hold states, so this may be no graph.")
        elif self._leaves_no_choice():
            best = self.plain[0], self.plain[1]
            doubt = "" if are_edges else self._doubt_of_only(best)
        else:
            best = self._ranked(self.possible)[0]
            leads = list(best) == self.data[:2] and not self.table.labels
            doubt = "" if are_edges and leads else self._doubt_of_best(best)
        self._check_lists(best[0], best[1:] if self.named else self.data)
        if doubt:
            raise self._question(doubt)
        return best[0].at, best[1].at

    def _holds_names(self, column: Column) -> bool:
        cells = list(column.code)[:100]
        if labels.is_weight(self.table.label(column.at)) or any(map(is_fraction, cells)):
            return False
        return bool(column.names) and not all(map(_NO_NAME.fullmatch, filter(None, cells)))

    def _leaves_no_choice(self) -> bool:
        """Whether two columns come first, and what follows them can only be a weight."""
        ends, rest = self.plain[:2], self.plain[2:]
        if ends != self.possible[:2]:
            return False
        if not any(column.is_numeric for column in ends):
            return len(rest) < 2 and all(column.is_numeric for column in rest)
        steady = all(len(column.code) == 1 for column in rest)
        return steady and (not rest or self.share(*ends) >= _ENOUGH)

    def _doubt_of_only(self, ends: Pair) -> str:
        first, second = ends
        share, numeric = self.share(*ends), first.is_numeric and second.is_numeric
        sizes = len(first.names), len(second.names)
        if sum(sizes) > MAX_STATES:  # too many in any reading, which the reader will say
            return ""
        # Group numbers fall among the ids. A tree's parents would not: its root has no row.
        grouped = share < _ENOUGH or (share <= 0.5 and second.names < first.names)
        unrelated = not share and (first.is_key or second.is_key)
        if min(sizes) > 1 and (unrelated or (numeric and first.is_key and grouped)):
            return f"The {self._say(ends)} share few names, so they may only describe states."
        if numeric and first is not self.data[0]:
            return f"The {self._say(ends)} may be the ends, or any two numbers."
        titles = [self.table.label(column.at) for column in self.data]
        if numeric and share and all(map(is_word, titles[:2])):
            # Users and films both count from 1, so they meet their own numbers by chance.
            loops = any(a == b for a, b in zip(first.head, second.head, strict=True))
            if loops or labels.are_kinds(titles):
                return f"The {self._say(ends)} may number different things."
        return ""

    def _doubt_of_best(self, ends: Pair) -> str:
        share, others = self.share(*ends), self._others(ends)
        rivals = (pair for pair in combinations([*ends, *others], 2) if pair != ends)
        close = any(3 * self.share(*pair) > share for pair in rivals)
        if close or share < _ENOUGH or len(_names(ends)) < 3:
            return "No two columns stand out as the ends of edges."
        if any(column.is_numeric for column in ends):
            return f"The {self._say(ends)} share the most names, but numbers can do so by chance."
        row_per_state = any(column.is_key for column in (*ends, self.possible[0]))
        for column in others:
            listed = not column.is_numeric and (row_per_state or "" in column.code)
            richer = len(column.names) > len(_names(ends)) and len(self.possible) > 3
            if listed or richer:
                return f"The {self._say([column])} may hold ends too."
        return ""

    def _doubt_of_named(self, ends: Pair) -> str:
        surety, names = self.named[ends], _names(ends)
        # Row numbers overlap with any ids.
        others = [c for c in self._others(ends) if surety == POSSIBLE or not c.counts_rows]
        margin = 1 if surety == POSSIBLE or self._are_groups(ends) else 2
        for pair in self._ranked([*ends, *others]):
            closer = self.share(*pair) >= _ENOUGH and _common(pair) > margin * _common(ends)
            as_sure = min(self.named.get(p, POSSIBLE + 1) for p in (pair, pair[::-1])) <= surety
            if closer or (as_sure and set(pair) != set(ends)):
                return f"The header suggests {self._say(ends)}, but {self._say(pair)} may be ends."
        if surety != SURE and self._may_be_attributes(ends, surety == POSSIBLE):
            return f"The {self._say(ends)} may hold times, scores or groups, and no states."
        series = labels.series(self.table.labels, ends[1].at)
        for column in others:
            among = 2 * len(column.names & names) > len(column.names)
            if column.at in series or (among and (column.is_key or not column.is_numeric)):
                return f"The {self._say([column])} may hold more ends."
        return ""

    def _may_be_attributes(self, ends: Pair, vague: bool) -> bool:
        """Years have a start and an end too, and anything can be numbered 1 and 2."""
        if vague and ends[0] not in self.plain:
            return True
        numeric, spare = ends[0].is_numeric, len(self.possible) - 2
        dates = numeric and all(len(name) > 3 for name in _names(ends))
        if dates or (vague and self._are_groups(ends)):
            return spare > 1 or (spare > 0 and self.share(*ends) < _ENOUGH)
        pairs = combinations(self._others(ends), 2)
        return numeric and any(2 * _common(pair) >= max(_common(ends), 5) for pair in pairs)

    def _are_groups(self, ends: Pair) -> bool:
        """Whether there are more rows than pairs of names, as with teams or actions."""
        return len(_names(ends)) ** 2 < 2 * self.rows

    def _check_lists(self, states: Column, columns: Sequence[Column]) -> None:
        """Ask if each state has one row, in which one cell names several others."""
        for column in columns if states.is_key else ():
            for cell in column.spellings[:100]:
                items = states.names.intersection(re.findall(r"[^\s,;|\[\]'\"]+", cell))
                if len(items) > 1 and is_word(cell) and cell not in states.names:
                    lists = {"shape": "neighbours"} | self._words((states, column))
                    raise self._question(f"The {self._say([column])} holds lists.", lists)

    def _others(self, ends: Pair) -> list[Column]:
        """The columns left over, but for those that never vary or only go with an end."""
        return [
            column
            for column in self.possible
            if len(column.code) > 1
            and column not in ends
            and not any(_follows(column, end) for end in ends)
        ]

    def _ranked(self, columns: Sequence[Column]) -> list[Pair]:
        """Those pairs first that share many names, and a large part of their names."""
        return sorted(combinations(columns, 2), key=self._rank)

    def _rank(self, pair: Pair) -> float:
        return -self.share(*pair) * _common(pair)

    def _say(self, columns: Sequence[Column]) -> str:
        return self.table.named([column.at for column in columns])

    def _words(self, pair: Pair) -> Words:
        return {"source": self.table.word(pair[0].at), "target": self.table.word(pair[1].at)}

    def _question(self, doubt: str, *first: Words) -> UnclearFile:
        columns = self.possible if self.possible[1:] else self.plain
        sharing = [pair for pair in self._ranked(columns)[:3] if self.share(*pair) >= _ENOUGH]
        usual = list(combinations((columns if columns[1:] else self.data)[:2], 2))
        likely = sorted([*list(self.named)[:3], *sharing], key=self._rank) + usual
        readings = [*first, *map(self._words, {frozenset(p): p for p in likely}.values())]
        if not self.named and usual and usual[0] in sharing and usual[0][0].is_numeric:
            readings.append({"shape": "bipartite"} | self._words(usual[0]))
        if self.table.is_spaced and sum(not column.is_numeric for column in self.plain) > 2:
            doubt += " If names hold spaces, put commas between the columns."
        return UnclearFile(doubt, readings)


def _names(pair: Pair) -> set[str]:
    return pair[0].names | pair[1].names


def _common(pair: Pair) -> int:
    return len(pair[0].names & pair[1].names)


def _share(first: Column, second: Column) -> float:
    """The Jaccard index of two columns' names."""
    common = _common((first, second))
    return common / max(1, len(first.names) + len(second.names) - common)


def _follows(column: Column, end: Column) -> bool:
    """Whether a column copies an end, or gives it a label or a group that stays with it."""
    states, facts = set(end.head), set(zip(end.head, column.head, strict=True))
    return column.head == end.head or len(facts) == len(states) < 0.8 * len(end.head)
