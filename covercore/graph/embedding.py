"""The spectral drawing: each state at (v₂, v₃), turned to follow the drawing before it."""

import numpy as np

from covercore.base.arrays import Floats
from covercore.graph.spectrum import Spectrum

_UNRELATED = 1e-6


def drawing_axes(low: Spectrum, previous: Floats | None = None) -> Floats:
    """States by two. Two states have no v₃, and lie on a line.

    Adding a pair usually swaps v₂ and v₃. Both signs are chosen together, so that the overlap with
    the previous axes has a positive determinant (no mirror) and trace (the shorter turn).
    """
    if len(low.values) < 3:
        return np.stack([low.vectors[:, 1], np.zeros(2)], axis=1)
    if previous is None:
        return low.vectors[:, 1:3].copy()
    if low.multiplicity > 1:
        # The orthogonal Procrustes problem: the two directions nearest to the previous axes.
        space = low.eigenspace(1)
        left, _, right = np.linalg.svd(space.T @ previous, full_matrices=False)
        return space @ left @ right
    first, space = low.vectors[:, 1], low.eigenspace(2)
    along = first @ previous
    # Of the directions open to v₃, this one makes the determinant largest.
    mixture = space.T @ previous @ [-along[1], along[0]]
    size = np.linalg.norm(mixture)
    related = size > _UNRELATED * np.linalg.norm(previous) ** 2 * (first @ first)
    axes = np.stack([first, space @ mixture / size if related else space[:, 0]], axis=1)
    return -axes if np.vdot(axes, previous) < -_UNRELATED * np.vdot(axes, axes) else axes
