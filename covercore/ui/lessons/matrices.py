"""A sketch as HTML: the graph, its matrices and its eigenvalues.

Whatever can be pressed has a `data-send`: one state, or the two ends of a possible edge.
"""

from collections.abc import Sequence

import numpy as np

from covercore.base.arrays import Ints
from covercore.base.text import subscript
from covercore.ui.lessons.sketch import Sketch

_RADIUS = 100


def sketch_html(sketch: Sketch, shown: Sequence[str], selected: int | None = None) -> str:
    """`shown` names the parts beside the graph: any of "A", "D", "L" and "spectrum"."""
    parts = {
        "A": _matrix(sketch, "A", "adjacency", sketch.adjacency),
        "D": _matrix(sketch, "D", "degrees", sketch.degree_matrix),
        "L": _matrix(sketch, "L", "= D − A", sketch.laplacian),
        "spectrum": _spectrum(sketch),
    }
    return _graph(sketch, selected) + "".join(parts[name] for name in shown)


def _graph(sketch: Sketch, selected: int | None) -> str:
    angles = np.pi * (2 / 3 + 2 * np.arange(len(sketch.names)) / len(sketch.names))
    xy = (_RADIUS * np.column_stack([np.cos(angles), -np.sin(angles)])).round(1)
    marks = []
    for a, b in sorted(sketch.pairs, key=lambda pair: pair in sketch.edges):
        line = f'd="M{xy[a, 0]},{xy[a, 1]}L{xy[b, 0]},{xy[b, 1]}"'
        kind = "edge" if (a, b) in sketch.edges else "gap"
        marks.append(
            f'<g class="{kind}" data-send="[{a},{b}]"><path class="reach" {line}/>'
            f"<path {line}/></g>"
        )
    for state, (name, (x, y), piece) in enumerate(
        zip(sketch.names, xy, sketch.pieces, strict=True)
    ):
        look = f"piece-{piece} selected" if state == selected else f"piece-{piece}"
        marks.append(
            f'<g class="state {look}" data-send="[{state}]" '
            f'transform="translate({x},{y})"><circle r="17"/><text>{name}</text></g>'
        )
    return (
        '<svg class="graph" viewBox="-125 -112 250 224" role="img" aria-label="The graph">'
        f"{''.join(marks)}</svg>"
    )


def _matrix(sketch: Sketch, letter: str, meaning: str, entries: Ints) -> str:
    def cell(a: int, b: int) -> str:
        text = str(entries[a, b]).replace("-", "−")
        kind = "zero" if not entries[a, b] else "degree" if a == b else "joined"
        if letter == "A" and a != b:
            text = (
                f'<button data-send="[{a},{b}]" aria-pressed="{str(kind != "zero").lower()}" '
                f'aria-label="Edge from {sketch.names[a]} to {sketch.names[b]}">{text}</button>'
            )
        return f'<td class="{kind}">{text}</td>'

    head = "".join(f"<th>{name}</th>" for name in sketch.names)
    rows = "".join(
        f"<tr><th>{name}</th>{''.join(cell(a, b) for b in range(len(entries)))}</tr>"
        for a, name in enumerate(sketch.names)
    )
    caption = f"<caption><b>{letter}</b> {meaning}</caption>"
    return f'<table class="matrix-{letter}">{caption}<tr><td></td>{head}</tr>{rows}</table>'


def _spectrum(sketch: Sketch) -> str:
    """No eigenvalue is larger than the number of states, so that is the scale."""
    bars = "".join(
        f'<div class="{"" if value else "zero"}"><output>{value:.3g}</output>'
        f'<i style="height:{62 * value / len(sketch.names):.1f}%"></i>λ{subscript(number)}</div>'
        for number, value in enumerate(sketch.eigenvalues, 1)
    )
    return f'<div class="spectrum" role="group" aria-label="Eigenvalues of L">{bars}</div>'
