"""Table 1: λ₂ and "expected cover time" with 8 options, on four-room and the 9×9 grid."""

import numpy as np

from covercore import measures
from covercore.base.progress import each
from covercore.base.table import Cell, Table
from covercore.experiments.paper.claim import Finding
from covercore.experiments.paper.verdicts import always, fact, smaller
from covercore.graph.spectrum import lambda2
from covercore.options.discovery import discover
from covercore.options.placement import Placement
from covercore.study.sources import BuiltIn, world_of
from covercore.worlds.world import World

OPTIONS = 8
WORLDS = {"four-room": "Four-room", "grid": "9×9 grid"}
METHODS = {
    "none": "No options",
    "covering": "Covering options",
    "eigen": "Eigenoptions",
    "betweenness": "Betweenness options",
    "random": "Random pairs",
}
# What the paper prints, to compare with: λ₂ and "expected cover time".
PRINTED = {
    ("four-room", "covering"): ("0.065", 672.0),
    ("four-room", "eigen"): ("0.054", 695.9),
    ("four-room", "none"): ("0.023", 1094.8),
    ("grid", "covering"): ("0.24", 258.6),
    ("grid", "eigen"): ("0.19", 261.5),
    ("grid", "none"): ("0.12", 460.5),
}
_TOLERANCE = 0.01
_COLUMNS = (
    *("World", "Method", "λ₂, printed", "λ₂, ours", "Normalized λ₂"),
    *("“Cover time”, printed", "Paper’s column, ours", "Sampled cover time"),
)
_NOTES = (
    "Which Laplacian? The paper defines the normalized one, and its bound on the cover time needs "
    "that one. The λ₂ that it prints belongs to the combinatorial Laplacian, D − A, as does the "
    "heuristic that it builds on. We place options with D − A and list both.",
    "Which cover time? The printed column matches the largest expected time from one state to "
    "another, for a walk that can also stay put wherever an action bumps into a wall. That is a "
    "hitting time: a fair measure of exploration, but seeing every state takes much longer. "
    "The last column samples the cover time itself, from uniformly random starts.",
    "The 9×9 grid repeats eigenvalues, so its eigenoptions depend on a choice of basis. The paper "
    "shows one of several sets, and ours need not be the same one. Another basis can reverse the "
    "small gap in that world's “cover time”.",
)


def built(world: str) -> World:
    return world_of(BuiltIn(name=world, parameters={}))


def placed_on(world: str, method: str) -> Placement:
    return discover(built(world), method, OPTIONS)


def table1(seed: int, walks: int = 10_000) -> Finding:
    placed = {key: placed_on(*key) for key in PRINTED}
    column = {key: measures.paper_cover_time(one) or 0.0 for key, one in placed.items()}
    sampled = each(lambda one: measures.cover_time(one, walks, seed), list(placed.values()))
    cover = dict(zip(placed, sampled, strict=True))
    rounds = np.array([f"{placed[key].lambda2:.2g}" == PRINTED[key][0] for key in PRINTED])
    errors = np.array([abs(column[key] / PRINTED[key][1] - 1) for key in PRINTED])
    checks = [
        always("Our λ₂ rounds to the printed one", rounds, "rows"),
        always(f"Our column is within {_TOLERANCE:.0%} of theirs", errors <= _TOLERANCE, "rows"),
    ]
    asides = []
    for world, title in WORLDS.items():
        ours, rival = (world, "covering"), (world, "eigen")
        high, low = placed[ours].lambda2, placed[rival].lambda2
        checks.append(
            fact(
                f"{title}: covering options beat eigenoptions on both",
                high > low and column[ours] < column[rival],
                f"λ₂ {high:.3g} against {low:.3g}; {column[ours]:.1f} against {column[rival]:.1f}.",
            )
        )
        statement = f"{title}: they also have the shorter sampled cover time"
        asides.append(smaller(statement, cover[ours], cover[rival]))
    rows: list[tuple[Cell, ...]] = []
    for key, one in placed.items():
        spectral = (PRINTED[key][0], one.lambda2, lambda2(one.graph, "normalized"))
        times = (PRINTED[key][1], column[key], cover[key])
        rows.append((WORLDS[key[0]], METHODS[key[1]], *spectral, *times))
    table = Table(_COLUMNS, tuple(rows))
    # On screen, the two "cover time" columns keep the paper's one decimal.
    shown = Table(_COLUMNS, tuple((*r[:5], f"{r[5]:,.1f}", f"{r[6]:,.1f}", r[7]) for r in rows))
    ratios = [cover[key].value / column[key] for key in PRINTED]
    measured = (
        f"{rounds.sum()} of {len(rounds)} values of λ₂ match, and the “cover time” column matches "
        f"to within {errors.max():.1%} when read as a maximum hitting time. Sampled cover times "
        f"are {min(ratios):.1f} to {max(ratios):.1f} times as long."
    )
    return Finding(measured, tuple(checks), tuple(asides), table, summary=shown, notes=_NOTES)
