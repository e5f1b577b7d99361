"""Edge lists: one edge per row, with or without a header."""

import re
from dataclasses import dataclass

import numpy as np

from covercore.base.arrays import Bools, Floats, Ints
from covercore.base.errors import InputError
from covercore.base.text import counted
from covercore.formats import labels
from covercore.formats.answers import Answers, UnclearFile, Words
from covercore.formats.columns import Column, Columns
from covercore.formats.contents import Reading
from covercore.formats.ends import Evidence
from covercore.formats.header import first_row, is_header, naming_row
from covercore.formats.names import states_of
from covercore.formats.network import graph_reading
from covercore.formats.rows import Rows, filled_width, shown
from covercore.formats.text import is_fraction, means_no_edge, weight_of

_MAX_COLUMNS = 60  # that are searched for the ends
_KONECT = re.compile(r"%\s*(sym|asym|bip)\b")


@dataclass(frozen=True)
class Edges:
    names: list[str]
    ends: Ints
    weights: Floats
    directed: bool
    gaps: list[int]  # the rows that lack an end, and were left out


def read_edge_list(table: Rows, answers: Answers) -> Reading:
    found = listed_edges(table, answers)
    return graph_reading(
        "Edge list",
        found.names,
        found.ends,
        found.weights,
        directed=found.directed,
        notes=table.notes,
    )


def listed_edges(table: Rows, answers: Answers, ordered: bool = True) -> Edges:
    konect = _KONECT.match(table.comments)
    two_sided = answers.shape == "bipartite" or bool(konect and konect[1] == "bip")
    if two_sided:
        table.used["shape"] = "bipartite"
    columns = _columns(table, answers)
    if answers.source is not None and answers.target is not None:
        source, target = table.column(answers.source), table.column(answers.target)
    elif konect:
        source, target = 0, 1
    else:
        source, target = _found_ends(table, answers, Evidence(table, columns))
    table.used |= {"source": source + 1, "target": target + 1}
    if source == target:
        raise InputError("source and target must be two different columns.")
    _check_rows(table, columns, max(source, target) + 1)
    sides = [list(columns[source].code), list(columns[target].code)]
    if two_sided:
        table.notes.append("The two columns number different states, named L and R.")
        sides = [[c and mark + c for c in side] for mark, side in zip("LR", sides, strict=True)]
    names, places = states_of(sides[0] + sides[1], ordered)
    ends = np.column_stack(
        [places[columns[source].codes], places[len(sides[0]) :][columns[target].codes]]
    )
    if answers.header is None and not table.used["header"]:
        _check_counts_line(table, ends)
    weights = _weights(table, answers, columns, (source, target), ends)
    whole = ends.min(axis=1) >= 0
    if not whole.any():
        raise InputError(f"Every row lacks one of its ends, in {table.named((source, target))}.")
    if gaps := np.flatnonzero(~whole).tolist():
        table.notes.append(f"Left out {counted(len(gaps), 'row')} with an empty or NA end.")
    pointed = labels.names_ends(table.labels) or bool({"->", "=>", "→"} & set(table.head[-1][1]))
    directed = pointed or re.search(r"^(# Directed|% *asym)", table.comments, re.M) is not None
    return Edges(names, ends[whole], weights[whole], directed, gaps)


def _columns(table: Rows, answers: Answers) -> Columns:
    """Settle the header, and gather the columns that can matter."""
    head, header = table.head, answers.header
    naming = None if header is False else naming_row(head)
    top = first_row(head) if naming is None else naming
    first, later = head[top][1], [cells for _, cells in head[top + 1 :]]
    width = max(filled_width(cells) for _, cells in head[top:])
    if width < 2:
        raise InputError(
            f"Line {head[top][0]} ({shown(first)}) begins no edge list, matrix, map or graph file "
            "that can be read; an edge list has two states on each line."
        )
    given = (answers.source, answers.target, answers.where)
    words = {str(word).strip().casefold() for word in given if word}
    numbered = {at for at in range(max(len(cells) for _, cells in head)) if str(at + 1) in words}
    words -= {str(at + 1) for at in numbered}
    titles = table.labels or first
    named = {at for at, title in enumerate(titles) if title.casefold() in words}
    if header is None and named and not table.labels:
        header = True
    named |= {at for _, *ends in labels.named_ends(titles) for at in ends}
    # R's header lacks a name, so each name may stand for the next column.
    wanted = {0, 1} | numbered | named | {at + 1 for at in named if len(titles) < width}
    searched = set(range(min(width, _MAX_COLUMNS)))
    # A column of nothing but fractions is neither an end nor a flag, but may be the weight.
    measures = {
        at
        for at in searched - wanted
        if not table.is_short and all(row[at:] and is_fraction(row[at]) for row in later)
    }
    columns = Columns(wanted | searched, measures)
    rows = table.rows_from(top + 1)
    if naming is not None:  # files joined end to end repeat their header
        rows = (row for row in rows if row[1] != first)
    columns.add(rows)
    if header is None:
        header = is_header(head[top:], columns.hold)
    table.begin(top, header)
    if not header:
        columns.add(head[top : top + 1])
    elif not any(map(str.isdigit, first)):
        width = len(first)
        if later and {len(cells) for cells in later} == {width + 1} and columns[0].is_key:
            table.labels, width = ["", *first], width + 1  # R gives its row names no label
            if answers.source is None and columns[0].is_numeric and columns[1].is_numeric:
                _, source, target = next(iter(labels.named_ends(first)), (0, 0, 1))
                raise UnclearFile(
                    "The header has one name too few, for the first column or for the last.",
                    [{"source": source + step, "target": target + step} for step in (2, 1)],
                )
    if not columns.rows:
        raise InputError(f"No edge follows the header on line {head[top][0]}.")
    at, cells = columns.widest
    if len(cells) > max(width, 3 - header):
        raise UnclearFile(
            f"Line {at:,} ({shown(cells)}) has {len(cells):,} columns where line {head[top][0]} "
            f"has {len(first):,}; a name may need quotation marks."
        )
    return columns


def _found_ends(table: Rows, answers: Answers, evidence: Evidence) -> tuple[int, int]:
    """With one end given, the other is its partner in the pair that stands out."""
    source, target = evidence.ends(are_edges=answers.shape is not None)
    word = answers.target if answers.source is None else answers.source
    if word is None:
        return source, target
    given = table.column(word)
    if given not in (source, target):
        raise InputError("Give both source and target.")
    other = source + target - given
    return (other, given) if answers.source is None else (given, other)


def _check_rows(table: Rows, columns: Columns, needed: int) -> None:
    if columns.shortest and len(columns.shortest[1]) < needed:
        at, cells = columns.shortest
        raise UnclearFile(
            f"Line {at:,} ({shown(cells)}) has {counted(len(cells), 'column')} where an edge "
            f"needs {needed:,}; the file may be cut off."
        )
    declared = re.search(r"(?:Edges: *|^% *(?=\d+ \d+ \d+$))(\d{1,18})", table.comments, re.M)
    if declared and (count := int(declared[1])) > columns.rows:
        doubt = f"The heading declares {count:,} edges, but {columns.rows:,} follow; "
        if count != 2 * columns.rows:
            raise InputError(doubt + "the file may be cut off. If it is whole, delete that count.")
        table.notes.append(doubt + "it counts both directions, or the file is cut off.")


def _check_counts_line(table: Rows, ends: Ints) -> None:
    """Ask if the first line, which is the last of `ends`, could be `states edges`."""
    at, first = table.head[first_row(table.head)]
    counts_edges = len(ends) > 3 and first[1:2] == [str(len(ends) - 1)]
    if counts_edges and first[0].isdecimal() and float(first[0]) >= len(np.unique(ends[:-1])):
        raise UnclearFile(
            f"Line {at} ({shown(first)}) may be an edge, or the counts of states and edges.",
            [{"header": True}, {"header": False}],
        )


def _weights(
    table: Rows, answers: Answers, columns: Columns, pair: tuple[int, int], ends: Ints
) -> Floats:
    """0 for each row that is no edge. Only a weight, or the column `where`, can say so."""
    others = [column for at, column in columns.items() if at not in pair]
    weights, used = np.ones(columns.rows), set(pair)
    if answers.where is False:
        table.used["where"] = False
    elif answers.where is not None:
        where = table.column(answers.where)
        table.used["where"] = where + 1
        weights[_says_no_edge(columns[where])] = 0
        used.add(where)
    else:
        for column in others:
            if labels.is_weight(table.label(column.at)):
                weights = np.array([weight_of(cell) for cell in column.code])[column.codes]
                used.add(column.at)
                break
            if all(cell[:1] in ("{", "") for cell in column.code):  # networkx's attributes
                found = (re.search(r"'weight': *([^,}]+)", cell) for cell in column.code)
                weights = np.array([weight_of(size and size[1]) for size in found])[column.codes]
        _check_flags(table, others, ends, weights != 0)
    unused = [at for at in range(len(columns.widest[1])) if at not in used]
    if unused:
        table.notes.append(f"Edges join the {table.named(pair)}.")
        table.notes.append(f"Did not use the {table.named(unused)}.")
    return weights


def _check_flags(table: Rows, others: list[Column], ends: Ints, kept: Bools) -> None:
    """Ask where a column may mark some of the rows as no edge."""
    links = kept & (ends[:, 0] != ends[:, 1])
    all_pairs = bool(others) and _are_all_pairs(ends[links])
    readings: list[Words] = []
    for column in others:
        if all_pairs or (labels.is_amount(table.label(column.at)) and kept.all()):
            blank = _says_no_edge(column)[links]
            if blank.any() and not blank.all():
                readings.append({"where": table.word(column.at)})
    if readings:
        reason = "The table lists every pair of states, and a" if all_pairs else "A"
        raise UnclearFile(
            f"{reason} 0 or a gap in column {readings[0]['where']!r} may mean no edge.",
            [*readings[:3], {"where": False}],
        )


def _are_all_pairs(ends: Ints) -> bool:
    sources, targets = (np.count_nonzero(np.bincount(side + 1)) for side in ends.T)
    if min(sources, targets) < 2 or 2 * len(ends) < sources * targets:
        return False
    states, pairs = len(np.unique(ends)), len(np.unique(np.sort(ends), axis=0))
    return pairs in (states * (states - 1) // 2, sources * targets)


def _says_no_edge(column: Column) -> Bools:
    return np.array([means_no_edge(cell) for cell in column.code])[column.codes]
