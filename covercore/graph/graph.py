"""The state graph: simple, undirected and unweighted, with the edges that options add."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import numpy as np
import scipy.sparse as sp

from covercore.base.arrays import Ints
from covercore.base.cache import cached, digest
from covercore.base.errors import InputError
from covercore.base.frozen import Frozen, read_only
from covercore.worlds.build import simple_adjacency
from covercore.worlds.world import World

Laplacian = Literal["combinatorial", "normalized"]
Edge = tuple[int, int]


def check_laplacian(kind: str) -> None:
    if kind not in get_args(Laplacian):
        raise InputError(f"The Laplacian is combinatorial or normalized, not {kind!r}.")


@dataclass(frozen=True, eq=False)
class Graph(Frozen):
    """A connected graph. `added` is kept apart so that work on the original can be reused."""

    original: sp.csr_array
    original_key: str
    added: tuple[Edge, ...] = ()

    @classmethod
    def from_edges(cls, states: int, edges: Ints) -> "Graph":
        adjacency = simple_adjacency(states, edges)
        return cls(adjacency, digest(adjacency.indptr, adjacency.indices))

    @property
    def key(self) -> tuple[str, tuple[Edge, ...]]:
        return self.original_key, self.added

    @property
    def states(self) -> int:
        return self.original.shape[0]

    @property
    def edges(self) -> int:
        return self.original.nnz // 2 + len(self.added)

    @property
    def base(self) -> "Graph":
        """This graph without its added edges."""
        return Graph(self.original, self.original_key) if self.added else self

    @cached_property
    def adjacency(self) -> sp.csr_array:
        """Boolean, with each state's neighbours in order."""
        if not self.added:
            return self.original
        rows = self.original
        tails, heads = np.array(sorted([*self.added, *(pair[::-1] for pair in self.added)])).T
        places = [
            rows.indptr[tail] + self.base.neighbours(tail).searchsorted(head)
            for tail, head in zip(tails, heads, strict=True)
        ]
        indices = np.insert(rows.indices, places, heads)
        indptr = rows.indptr + np.bincount(tails + 1, minlength=len(rows.indptr)).cumsum()
        table = (np.ones(len(indices), bool), indices, indptr.astype(np.int32))
        return read_only(sp.csr_array(table, shape=rows.shape))

    @property
    def degrees(self) -> Ints:
        return np.diff(self.adjacency.indptr)

    def edge_list(self) -> Ints:
        """Every edge once, as rows of two states."""
        tails = np.repeat(np.arange(self.states, dtype=np.int32), self.degrees)
        heads = self.adjacency.indices
        return np.stack([tails, heads], axis=1)[tails < heads]

    def neighbours(self, state: int) -> Ints:
        rows = self.adjacency
        return rows.indices[rows.indptr[state] : rows.indptr[state + 1]]

    def joins(self, a: int, b: int) -> bool:
        return b in self.base.neighbours(a) or (min(a, b), max(a, b)) in self.added

    def with_edges(self, pairs: Iterable[Edge]) -> "Graph":
        """Add the pairs that are new. Loops and pairs already joined add nothing."""
        ordered = dict.fromkeys((int(min(pair)), int(max(pair))) for pair in pairs)
        new = [(a, b) for a, b in ordered if a != b and not self.joins(a, b)]
        return Graph(self.original, self.original_key, (*self.added, *new))

    def laplacian(self, kind: Laplacian = "combinatorial") -> sp.csr_array:
        """D − A, or I − D^(-1/2)·A·D^(-1/2)."""
        check_laplacian(kind)
        degrees = self.degrees.astype(float)
        matrix = sp.diags_array(degrees, format="csr") - self.adjacency
        if kind == "normalized":
            scale = degrees**-0.5
            matrix.data *= np.repeat(scale, np.diff(matrix.indptr)) * scale[matrix.indices]
        return matrix


@cached
def state_graph(world: World) -> Graph:
    """Join two states when some action leads from either to the other."""
    return Graph.from_edges(
        world.states, np.stack([world.outcome_origin(), world.outcome_state], 1)
    )
