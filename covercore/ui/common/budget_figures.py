"""A figure of each method against the size of its budget."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from covercore.base.estimate import Estimate
from covercore.experiments.comparison import CEILING, MEASURES, OWN, Row, label_of, measure_label
from covercore.figures.curves import estimate_line
from covercore.figures.style import GRID, Figure, Look, Trace, axis, figure, look
from covercore.graph.graph import Laplacian

Points = Sequence[tuple[float, Estimate]]

_CEILING = Look(CEILING, "#9aa1ad", "longdash", "line-ew-open")
_OFF_SCALE = 4  # times the figure without options, where less is better


def look_of(method: str) -> Look:
    return replace(look("mixed"), label=label_of(OWN)) if method == OWN else look(method)


def budget_lines(
    lines: Mapping[str, Points], along: str, title: str, less_is_better: bool = False
) -> Figure:
    """Points far worse than no options go to a strip above the chart, so the rest stay legible."""
    top = _top(lines, less_is_better)
    traces: list[Trace] = []
    strip_rows = 0
    for name, points in lines.items():
        style = look_of(name)
        own = _stretches(points, style, top)
        if off_scale := [(size, found) for size, found in points if found.value > top]:
            own.append(_in_strip(off_scale, style, strip_rows))
            strip_rows += 1
        for repeat in [trace for trace in own if "name" in trace][1:]:
            repeat["showlegend"] = False
        traces += own
    layout = {"xaxis": axis(along, **_ticks(lines)), "yaxis": axis(title, exponentformat="power")}
    drawn = figure(traces, showlegend=True, **layout)
    return _with_strip(drawn, strip_rows) if strip_rows else drawn


def scale_notes(lines: Mapping[str, Points], less_is_better: bool) -> list[str]:
    """What the unusual marks of `budget_lines` mean, for those that it draws."""
    top = _top(lines, less_is_better)
    figures = [found for points in lines.values() for _, found in points]
    notes = []
    if any(found.value > top for found in figures):
        notes.append(
            f"Points in the grey strip are off the scale, at over {_OFF_SCALE} times the figure "
            "without options. Point at one to read it."
        )
    if any(found.mean is None and found.value <= top for found in figures):
        notes.append("An open arrow is a lower bound: the true figure is higher.")
    return notes


def measure_points(
    rows: Mapping[str, Sequence[Row]], name: str, by_edges: bool
) -> dict[str, Points]:
    return {
        method: [
            ((row.edges or 0) if by_edges else row.options, row.figures[name])
            for row in its_rows
            if name in row.figures
        ]
        for method, its_rows in rows.items()
    }


def measure_lines(
    rows: Mapping[str, Sequence[Row]],
    name: str,
    by_edges: bool,
    laplacian: Laplacian = "combinatorial",
) -> Figure:
    """One measure of exploration against the edges added, or against the options."""
    measure, title = MEASURES[name], measure_label(name, laplacian)
    lines = measure_points(rows, name, by_edges)
    in_steps = measure.sign < 0
    if in_steps and measure.by_edges:
        title = f"{title} (steps)"
    drawn = budget_lines(lines, "Edges added" if by_edges else "Options", title, in_steps)
    ceilings = {row.edges or 0: row.ceiling for its in rows.values() for row in its if row.ceiling}
    if by_edges and ceilings:
        points = [(edges, Estimate.exact(ceilings[edges])) for edges in sorted(ceilings)]
        layout = drawn.layout
        # The ceiling soon towers over every method: the chart follows it only so far.
        reach = 1.5 * max(found.value for points in lines.values() for _, found in points)
        layout["yaxis"]["range"] = [0, min(reach, 1.08 * max(ceilings.values()))]
        return figure([*drawn.data, *_line(points, _CEILING, cliponaxis=True)], **layout)
    return drawn


def _ticks(lines: Mapping[str, Points]) -> dict[str, Any]:
    """One at each size, where they are few and whole. A mean over runs need not be whole."""
    sizes = sorted({size for points in lines.values() for size, _ in points})
    few = len(sizes) <= 9 and all(size <= 32 and size == round(size) for size in sizes)
    return {"tickvals": sizes} if few else {}


def _top(lines: Mapping[str, Points], less_is_better: bool) -> float:
    bare = [found.value for points in lines.values() for size, found in points if size == 0]
    return _OFF_SCALE * bare[0] if bare and less_is_better else float("inf")


def _stretches(points: Points, style: Look, top: float) -> list[Trace]:
    """The line breaks at a point that is off the scale, or it would pass for a value there."""
    parts = groupby(points, lambda point: point[1].value <= top)
    return [trace for on_scale, part in parts if on_scale for trace in _line(list(part), style)]


def _line(points: Points, style: Look, **more: Any) -> list[Trace]:
    sizes, figures = zip(*points, strict=True)
    hover = f"{style.label} at %{{x:.3~r}}: %{{text}}<extra></extra>"
    if len(points) == 1 and figures[0].ci95:  # a band needs two points
        more["error_y"] = {"array": [figures[0].ci95], "color": style.colour, "thickness": 1}
    return estimate_line(sizes, figures, style, hovertemplate=hover, **more)


def _in_strip(points: Points, style: Look, strip_row: int) -> Trace:
    level = [(size, Estimate.exact(strip_row)) for size, _ in points]
    _, marks = _line(level, style, yaxis="y2")
    return marks | {"mode": "markers", "text": [str(found) for _, found in points]}


def _with_strip(drawn: Figure, rows: int) -> Figure:
    """The strip has a row for each method, and no scale."""
    floor = 0.96 - 0.03 * rows
    label = {"tickvals": [(rows - 1) / 2], "ticktext": ["off scale"]}
    backing = {"type": "rect", "xref": "paper", "yref": "paper", "layer": "below"}
    corners = {"x0": 0, "x1": 1, "y0": floor, "y1": 1}
    layout = {
        "yaxis": {**drawn.layout["yaxis"], "domain": [0, floor - 0.03]},
        "yaxis2": axis(domain=[floor, 1], range=[-1, rows], showgrid=False, **label),
        "shapes": [{**backing, **corners, "fillcolor": GRID, "line": {"width": 0}}],
    }
    return Figure(drawn.data, drawn.layout | layout)
