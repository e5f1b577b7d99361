"""Whether a graph's Laplacian can be factored sparsely, and where its factor has entries."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import SuperLU, spilu, splu

from covercore.base.arrays import Ints, kernel
from covercore.base.cache import cached
from covercore.graph.graph import Graph

_ALWAYS_FLAT_STATES = 2_500
_WIDEST_FLAT_FRONT = 1_300
_MOST_HUBS = 50
_TRIAL_EDGES = 25_000
_MOST_TRIAL_PRODUCTS = 3e8
_ORDERING = {
    "permc_spec": "MMD_AT_PLUS_A",
    "diag_pivot_thresh": 0,
    "options": {"SymmetricMode": True},
}


def sparse_lu(matrix: sp.sparray) -> SuperLU:
    """Factor a diagonally dominant matrix whose pattern is nearly symmetric, with little fill."""
    return splu(matrix.tocsc(), **_ORDERING)


@cached
def factors_sparsely(graph: Graph) -> bool:
    """Whether a factor would stay sparse. Narrow breadth-first fronts show that it would."""
    if graph.states <= _ALWAYS_FLAT_STATES:
        return True
    degrees = graph.degrees
    hubs = np.argsort(-degrees)[:_MOST_HUBS]
    hubs = hubs[degrees[hubs] > 20 * degrees.mean()]
    if _widest_front(graph.adjacency.indptr, graph.adjacency.indices, hubs) <= _WIDEST_FLAT_FRONT:
        return True
    if graph.edges > _TRIAL_EDGES:
        return False
    # Social networks have wide fronts but often little fill. A factor that drops every entry is
    # the cheap way to get the ordering.
    matrix = (graph.laplacian() + sp.eye_array(graph.states)).tocsc()
    position = spilu(matrix, drop_tol=1, fill_factor=1, **_ORDERING).perm_c
    starts, _ = factor_pattern(position, *graph.edge_list().T)
    return bool((np.diff(starts) ** 2).sum() <= _MOST_TRIAL_PRODUCTS)


def factor_pattern(position: Ints, rows: Ints, columns: Ints) -> tuple[Ints, Ints]:
    """The factor's compressed columns, for a matrix with these entries, reordered by `position`."""
    tails, heads = position[rows], position[columns]
    below = (np.maximum(tails, heads), np.minimum(tails, heads))
    pattern = sp.csr_array((np.ones(len(tails), bool), below), shape=(len(position),) * 2)
    return _fill(pattern.indptr, pattern.indices)


@kernel
def _fill(indptr: Ints, indices: Ints) -> tuple[Ints, Ints]:
    """For each column of the factor, the sorted rows below the diagonal that can be nonzero."""
    size = len(indptr) - 1
    parent = np.full(size, -1)
    starts, fill = np.zeros(size + 1, np.int64), np.empty(0, np.uint32)
    for counting in (True, False):
        last_row, free = np.arange(size), starts.copy()
        for row in range(size):
            for at in range(indptr[row], indptr[row + 1]):
                column = np.int64(indices[at])
                while last_row[column] != row:
                    last_row[column] = row
                    if counting:
                        starts[column + 1] += 1
                    else:
                        fill[free[column]] = row
                        free[column] += 1
                    if parent[column] < 0:
                        parent[column] = row
                    column = parent[column]
        if counting:
            starts = starts.cumsum()
            fill = np.empty(starts[-1], np.uint32)
    return starts, fill


@kernel
def _widest_front(indptr: Ints, indices: Ints, hubs: Ints) -> int:
    """Hubs and hanging trees widen a front but add almost no fill, so they are removed first."""
    states = len(indptr) - 1
    degree = indptr[1:] - indptr[:-1]
    gone = np.zeros(states, np.bool_)
    gone[hubs] = True
    gone[degree == 1] = True
    queue = np.empty(states, np.int64)
    head, tail = 0, int(gone.sum())
    queue[:tail] = np.flatnonzero(gone)
    while head < tail:
        for other in indices[indptr[queue[head]] : indptr[queue[head] + 1]]:
            degree[other] -= 1
            if degree[other] <= 1 and not gone[other]:
                gone[other], queue[tail] = True, other
                tail += 1
        head += 1
    widest = 0
    for root in range(states):
        if not gone[root]:
            gone[root], queue[tail] = True, root
            tail += 1
        while head < tail:
            widest = max(widest, tail - head)
            for other in indices[indptr[queue[head]] : indptr[queue[head] + 1]]:
                if not gone[other]:
                    gone[other], queue[tail] = True, other
                    tail += 1
            head += 1
    return widest
