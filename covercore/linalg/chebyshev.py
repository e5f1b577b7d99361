"""A Chebyshev filter that amplifies the lowest eigenvectors of a matrix too costly to factor."""

import math

import numpy as np
import scipy.sparse as sp

from covercore.base.arrays import Floats, Ints, kernel
from covercore.base.progress import checkpoint
from covercore.linalg.lanczos import top_eigenvectors
from covercore.linalg.operators import Operator

# More gain than this at zero, and rounding in the lowest vector swamps the next ones.
_MOST_GAIN = 1e4
_MOST_DEGREE = 400


def low_pass(matrix: sp.csr_array, null: Floats, count: int) -> Operator:
    """An operator whose top eigenvectors are the `count` lowest of `matrix`, `null` aside.

    The matrix's eigenvalues must lie between 0 and twice its largest diagonal entry.
    """
    # Ritz values only ever overestimate, so the wanted eigenvalues lie below the damped band.
    rough = top_eigenvectors(lambda rows: -(matrix @ rows.T).T, null, count + 1, 4, 12 + count)
    low = -1.02 * rough.values[-1]
    high = max(2 * matrix.diagonal().max(), 1.1 * low)
    centre, radius = (high + low) / 2, (high - low) / 2
    degree = int(np.clip(math.acosh(_MOST_GAIN) / math.acosh(centre / radius), 1, _MOST_DEGREE))
    doubled = (2 / radius) * (centre * sp.eye_array(len(null), format="csr") - matrix)
    table = (doubled.indptr.astype(np.uint32), doubled.indices.astype(np.uint32), doubled.data)

    def apply_to_four(rows: Floats) -> Floats:
        before, current = np.ascontiguousarray(rows.T), np.zeros((len(null), 4))
        _recur(*table, before, current)
        current /= 2
        for _ in range(degree - 1):
            checkpoint()
            _recur(*table, current, before)
            before, current = current, before
        return current.T

    return lambda rows: np.vstack([apply_to_four(part) for part in np.split(rows, len(rows) // 4)])


@kernel
def _recur(indptr: Ints, indices: Ints, entries: Floats, current: Floats, before: Floats) -> None:
    """One term of T(k+1) = 2x·T(k) − T(k−1) on four columns, written over `before`."""
    for i in range(len(current)):
        a, b, c, d = -before[i, 0], -before[i, 1], -before[i, 2], -before[i, 3]
        for at in range(indptr[i], indptr[i + 1]):
            j, entry = indices[at], entries[at]
            a += entry * current[j, 0]
            b += entry * current[j, 1]
            c += entry * current[j, 2]
            d += entry * current[j, 3]
        before[i, 0], before[i, 1], before[i, 2], before[i, 3] = a, b, c, d
