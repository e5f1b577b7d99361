"""A race as pictures: its lanes for the canvas, its coverage curves and its two distributions."""

from dataclasses import replace
from typing import Any

import numpy as np

from covercore.figures.style import Figure, Look, Trace, axis, figure, look, packed
from covercore.ui.common.board import board
from covercore.ui.race.model import Lane

_BINS = 36
_CURVE_POINTS = 600


def lane_pictures(lanes: list[Lane]) -> list[dict[str, Any]]:
    """What `lanes.js` plays."""
    pictures = []
    for lane, style in zip(lanes, _looks(lanes), strict=True):
        drawn, walk = board(lane.placed), lane.walk
        kept = {name: getattr(walk, name) for name in ("steps", "seen", "jumps", "last_jump")}
        pictures.append(
            {
                "title": style.label,
                "picture": {**drawn.picture, "colour": style.colour},
                "states": lane.placed.world.states,
                "first_visits": packed(walk.first_visits[drawn.shown], "i4"),
                "trail": packed(drawn.xy[walk.states].ravel()),
                **{name: packed(values, "i4") for name, values in kept.items()},
            }
        )
    return pictures


def coverage_curves(lanes: list[Lane]) -> Figure:
    """The states seen against the steps taken."""
    traces = []
    for lane, style in zip(lanes, _looks(lanes), strict=True):
        walk = lane.walk
        kept = np.unique(np.searchsorted(walk.steps, np.linspace(0, walk.length, _CURVE_POINTS)))
        line = {"color": style.colour, "dash": style.dash, "width": 3, "shape": "hv"}
        trace = {"type": "scatter", "mode": "lines", "name": style.label, "line": line}
        points = {"x": packed(walk.steps[kept], "i4"), "y": packed(walk.seen[kept], "i4")}
        traces.append({**trace, **points, "hoverinfo": "skip"})
    return figure(
        traces,
        xaxis=axis("Steps", range=[0, max(lane.walk.length for lane in lanes)]),
        yaxis=axis("States seen", range=[0, 1.04 * lanes[0].placed.world.states]),
        showlegend=True,
    )


def cover_distributions(lanes: list[Lane]) -> Figure:
    """A histogram of each lane's cover times, with this race marked. Cut-off walks have no bar."""
    lengths = [lane.walk.length for lane in lanes]
    top = max(*lengths, *(np.quantile(lane.covers, 0.995) for lane in lanes if len(lane.covers)))
    bins = min(_BINS, max(lanes[0].cover_time.samples // 4, 8))
    edges = np.arange(bins + 1) * (top // bins + 1) - 0.5
    traces: list[Trace] = []
    shapes, notes, peak = [], [], 0.01
    for number, lane in enumerate(lanes):
        style, length = _looks(lanes)[number], lane.walk.length
        shares = np.histogram(lane.covers, edges)[0] / lane.cover_time.samples
        peak = max(peak, shares.max())
        traces.append(
            {
                "type": "scatter",
                "mode": "lines",
                "x": packed(edges.repeat(2)),
                "y": packed([0, *shares.repeat(2), 0]),
                "fill": "tozeroy",
                "fillcolor": style.faint(0.28),
                "line": {"color": style.colour, "dash": style.dash, "width": 2},
                "name": style.label,
                "hoverinfo": "skip",
            }
        )
        place = {"yref": "paper", "x": length, "y": 0.87 + 0.13 * number}
        span = {"x0": length, "x1": length, "y0": 0, "y1": place["y"], "yref": "paper"}
        shapes.append({"type": "line", **span, "line": {"color": style.colour, "width": 3}})
        is_leftmost = (length, number) == min(zip(lengths, range(2), strict=True))
        leftwards = length > (0.3 if is_leftmost else 0.7) * edges[-1]
        notes.append(
            {
                **place,
                "text": f"this race: {'' if lane.walk.finished else '> '}{length:,}",
                "xanchor": "right" if leftwards else "left",
                "yanchor": "top",
                "showarrow": False,
                "font": {"color": style.colour, "weight": 600},
            }
        )
    walks = " and ".join(dict.fromkeys(f"{lane.cover_time.samples:,}" for lane in lanes))
    return figure(
        traces,
        xaxis=axis(f"Cover time in steps ({walks} walks)", range=[0, 1.01 * edges[-1]]),
        yaxis=axis("Share of walks", tickformat=".0%", range=[0, 1.4 * peak]),
        shapes=shapes,
        annotations=notes,
    )


def _looks(lanes: list[Lane]) -> list[Look]:
    """Dotted and then solid, whatever the method."""
    plain, placed = look("none"), lanes[1].placed
    if not placed.options:
        return [replace(plain, label="First walker"), Look("Second walker", look("hand").colour)]
    style = look(placed.method)
    return [plain, Look(f"{style.label} ({len(placed.options)})", style.colour)]
