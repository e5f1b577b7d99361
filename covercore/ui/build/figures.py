"""The colours of a board that is being drawn, for the Build page's canvas."""

from dataclasses import replace
from typing import Any

import numpy as np
from plotly.colors import sample_colorscale

from covercore.figures.marks import Shading
from covercore.figures.spectral import eigenvector_shading
from covercore.figures.style import DIVERGING, INK, WALL, packed
from covercore.options.placement import Placement
from covercore.ui.build.boards import size_of
from covercore.worlds.layout import Cells

_PALETTE = sample_colorscale(DIVERGING, 129)


def steady_shading(placed: Placement) -> Shading:
    """The Fiedler vector with the start on its negative side, so that an edit swaps no colours."""
    shading = eigenvector_shading(placed)
    flipped = shading.values[placed.world.start] > 0
    return replace(shading, values=-shading.values) if flipped else shading


def board_picture(board: str, placed: Placement | None) -> dict[str, Any]:
    """Each cell's shade counts from 1 along the palette, and is 0 where the start cannot reach."""
    shades = np.zeros(size_of(board), np.uint8)
    if placed and isinstance(placed.world.layout, Cells):
        fiedler = steady_shading(placed).values
        along = 0.5 + fiedler / (2 * abs(fiedler).max())
        shades[tuple(placed.world.layout.cells.T)] = 1 + np.rint(along * (len(_PALETTE) - 1))
    colours = {"palette": _PALETTE, "wall": WALL, "ink": INK}
    return {"rows": board.split(), "shades": packed(shades.ravel(), "u1"), **colours}
