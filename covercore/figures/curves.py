"""Lines with 95% bands: learning curves, and any measure against the number of options."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from covercore.base.estimate import Estimate, half_width
from covercore.figures.style import MUTED, Figure, Look, Trace, axis, figure, look, packed
from covercore.graph.graph import Laplacian
from covercore.learning.result import Learning

Curve = Literal["return", "steps", "cumulative"]

_CURVE_TITLES = {
    "return": "Discounted return",
    "steps": "Steps in the episode",
    "cumulative": "Return so far",
}
_MOST_POINTS = 500


def spectral_label(label: str, laplacian: Laplacian) -> str:
    """An eigenvalue's heading. The two Laplacians' differ severalfold, so it says which it is."""
    return f"{label} (normalized)" if laplacian == "normalized" else label


def banded(
    x: ArrayLike, mean: ArrayLike, spread: ArrayLike, style: Look, **settings: Any
) -> list[Trace]:
    """A band and its line. `settings` go to the line; axes and legend group go to both."""
    xs, ys, margin = (
        np.asarray(x),
        np.asarray(mean, float),
        np.nan_to_num(np.asarray(spread, float)),
    )
    shared = {"type": "scatter", "mode": "lines", "legendgroup": style.label}
    shared |= {name: settings[name] for name in ("xaxis", "yaxis") if name in settings}
    band = {
        "x": packed(np.concatenate([xs, xs[::-1]])),
        "y": packed(np.concatenate([ys + margin, (ys - margin)[::-1]])),
        "fill": "toself",
        "fillcolor": style.faint(),
        "line": {"width": 0},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    line = {
        "x": packed(xs),
        "y": packed(ys),
        "name": style.label,
        "line": {"color": style.colour, "dash": style.dash, "width": 2.5},
        "hovertemplate": "%{y:,.3~r}",
    }
    return [shared | band, shared | line | settings]


def estimate_line(
    x: Sequence[float], estimates: Sequence[Estimate], style: Look, **settings: Any
) -> list[Trace]:
    """Estimates joined by a line. A lower bound is an arrow pointing up."""
    symbols = ["arrow-up-open" if one.mean is None else style.marker for one in estimates]
    return banded(
        x,
        [one.value for one in estimates],
        [one.ci95 or 0 for one in estimates],
        style,
        mode="lines+markers",
        marker={"symbol": symbols, "size": 7, "color": style.colour},
        text=[str(one) for one in estimates],
        **{"hovertemplate": "%{text}", "cliponaxis": False, **settings},
    )


def learning_curves(results: Mapping[str, Learning], curve: Curve = "return") -> Figure:
    """One line per method, by its name, with a band for the mean over runs."""
    traces = []
    for method, result in results.items():
        per_run = result.steps if curve == "steps" else result.returns
        per_run = per_run.cumsum(axis=1) if curve == "cumulative" else per_run
        episodes = per_run.shape[1]
        shown = np.unique(np.linspace(0, episodes - 1, min(episodes, _MOST_POINTS)).round())
        samples = per_run[:, shown.astype(int)].astype(float)
        traces += banded(shown + 1, samples.mean(axis=0), half_width(samples), look(method))
    return figure(
        traces,
        xaxis=axis("Episode"),
        yaxis=axis(_CURVE_TITLES[curve], rangemode="nonnegative", exponentformat="power"),
        showlegend=True,
        hovermode="x unified",
    )


def trend(
    options: Sequence[int],
    lambdas: Sequence[float],
    covers: Sequence[Estimate],
    method: str,
    laplacian: Laplacian = "combinatorial",
) -> Figure:
    """λ₂ and cover time against the number of options, as two small charts side by side."""
    style = Look("", look(method).colour)
    exact = [Estimate.exact(value) for value in lambdas]
    hover = {"hovertemplate": "%{x} options: %{text}<extra></extra>"}
    traces = estimate_line(options, exact, style, **hover)
    traces += estimate_line(options, covers, style, xaxis="x2", yaxis="y2", **hover)
    last = max(8, options[-1])
    small = {"tickfont": {"size": 12}, "automargin": False}
    along = {"range": [-0.04 * last, 1.04 * last], "dtick": 2 * -(-last // 8), **small}
    up = {"nticks": 3, "rangemode": "tozero", **small}
    connectivity = spectral_label("λ₂", laplacian)
    titles = [
        {"text": text, "x": x, "y": 1, "xref": "paper", "yref": "paper", "showarrow": False}
        | {"xanchor": "left", "yanchor": "bottom", "font": {"size": 13, "color": MUTED}}
        for text, x in ((f"{connectivity}, by options", 0), ("Cover time, by options", 0.56))
    ]
    return figure(
        traces,
        xaxis=axis(domain=[0, 0.44], **along),
        xaxis2=axis(domain=[0.56, 1], anchor="y2", **along),
        yaxis=axis(tickformat="~g", **up),
        yaxis2=axis(anchor="x2", tickformat="~s", **up),
        annotations=titles,
        margin={"l": 50, "r": 6, "t": 22, "b": 18},
    )
