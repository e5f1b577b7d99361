"""The two states that lie farthest apart in an embedding, such as λ₂'s eigenspace."""

import numpy as np
import scipy.sparse as sp

from covercore.base.arrays import Floats, Ints, inline, kernel
from covercore.base.frozen import read_only
from covercore.graph.graph import Edge, Graph
from covercore.graph.spectrum import TIE

# Pruning fails only when the states lie on one sphere. That takes a symmetric graph, where the
# first state already has a farthest partner, so the search can stop after this many products.
_MOST_WORK = 400_000_000


def farthest_pair(points: Floats, groups: Ints, apart_in: Graph | None = None) -> Edge | None:
    """The farthest two states of one group, not adjacent in `apart_in`. Ties go by state order."""
    # numba compiles anew for each mix of read-only arguments, so every call passes the same mix.
    points = np.array(points.reshape(len(points), -1), order="C")
    radius = np.linalg.norm(points - _centres(points, groups), axis=1)
    if apart_in is None:
        indptr, indices = read_only((np.zeros(len(points) + 1, np.int32), np.zeros(0, np.int32)))
    else:
        indptr, indices = apart_in.adjacency.indptr, apart_in.adjacency.indices
    a, b = _search(points, radius, np.argsort(-radius), groups, indptr, indices)
    return None if a < 0 else (min(a, b), max(a, b))


def _centres(points: Floats, groups: Ints) -> Floats:
    """Each state's group's centre. Any point would do; a central one prunes the most."""
    if points.shape[1] > 1:
        members = sp.csr_array((1 / np.bincount(groups)[groups], (groups, np.arange(len(groups)))))
        return (members @ points)[groups]
    low, high = np.full(groups.max() + 1, np.inf), np.full(groups.max() + 1, -np.inf)
    np.minimum.at(low, groups, points[:, 0])
    np.maximum.at(high, groups, points[:, 0])
    return (low[groups] + high[groups])[:, None] / 2


@inline
def _distance(points: Floats, a: int, b: int) -> float:
    total = 0.0
    for axis in range(points.shape[1]):
        total += (points[a, axis] - points[b, axis]) ** 2
    return np.sqrt(total)


@kernel
def _search(
    points: Floats, radius: Floats, outermost: Ints, groups: Ints, indptr: Ints, indices: Ints
) -> tuple[int, int]:
    """Find the largest distance, then the first pair that ties with it.

    No pair is farther apart than the sum of its radii, which ends both scans early.
    """
    states = len(points)
    barred_for = np.full(states, -1)
    best, work = -1.0, 0
    for rank in range(states):
        a = outermost[rank]
        if 2 * radius[a] <= best * (1 + TIE / 100) or (work > _MOST_WORK and best > 0):
            break
        barred_for[indices[indptr[a] : indptr[a + 1]]] = a
        for b in outermost[rank + 1 :]:
            if radius[a] + radius[b] <= best:
                break
            if barred_for[b] != a and groups[a] == groups[b]:
                best = max(best, _distance(points, a, b))
                work += points.shape[1]
    enough = best - TIE * max(best, radius[outermost[0]])
    for a in range(states if best >= 0 else 0):
        barred_for[indices[indptr[a] : indptr[a + 1]]] = a
        partner = states
        for b in outermost:
            if radius[a] + radius[b] < enough:
                break
            allowed = a < b < partner and barred_for[b] != a and groups[a] == groups[b]
            if allowed and _distance(points, a, b) >= enough:
                partner = b
        if partner < states:
            return a, partner
    return -1, -1
