"""A figure of each method against the size of its budget."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from covercore.base.estimate import Estimate
from covercore.experiments.comparison import MEASURES, OWN, Row, label_of
from covercore.figures.curves import estimate_line
from covercore.figures.style import Figure, Look, Trace, axis, figure, look

Points = Sequence[tuple[int, Estimate]]

_CEILING = Look("Ceiling λ(k+2)", "#9aa1ad", "longdash", "line-ew-open")
_OFF_THE_CHART = 4  # times the figure without options, where less is better


def look_of(method: str) -> Look:
    return replace(look("mixed"), label=label_of(OWN)) if method == OWN else look(method)


def budget_lines(
    lines: Mapping[str, Points], along: str, title: str, less_is_better: bool = False
) -> Figure:
    """A point far worse than no options becomes an arrow at the top, so the rest stay legible."""
    bare = [found.value for points in lines.values() for size, found in points if size == 0]
    top = _OFF_THE_CHART * bare[0] if bare and less_is_better else float("inf")
    traces = [t for name, points in lines.items() for t in _line(points, look_of(name), top)]
    sizes = sorted({size for points in lines.values() for size, _ in points})
    ticks = {"tickvals": sizes} if len(sizes) <= 9 and max(sizes, default=0) <= 32 else {}
    return figure(
        traces,
        xaxis=axis(along, **ticks),
        yaxis=axis(title, exponentformat="power"),
        showlegend=True,
    )


def measure_lines(rows: Mapping[str, Sequence[Row]], name: str, by_edges: bool) -> Figure:
    """One measure of exploration against the edges added, or against the options."""
    measure = MEASURES[name]
    lines = {
        method: [
            ((row.edges or 0) if by_edges else row.options, row.figures[name])
            for row in its_rows
            if name in row.figures
        ]
        for method, its_rows in rows.items()
    }
    in_steps = measure.sign < 0
    title = f"{measure.label} (steps)" if in_steps and measure.by_edges else measure.label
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


def _line(points: Points, style: Look, top: float = float("inf"), **more: bool) -> list[Trace]:
    if not points:
        return []
    shown = [
        one if one.value <= top else Estimate(None, None, lower_bound=top) for _, one in points
    ]
    hover = f"{style.label} at %{{x}}: %{{text}}<extra></extra>"
    sizes = [size for size, _ in points]
    band, line = estimate_line(sizes, shown, style, hovertemplate=hover, **more)
    return [band, line | {"text": [str(one) for _, one in points]}]
