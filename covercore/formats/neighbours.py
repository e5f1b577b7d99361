"""Neighbour lists: a row for each state, as networkx, Gephi, METIS and SIF write them."""

import re
from collections.abc import Sequence

import numpy as np

from covercore.base.arrays import Ints
from covercore.base.errors import InputError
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
        numeric = not any(map(is_word, later))
        # Past the head a word may still come again, so a long table must show more.
        shows = table.is_short or numeric or len(labels.series(first, len(first) - 1)) > 1
        fresh = all(is_word(cell) and cell not in later for cell in first if cell)
        header = bool(later) and fresh and shows and not _ARROW.search(first[0])
    table.begin(top, header)
    source = 0 if answers.source is None else table.column(answers.source)
    target = source + 1 if answers.target is None else table.column(answers.target)
    table.used |= {"source": source + 1, "target": target + 1}
    width = max(len(cells) for _, cells in table.head)
    series = labels.series(table.labels, target)
    end = series[-1] + 1 if series[1:] else None  # friend1 to friend3, and not the age after them
    if table.labels and end is None and table.label(target + 1):
        listed = any("," in "".join(cells[target : target + 1]) for _, cells in table.head)
        end = target + 1 if listed else None
    if unused := sorted(set(range(width)) - {source, *range(target, end or width)}):
        table.notes.append(f"Did not use the {table.named(unused)}.")
    listing = Listing()
    owners = set()
    for at, cells in table.rows_from(top + header):
        state, near = "".join(cells[source : source + 1]), cells[target:end]
        if not state:
            raise InputError(f"Line {at:,} ({shown(cells)}) names no state.")
        if ":" in state or " -" in state:  # as in `a: b, c`
            state, *rest = _ARROW.split(state, maxsplit=1)
            near = rest + near
        owners.add(state)
        listing.number[state]
        for cell in near:
            listing.add(state, cell)
        check_entries(len(listing.weights))
    parts = _parts(list(listing.number), owners, table.notes)
    names, places = states_of([part for items in parts for part in items])
    # Each listed cell becomes as many edges as it has items.
    counts = np.array(list(map(len, parts)), np.int32)
    starts = np.cumsum(counts) - counts
    tails, heads = np.asarray(listing.ends).reshape(-1, 2).T
    repeats = counts[heads]
    check_entries(int(repeats.sum()))
    within = np.arange(repeats.sum()) - np.repeat(np.cumsum(repeats) - repeats, repeats)
    items = [np.repeat(starts[tails], repeats), np.repeat(starts[heads], repeats) + within]
    ends = places[np.column_stack(items)]
    ends = ends[ends.min(axis=1) >= 0]
    return _reading(table, names, ends)


def read_lists(table: Rows, header: bool | None) -> Reading:
    """Rows of numbers alone. They count from 1 if none is 0 and one is the last row's."""
    if header is None:
        header = has_counts(table)
    table.begin(0, header)
    listing = Listing()
    states = 0
    for at, cells in table.rows_from(header):
        for cell in filter(None, cells):
            if not cell.isdecimal() or len(cell) > 9:
                raise InputError(f"Line {at:,} has {quoted(cell)}, which is no row's number.")
            listing.ends.extend((states, int(cell)))
        check_entries(len(listing.ends) // 2)
        states += 1
    ends = np.array(listing.ends).reshape(-1, 2)
    low = int(ends[:, 1].max(initial=0) == states and ends[:, 1].all())
    ends[:, 1] -= low
    if ends.max(initial=0) >= max(states, 1) or not _fits(table.labels, states):
        raise InputError(
            f"The lists fill {counted(states, 'row')}, which does not fit their numbers; every "
            "state needs a row, with neighbours and no weights."
        )
    table.notes.append(f"Numbered the rows from {low}.")
    return _reading(table, [str(state + low) for state in range(states)], ends)


def are_pointed_lists(table: Rows) -> bool:
    """Whether the lines read like `a: b c` or `a -> b, c`."""
    lines = [" ".join(cells[:200]) for _, cells in table.head]
    if all(re.match(r"[^:]+:( |$)", cells[0]) for _, cells in table.head):
        return True
    return all(" ->" in line for line in lines) and len({len(c) for _, c in table.head}) > 1


def are_mutual_lists(table: Rows) -> bool:
    """Whether each row lists just the rows that list it, as far as the head shows."""
    rows = [cells for _, cells in table.head]
    for low in (0, 1):
        numbers = {str(at) for at in range(low, len(rows) + low)}
        arcs = {(str(at), cell) for at, row in enumerate(rows, low) for cell in row[:200] if cell}
        within = {(a, b) for a, b in arcs if b in numbers and a != b}
        whole = len(within) == len(arcs) or not table.is_short
        if (
            whole
            and len(within) > max(6, len(rows) // 2)
            and all(arc[::-1] in arcs for arc in within)
        ):
            return True
    return False


def has_counts(table: Rows) -> bool:
    """Whether the first row can be METIS's counts of states and edges."""
    first, *rows = (cells for _, cells in table.head)
    if len(first) not in (2, 3) or not all(cell.isdecimal() and len(cell) < 10 for cell in first):
        return False
    if table.is_short:
        return int(first[0]) == len(rows) and 2 * int(first[1]) == sum(map(len, rows))
    return len(rows) <= int(first[0]) <= int(first[1]) + 1 and len(set(map(len, rows))) > 1


def _reading(table: Rows, names: list[str], ends: Ints) -> Reading:
    weights = np.ones(len(ends))
    return graph_reading("Neighbour lists", names, ends, weights, mirrored=True, notes=table.notes)


def _fits(counts: Sequence[str], states: int) -> bool:
    """METIS's third number, if it is not 0, says that weights are mixed in."""
    if not counts or not counts[0].isdecimal():
        return True
    return counts[0] == str(states) and not "".join(counts[2:3]).strip("0")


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
