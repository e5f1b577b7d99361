"""The λ₂ that no choice of so many edges can pass."""

from covercore.graph.spectrum import spectrum
from covercore.options.placement import Placement


def lambda2_ceiling(placed: Placement) -> float | None:
    """λ(k+2) of the original graph, for the k edges that the options add: eigenvalue interlacing.

    Two directions among the lowest k + 2 eigenvectors are level along all k edges, so the edges
    cannot raise them; the normalized Laplacian's larger degrees only lower them. None where the
    graph has fewer eigenvalues, or repeats one too often for the solver to count.
    """
    graph = placed.graph
    rank = len(graph.added) + 2
    if rank > graph.states:
        return None
    low = spectrum(graph.base, placed.laplacian, rank)
    return float(low.values[rank - 1]) if low.complete else None
