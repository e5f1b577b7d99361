"""From listed edges to the paper's graph: simple, undirected and unweighted."""

import unicodedata
from array import array
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from covercore.base.errors import MAX_EDGES, MAX_STATES, InputError, check_size
from covercore.base.text import counted
from covercore.formats.contents import Reading
from covercore.formats.text import quoted

# A symmetric matrix holds each edge twice, and may have a diagonal.
MAX_ENTRIES = 2 * MAX_EDGES + MAX_STATES


class Numbering(dict[Any, int]):
    """Numbers each new key as it is looked up, and stops at the limit on states."""

    def __missing__(self, key: Hashable) -> int:
        if len(self) == MAX_STATES:
            raise InputError(f"This world has more than the limit of {MAX_STATES:,} states.")
        self[key] = len(self)
        return len(self) - 1


class Listing:
    """Edges as a reader meets them, packed tightly."""

    def __init__(self) -> None:
        self.number = Numbering()
        self.ends = array("i")
        self.weights = array("d")

    def add(self, source: Hashable, target: Hashable, weight: float = 1.0) -> None:
        self.ends.append(self.number[source])
        self.ends.append(self.number[target])
        self.weights.append(weight)

    def reading(self, format: str, labels: Mapping[Any, str], **details: Any) -> Reading:
        """The graph, with its states named by their labels if those tell them apart."""
        names = [labels.get(key) or name_of(key) for key in self.number]
        if len(set(names)) < len(names) and labels:
            names = [name_of(key) for key in self.number]
            note = "Some labels repeat, so states are named by their ids."
            details["notes"] = [*details.get("notes", ()), note]
        return graph_reading(format, names, self.ends, self.weights, **details)


def name_of(key: object) -> str:
    """A node's id as a name. Pairs read like map cells."""
    return ",".join(map(str, key)) if isinstance(key, tuple | list) else str(key)


def unused_attributes(names: Iterable[object]) -> list[str]:
    """A note that names them, if there are any."""
    distinct = list(dict.fromkeys(names))
    if not distinct:
        return []
    more = f" and {len(distinct) - 40:,} more" if distinct[40:] else ""
    return [f"Did not use the attributes {', '.join(map(quoted, distinct[:40]))}{more}."]


def check_entries(entries: int) -> None:
    """Stop before gathering more entries than a graph within the limit can have."""
    if entries > MAX_ENTRIES:
        raise InputError(f"This world has more than the limit of {MAX_EDGES:,} edges.")


def graph_reading(
    format: str,
    names: Sequence[str],
    ends: ArrayLike,
    weights: ArrayLike,
    *,
    directed: bool = False,
    mirrored: bool = False,
    notes: Iterable[str] = (),
    start: int | None = None,
    goal: Iterable[int] = (),
) -> Reading:
    """`mirrored` is for matrices, where an edge is expected once in each direction."""
    check_size(states=len(names))
    sizes = np.asarray(weights)
    listed = np.asarray(ends, np.int32).reshape(-1, 2)[sizes != 0]
    links = listed[listed[:, 0] != listed[:, 1]]
    arcs = sp.csr_array((np.ones(len(links), bool), links.T), shape=(len(names),) * 2)
    pairs = np.column_stack(sp.triu(arcs + arcs.T).coords)
    check_size(edges=len(pairs))
    if not len(pairs):
        raise InputError(f"{format}: found no edge between two different states.")
    both_ways = arcs.nnz - len(pairs)
    one_way = len(pairs) - both_ways if directed or mirrored else 0
    changes = (
        (len(sizes) - len(listed), "edge", "Left out {} of weight 0."),
        (len(listed) - len(links), "self-loop", "Left out {}."),
        (len(links) - arcs.nnz, "repeated edge", "Merged {}."),
        (0 if mirrored else both_ways, "edge", "Merged the two directions of {}."),
        (one_way, "one-way edge", "Ignored the direction of {}."),
    )
    remarks = [*notes, *(text.format(counted(n, noun)) for n, noun, text in changes if n)]
    if np.any((sizes != 0) & (sizes != 1)):
        remarks.append("Ignored the weights: every edge counts the same.")
    remarks += _lookalikes(names)
    return Reading(format, pairs, _distinct(names), None, start, tuple(goal), tuple(remarks))


def _lookalikes(names: Sequence[str]) -> list[str]:
    """A warning about names that are probably one state typed in two ways."""
    seen: dict[str, str] = {}
    for name in names:
        first = seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip(". "), name)
        if first != name:
            return [
                f"Kept apart names that look alike, such as {quoted(first)} and {quoted(name)}."
            ]
    return []


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    """Names that can be printed and told apart, as the ids 1 and "1" cannot."""
    taken: dict[str, None] = {}
    for position, name in enumerate(names):
        name = name.encode(errors="replace").decode()
        while name in taken:
            name = f"{name} ({position})"
        taken[name] = None
    return tuple(taken)
