"""The figures of the paper's experiments."""

from covercore.experiments.paper.claim import Picture, Plot, Series
from covercore.figures.curves import banded, estimate_line
from covercore.figures.maps import world_map
from covercore.figures.spectral import spectral_drawing
from covercore.figures.style import Figure, Look, Trace, axis, figure, look


def paper_figure(shown: Plot | Picture) -> Figure:
    if isinstance(shown, Picture):
        return (world_map if shown.kind == "map" else spectral_drawing)(shown.placed)
    scale = {"rangemode": "nonnegative" if shown.kind == "curves" else "tozero"}
    if shown.log:
        scale = {"type": "log", "dtick": "D2", "tickformat": ",", "minorloglabels": "complete"}
    ticks = {"tickvals": list(shown.series[0].x)} if shown.kind == "points" else {}
    return figure(
        [trace for series in shown.series for trace in _traces(series, shown.kind)],
        xaxis=axis(shown.x_label, **ticks),
        yaxis=axis(shown.y_label, exponentformat="power", **scale),
        showlegend=len(shown.series) > 1,
        hovermode="closest" if shown.kind == "dots" else "x unified",
    )


def _traces(series: Series, kind: str) -> list[Trace]:
    usual = look(series.method)
    style = Look(series.label or usual.label, usual.colour, usual.dash, usual.marker)
    if kind == "points":
        return estimate_line(series.x, series.y, style)
    means = [one.value for one in series.y]
    if kind == "curves":
        return banded(series.x, means, [one.ci95 or 0 for one in series.y], style)
    dots = {
        "type": "scatter",
        "mode": "markers",
        "name": style.label,
        "x": list(series.x),
        "y": means,
        "text": [f"{series.noun} {number}: {one}" for number, one in enumerate(series.y, 1)],
        "marker": {"color": style.colour, "symbol": style.marker, "size": 8, "opacity": 0.7},
        "hovertemplate": "%{text} at %{x:.3~r}<extra></extra>",
    }
    return [dots]
