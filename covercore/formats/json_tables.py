"""JSON's lists and objects as tables, so that they get the same care as a CSV file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from operator import methodcaller
from typing import Any

from covercore.base.errors import InputError
from covercore.base.progress import checkpoint
from covercore.formats.answers import Answers, UnclearFile
from covercore.formats.contents import Reading
from covercore.formats.labels import named_ends
from covercore.formats.network import name_of
from covercore.formats.rows import Rows
from covercore.formats.table import read_table
from covercore.formats.text import is_fraction, is_number, plain_name

NO_GRAPH = 'This JSON holds no graph: it needs "links" or "edges", each with a source and a target.'
_MAX_KEYS = 60


def list_table(items: list[Any], answers: Answers) -> tuple[Rows, Answers]:
    """A list of rows, or of objects whose keys are the header."""
    kinds = set(map(type, items))
    if kinds == {list}:
        table = _table(items)
        if answers.header is None and not named_ends(table.head[0][1]):
            answers = replace(answers, header=False)
        return table, answers
    if kinds != {dict}:
        raise InputError(NO_GRAPH)
    keys = _keys(items)
    rows = zip(*(map(methodcaller("get", key), items) for key in keys), strict=True)
    return _table(chain([keys], rows), 0), replace(answers, header=True)


def read_object(document: dict[str, Any], answers: Answers) -> Reading:
    """An object of lists or objects. Its keys name either columns or states."""
    values = list(document.values())
    if not values or not all(isinstance(value, list | dict) for value in values):
        raise InputError(NO_GRAPH)
    if _are_records(document):
        return read_table(*list_table([{"key": key} | document[key] for key in document], answers))
    if answers.shape == "neighbours":
        return read_table(_rows(document), replace(answers, header=False))
    if answers.shape == "matrix" and isinstance(values[0], list):
        return read_table(_rows(document, ["", *document]), answers)
    items = [item for value in values[:1000] for item in value]
    items += [item for value in values[:1000] if isinstance(value, dict) for item in value.values()]
    listed = set(map(cell_of, items))
    nested = isinstance(values[0], dict) or any(isinstance(item, list | dict) for item in items)
    even = 1 < len(values) <= _MAX_KEYS and len(set(map(len, values))) == 1
    # Keys that are listed too are states.
    by_column = even and not listed & document.keys()
    if by_column and (named_ends(list(document)) or isinstance(values[0], dict)):
        return read_table(_columns(document), replace(answers, header=True))
    if nested or answers.shape or answers.source is not None:
        table = _columns(document) if even and not nested else _flattened(document)
        return read_table(table, replace(answers, header=True))
    if _are_neighbours(document, listed):
        return read_object(document, replace(answers, shape="neighbours"))
    shapes = ["edges"] * even + ["neighbours"] + ["matrix"] * (len(values[0]) == len(values))
    question = UnclearFile(
        "The keys of this JSON may not be states, nor its lists their neighbours.",
        [{"shape": shape} for shape in shapes],
    )
    table = _columns(document) if even else _rows(document)
    table.begin(0, even)
    question.preview = table.preview()
    raise question


def cell_of(value: Any) -> str:
    if type(value) is int:
        return str(value)
    if type(value) is str:
        return value.strip()
    if isinstance(value, dict):  # D3 puts the node itself in its links
        keys = [key for key in ("id", "key", "name", "label") if value.get(key) is not None]
        value = value[keys[0]] if keys else value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else plain_name(name_of(value))


def _are_neighbours(document: dict[str, Any], listed: set[str]) -> bool:
    """Whether the lists name the keys. Equally many numbers each could be anything, such as
    coordinates, so they must name each other."""
    returning, numeric = len(listed & document.keys()), all(map(is_number, listed))
    if 2 * returning < max(1, len(listed) if numeric else min(len(document), len(listed))):
        return False
    if len(set(map(len, document.values()))) > 1 or not numeric:
        return not any(map(is_fraction, listed - document.keys()))
    arcs = {(key, cell_of(item)) for key, items in document.items() for item in items}
    return all(arc[::-1] in arcs for arc in arcs)


def _are_records(document: dict[str, Any]) -> bool:
    """Whether every value is an object with the same few fields, none of them a key or a number."""
    first = next(iter(document.values()))
    if not isinstance(first, dict) or any(key in document or key.isdigit() for key in first):
        return False
    return all(isinstance(v, dict) and v.keys() == first.keys() for v in document.values())


def _rows(document: dict[str, Any], *header: list[str]) -> Rows:
    return _table(chain(header, ([key, *value] for key, value in document.items())))


def _columns(document: dict[str, Any]) -> Rows:
    """pandas writes each column as a list, or as an object with the row's name for a key."""
    names = next(iter(document.values()))
    columns = [
        [column.get(cell_of(name)) for name in names] if isinstance(column, dict) else column
        for column in document.values()
    ]
    return _table(chain([list(document)], zip(*columns, strict=True)), 0)


def _flattened(document: dict[str, Any]) -> Rows:
    """A row for each thing that a key holds, beginning with that key."""

    def records(value: Any, path: dict[str, Any]) -> Iterator[dict[str, Any]]:
        for item in value:
            if isinstance(item, list):
                item = {f"entry {at}": v for at, v in enumerate(item[:_MAX_KEYS], len(path) + 1)}
            yield path | (item if isinstance(item, dict) else {"entry": item}) | path

    def every_record() -> Iterator[dict[str, Any]]:
        for key, value in document.items():
            if isinstance(value, list):
                yield from records(value, {"key": key})
            for name, item in value.items() if isinstance(value, dict) else ():
                several = isinstance(item, list) and item and isinstance(item[0], list | dict)
                yield from records(item if several else [item], {"key": key, "inner key": name})

    keys = _keys(every_record())
    return _table(chain([keys], (list(map(record.get, keys)) for record in every_record())), 0)


def _keys(records: Iterable[dict[str, Any]]) -> Sequence[str]:
    return list(islice(dict.fromkeys(chain.from_iterable(records)), _MAX_KEYS))


def _table(rows: Iterable[Sequence[Any]], start: int = 1) -> Rows:
    def blocks() -> Iterator[list[list[str]]]:
        source = iter(rows)
        while block := list(islice(source, 128)):
            checkpoint()
            plain = set(map(type, chain.from_iterable(block))) <= {int, str}
            if plain and set(map(len, block)) == {2}:  # the bulk of big files
                yield [[f"{first}", f"{second}"] for first, second in block]
            else:
                spell = str if plain else cell_of
                yield [list(map(spell, row)) or [""] for row in block]

    return Rows(enumerate(chain.from_iterable(blocks()), start), [])
