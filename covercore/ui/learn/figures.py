"""Maps of learning: a run's visits, values, episodes and knowledge, and the effect of each goal."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from covercore.base.arrays import Floats, Ints
from covercore.figures import marks
from covercore.figures.maps import world_map
from covercore.figures.marks import GAP, Shading
from covercore.figures.positions import positions
from covercore.figures.style import INK, Figure, Trace, figure, look, packed, plain
from covercore.learning.goal_sweep import GoalSweep
from covercore.learning.inspection import Inspection, Snapshot
from covercore.options.placement import Placement
from covercore.ui.common.board import UNSEEN, board
from covercore.ui.learn.results import benefits, effect
from covercore.ui.learn.trials import Trial, greedy_way
from covercore.worlds.world import World

MOST_FRAMES = 20_000
_MOST_ARROWS = 700
_MOST_KNOWN_EDGES = 1_500
# A marker and its relative size, by the options' effect on a goal.
_SIGNS = {
    1: ("triangle-up", 1),
    -1: ("triangle-down", 1),
    0: ("circle", 0.35),
    None: ("x-thin", 0.6),
}


@dataclass(frozen=True)
class _Knowledge(Shading):
    """0 is unknown, 1 was known before and 2 is new."""

    def scale(self, prefix: str) -> dict[str, Any]:
        colours = [[0, "#aab0ba"], [0.5, "#f4f0d5"], [1, "#8fd0b4"]]
        return {"colorscale": colours, f"{prefix}min": 0, f"{prefix}max": 2, "showscale": False}


def visit_map(trial: Trial, run: Inspection) -> Figure:
    """States that share a cell add up."""
    visits = np.log10(1 + _pooled(trial.world, run.visits, np.add))
    shading = Shading(visits, "log₁₀(1 + visits)", signed=False, bar=True)
    return world_map(trial.showing(run.options), shading, goal=_goal(run))


def value_map(trial: Trial, run: Inspection) -> Figure:
    """The largest Q, the greedy way from the start, and on a small world every greedy move."""
    world, xy = trial.world, positions(trial.world)
    values = _pooled(world, run.values, np.maximum)
    shading = Shading(values, "Largest Q", signed=False, bar=bool(values.any()))
    way = greedy_way(trial, run)
    extra = [
        marks.at_states(xy, way, mode="lines", line={"color": colour, "width": width})
        for colour, width in (("#ffffff", 4), (INK, 2))
    ]
    if world.states <= _MOST_ARROWS and len(np.unique(xy, axis=0)) == world.states:
        extra.append(_arrows(xy, run, look(trial.method).colour))
    return world_map(trial.showing(()), shading, goal=_goal(run), extra=extra)


def known_map(trial: Trial, now: Snapshot, before: Snapshot | None) -> Figure:
    """What the agent had seen at one discovery, and its options just after."""
    status = np.zeros(trial.world.states)
    status[now.states] = 2
    status[before.states if before else []] = 1
    shading = _Knowledge(_pooled(trial.world, status, np.maximum), "Known", signed=False)
    drawn = world_map(trial.showing(now.options), shading, goal=())
    edges = []
    if drawn.data[0]["type"] == "heatmap":
        drawn.data[0].update(xgap=0, ygap=0)  # gaps between cells would pass for edges
    if len(now.edges) <= _MOST_KNOWN_EDGES:
        path = np.column_stack([now.edges, np.full(len(now.edges), GAP)]).ravel()
        line = {"color": "rgba(31,37,48,0.55)", "width": 1.2}
        edges.append(marks.at_states(positions(trial.world), path, mode="lines", line=line))
    return _explained_by(drawn, edges)


def shown_goals(world: World, sweep: GoalSweep) -> Ints:
    """Places in the sweep's list of goals: of those that share a cell, only the first."""
    return np.sort(np.unique(_places(world)[sweep.goals], return_index=True)[1])


def goal_map(placed: Placement, sweep: GoalSweep, what: str, goal: tuple[int, ...]) -> Figure:
    """Above 0 the options help. A triangle marks a goal whose 95% interval leaves out 0.

    A cell's shade, its sign, its hover text and a click on it all stand for the same goal.
    """
    world, xy = placed.world, positions(placed.world)
    label = "Steps saved" if what == "wait" else "Return gained"
    shown, every = shown_goals(world, sweep), benefits(sweep, what)
    goals, gains = sweep.goals[shown], [every[at] for at in shown]
    values = np.zeros(world.states)
    values[goals] = [gain.value if gain else 0 for gain in gains]
    shading = Shading(values, label, bar=True)
    symbols, scales = zip(*(_SIGNS[effect(gain)] for gain in gains), strict=True)
    size = float(np.clip(0.9 * marks.dot_size(len(goals)), 4, 11))
    marker = {
        "symbol": list(symbols),
        "size": [size * scale for scale in scales],
        "color": packed(values[goals]),
        "line": {"color": INK, "width": 1 if len(goals) <= _MOST_ARROWS else 0.25},
        "opacity": 1,
        **shading.scale("c"),
        "showscale": False,
    }
    signs = marks.at_states(xy, goals, mode="markers", marker=marker)
    texts = [
        f"{plain(name)}<br>{label}: {gain or 'unknown'}"
        for name, gain in zip(world.named(goals.tolist()), gains, strict=True)
    ]
    # Plotly's hover favours large markers, and a click does not. These are all of one size.
    unseen = {"marker": {"size": 1, "opacity": 0}, "text": texts, "hoverinfo": "text"}
    hover = marks.at_states(xy, goals, mode="markers", **unseen)
    drawn = _explained_by(world_map(placed, shading, goal=goal), [signs, hover])
    meta = marks.whereabouts(world, xy, goals, routes=drawn.layout["meta"]["routes"])
    return Figure(drawn.data, drawn.layout | {"meta": meta})


def episode_lane(trial: Trial, run: Inspection) -> dict[str, Any]:
    """What `episodes.js` plays. A long episode keeps evenly spaced steps."""
    drawn, path = board(trial.showing(run.options)), run.path
    steps = np.linspace(0, len(path) - 1, min(len(path), MOST_FRAMES)).round().astype(int)
    first_visits = np.full(trial.world.states, UNSEEN)
    states, firsts = np.unique(path, return_index=True)
    first_visits[states] = firsts
    counts = {
        "steps": steps,
        "seen": np.searchsorted(np.sort(firsts), steps, "right"),
        "option": np.append(-1, run.path_option)[steps],
        "jumps": np.zeros(len(steps)),  # options are walked here, move by move
        "first_visits": first_visits[drawn.shown],
    }
    return {
        "title": look(trial.method).label,
        "picture": drawn.picture,
        "states": trial.world.states,
        "trail": packed(drawn.xy[path[steps]].ravel()),
        "goals": drawn.xy[list(_goal(run)[:60])].tolist(),
        "reached": int(path[-1]) in _goal(run),
        **{name: packed(values, "i4") for name, values in counts.items()},
    }


def _goal(run: Inspection) -> list[int]:
    return run.learning.goals[0].tolist()


def _places(world: World) -> Ints:
    """A number for each state, the same for those that are drawn in one place."""
    xy = positions(world)
    return np.unique(xy[:, 0] + 1j * xy[:, 1], return_inverse=True)[1]


def _pooled(world: World, values: Floats | Ints, combine: np.ufunc) -> Floats:
    """For each state, the values of all states drawn in its place, combined. None is negative."""
    place = _places(world)
    pooled = np.zeros(world.states)
    combine.at(pooled, place, values)
    return pooled[place]


def _arrows(xy: Floats, run: Inspection, option_colour: str) -> Trace:
    states = np.flatnonzero((run.greedy_next >= 0) & (run.greedy_next != np.arange(len(xy))))
    across, down = (xy[run.greedy_next[states]].astype(float) - xy[states]).T
    marker = {
        "symbol": "arrow",
        "size": float(np.clip(115 / max(np.ptp(xy, axis=0).max(), len(xy) ** 0.5), 5, 12)),
        "angle": np.degrees(np.arctan2(across, -down)).tolist(),
        "color": np.where(run.greedy_option[states] >= 0, option_colour, INK).tolist(),
        "line": {"color": "#ffffff", "width": 0.8},
        "opacity": 1,
    }
    return marks.at_states(xy, states, mode="markers", marker=marker)


def _explained_by(drawn: Figure, traces: list[Trace]) -> Figure:
    """Lay traces right over the shaded states, and silence the shade: it is no figure to quote."""
    shaded = next(at for at, trace in enumerate(drawn.data) if "hovertemplate" in trace)
    *below, states = drawn.data[: shaded + 1]
    silent = {**states, "hovertemplate": "", "hoverinfo": "skip"}
    return figure([*below, silent, *traces, *drawn.data[shaded + 1 :]], **drawn.layout)
