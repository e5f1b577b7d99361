"""Neighbour lists: a row for each state, as networkx, Gephi, METIS and SIF write them."""

import re
from array import array
from collections.abc import Sequence
from itertools import chain

import numpy as np

from covercore.base.arrays import Ints
from covercore.base.errors import InputError, check_size
from covercore.base.text import counted
from covercore.formats import labels
from covercore.formats.answers import Answers
from covercore.formats.contents import Reading
from covercore.formats.names import states_of
from covercore.formats.network import Listing, check_entries, graph_reading
from covercore.formats.rows import Rows, filled_width, shown
from covercore.formats.text import MISSING, is_word, quoted

_ARROW = re.compile(r"\s*(?::|->|--)(?:\s+|$)")
_LIST_ITEM = re.compile(r"[^,;|\[\]{}'\"]+")


def read_neighbours(table: Rows, answers: Answers) -> Reading:
    """The state is in column `source`, and its neighbours run from column `target` on."""
    # Any row with more than one name may be a list, so only a lone cell can be a title.
    lone = [filled_width(cells) == 1 and not _ARROW.search(cells[0]) for _, cells in table.head]
    top = 0 if answers.header is False or all(lone) else lone.index(False)
    first = table.head[top][1]
    header = answers.header
    if header is None:
        later = {cell for _, cells in table.head[top + 1 :] for cell in cells}
        numeric = not any(is_word(cells[0]) for _, cells in table.head[top + 1 :])
        asked = answers.source in first or len(labels.series(first, len(first) - 1)) > 1
        # Past the head a word may still come again, so a long table must show more.
        shows = table.is_short or numeric or asked
        fresh = all(is_word(cell) and cell not in later for cell in first if cell)
        header = bool(later) and fresh and shows and not _ARROW.search(first[0])
    table.begin(top, header)
    source = 0 if answers.source is None else table.column(answers.source)
    target = source + 1 if answers.target is None else table.column(answers.target)
    table.used |= {"source": source + 1, "target": target + 1}
    series = labels.series(table.labels, target)
    end = series[-1] + 1 if series[1:] else None  # friend1 to friend3, and not the age after them
    rows = [cells for _, cells in table.head[top + header :]]
    if table.label(target + 1) and any("," in "".join(row[target : target + 1]) for row in rows):
        end = target + 1  # one cell holds the whole list
    width = max(map(len, rows), default=0)
    if unused := sorted(set(range(width)) - {source, *range(target, end or width)}):
        table.notes.append(f"Did not use the {table.named(unused)}.")
    pointer = _pointer([row[source:] for row in rows])
    listing = Listing()
    owners = set()
    for at, cells in table.rows_from(top + header):
        state, *near = pointer.split("".join(cells[source : source + 1]), maxsplit=1)
        if not state:
            raise InputError(f"Line {at:,} ({shown(cells)}) names no state.")
        owners.add(state)
        listing.number[state]
        for cell in near + cells[target:end]:
            listing.add(state, cell)
        check_entries(len(listing.weights))
    parts = _parts(list(listing.number), owners, table.notes)
    names, places = states_of(list(chain.from_iterable(parts)))
    # Each listed cell becomes as many edges as it has items.
    counts = np.array(list(map(len, parts)), np.int32)
    starts = np.cumsum(counts) - counts
    tails, heads = np.asarray(listing.ends).reshape(-1, 2).T
    repeats = counts[heads]
    check_entries(int(repeats.sum()))
    within = np.arange(repeats.sum()) - np.repeat(np.cumsum(repeats) - repeats, repeats)
    items = [np.repeat(starts[tails], repeats), np.repeat(starts[heads], repeats) + within]
    ends = places[np.column_stack(items)]
    return _reading(table, names, ends[ends.min(axis=1) >= 0])


def read_lists(table: Rows, header: bool | None) -> Reading:
    """Rows of numbers alone. They count from 1 if none is 0 and one is the last row's."""
    rows = []
    entries = 0
    for at, cells in table.rows_from(bool(header)):
        if odd := [cell for cell in cells if cell and (not cell.isdecimal() or len(cell) > 9)]:
            raise InputError(f"Line {at:,} has {quoted(odd[0])}, which is no row's number.")
        rows.append(array("i", map(int, filter(None, cells))))
        check_size(states=len(rows) - 1)
        check_entries(entries := entries + len(cells))
    if header is None:  # METIS begins with the counts of states and edges
        header = [2 * count for count in rows[0][:2]] == [
            2 * len(rows) - 2,
            sum(map(len, rows[1:])),
        ]
        rows = rows[header:]
    table.begin(0, header)
    heads = np.fromiter(chain.from_iterable(rows), np.int32)
    low = int(heads.max(initial=0) == len(rows) and heads.all())
    if heads.max(initial=0) - low >= len(rows) or not _fits(table.head[0][1], rows, header):
        raise InputError(
            f"The lists fill {counted(len(rows), 'row')}, which does not fit their numbers; every "
            "state needs a row, with neighbours and no weights."
        )
    table.notes.append(f"Numbered the rows from {low}.")
    ends = np.column_stack([np.repeat(np.arange(len(rows)), list(map(len, rows))), heads - low])
    return _reading(table, [str(state + low) for state in range(len(rows))], ends)


def are_mutual_lists(table: Rows) -> bool:
    """Whether each row lists just the rows that list it, as far as the head shows."""
    for top, low in ((0, 0), (0, 1), (1, 1)):
        rows = {str(at): cells[:200] for at, (_, cells) in enumerate(table.head[top:], low)}
        arcs = {(state, cell) for state, cells in rows.items() for cell in cells if cell}
        within = {(a, b) for a, b in arcs if b in rows and a != b}
        enough = len(within) > max(6, len(rows) // 2) and (within == arcs or not table.is_short)
        if enough and all(arc[::-1] in arcs for arc in within):
            return True
    return False


def _reading(table: Rows, names: list[str], ends: Ints) -> Reading:
    weights = np.ones(len(ends))
    return graph_reading("Neighbour lists", names, ends, weights, mirrored=True, notes=table.notes)


def _fits(first: list[str], rows: Sequence[Sequence[int]], header: bool) -> bool:
    """METIS's third number, if it is not 0, says that weights are mixed in."""
    if not header or not first[0].isdecimal():
        return True
    return first[0] == str(len(rows)) and not "".join(first[2:3]).strip("0")


def _pointer(rows: list[list[str]]) -> re.Pattern[str]:
    """What parts a state from its list: an arrow, or a mark that only the first cells hold."""
    for mark in ":,;":
        if all(row[1:] == [] or (mark in row[0] and mark not in "".join(row[1:])) for row in rows):
            return re.compile(rf"\s*{mark}\s*") if any(row[1:] for row in rows) else _ARROW
    return _ARROW


def _parts(cells: list[str], states: set[str], notes: list[str]) -> list[list[str]]:
    """The names in each cell. Cells are taken for lists only if that brings out a row's name."""
    others = [cell for cell in cells if cell not in states]
    items = {cell: _items(cell, states) for cell in others}
    if not any(states.intersection(found) for found in items.values()):
        items = {}
    padding = [cell for cell in others if cell.lower() in MISSING or cell == "-1"]
    if any(padding):
        notes.append(f"Read {shown(padding)} as no neighbour.")
    items |= {cell: [] for cell in (*padding, *filter(_ARROW.fullmatch, others))}
    return [items.get(cell, [cell]) for cell in cells]


def _items(cell: str, states: set[str]) -> list[str]:
    items = [item.strip() for item in _LIST_ITEM.findall(cell) if item.strip()]
    if len(items) != 1 or items[0] in states:
        return items
    words = items[0].split()
    return words if states.intersection(words) or all(map(str.isdigit, words)) else items
