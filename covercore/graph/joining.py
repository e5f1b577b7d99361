"""What λ₂ would become if one state were joined to each of the others.

The edge a–b adds u·uᵀ to L, with u = e(a) − e(b). The new λ₂ is the root μ, between λ₂ and λ₃,
of the secular equation 1 + Σ (u·v(k))² / (λ(k) − μ) = 0, found by bisection.
"""

from dataclasses import dataclass

import numpy as np

from covercore.base.arrays import Floats
from covercore.base.cache import cached
from covercore.base.progress import checkpoint
from covercore.graph.graph import Graph, Laplacian, check_laplacian
from covercore.graph.inverse import pseudo_inverse
from covercore.graph.spectrum import spectrum

_EXACT_STATES = {"combinatorial": 700, "normalized": 280}
_LOW_MODES = 8


@dataclass(frozen=True)
class Joined:
    lambda2: Floats  # per partner; unchanged for the state itself and its neighbours
    exact: bool


@cached
def lambda2_if_joined(graph: Graph, state: int, laplacian: Laplacian = "combinatorial") -> Joined:
    check_laplacian(laplacian)
    exact = graph.states <= _EXACT_STATES[laplacian]
    free = np.ones(graph.states, bool)
    free[[state, *graph.neighbours(state)]] = False
    values = np.full(graph.states, spectrum(graph, laplacian).lambda2)
    if free.any() and exact and laplacian == "normalized":
        # The edge changes two degrees too, so the secular equation is only an estimate here.
        values[free] = [_normalized(graph, state, other) for other in np.flatnonzero(free).tolist()]
    elif free.any():
        values[free] = _secular_root(graph, state, laplacian, exact)[free]
    return Joined(values, exact)


def _normalized(graph: Graph, a: int, b: int) -> float:
    checkpoint()
    matrix = graph.adjacency.toarray().astype(float)
    matrix[a, b] = matrix[b, a] = 1
    scale = matrix.sum(axis=1) ** -0.5
    return float(1 - np.linalg.eigvalsh(matrix * scale * scale[:, None])[-2])


def _secular_root(graph: Graph, state: int, laplacian: Laplacian, exact: bool) -> Floats:
    if exact:
        values, vectors = np.linalg.eigh(graph.laplacian().toarray())
    else:
        low = spectrum(graph, laplacian, _LOW_MODES)
        values, vectors = low.values, low.vectors
    values, vectors = values[1:], vectors[:, 1:]
    weights = (vectors - vectors[state]) ** 2
    rest = 0.0
    if not exact:
        # Higher modes hardly depend on μ, and act as a fixed resistance. Its part at the far end
        # would cost a solve per state, and is taken to equal the part at this end.
        potential = pseudo_inverse(graph)(np.eye(1, graph.states, state))[0]
        potential -= vectors @ (vectors[state] / values)
        rest = np.maximum(2 * (potential[state] - potential), 0)
    below, above = np.full(graph.states, values[0]), np.full(graph.states, values[1])
    for _ in range(44 if exact else 14):
        middle = (below + above) / 2
        with np.errstate(divide="ignore", invalid="ignore"):
            past_root = 1 + rest + (weights / (values - middle[:, None])).sum(axis=1) > 0
        below, above = np.where(past_root, below, middle), np.where(past_root, middle, above)
    return (below + above) / 2
