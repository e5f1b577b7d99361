"""Fig. 3: spectral drawings with and without options."""

import numpy as np
from scipy.sparse.csgraph import shortest_path

from covercore.base.table import Cell, Table
from covercore.experiments.paper.claim import Finding, Picture
from covercore.experiments.paper.table1 import METHODS, WORLDS, placed_on
from covercore.experiments.paper.verdicts import fact

_NOTE = (
    "Each state lies at (v₂, v₃) of the graph with its options. We call two states distant when "
    "they are more moves apart than two states are on average. Where an eigenvalue repeats, the "
    "drawing is fixed only up to a choice of axes, so it can differ from the paper's."
)


def fig3(seed: int) -> Finding:
    checks, pictures, said = [], [], []
    rows: list[tuple[Cell, ...]] = []
    for world, title in WORLDS.items():
        moves = shortest_path(placed_on(world, "none").graph.adjacency, unweighted=True)
        usual = moves.sum() / (moves.size - len(moves))
        spans = {}
        for method in ("none", "covering", "eigen"):
            placed, name = placed_on(world, method), f"{title}: {METHODS[method].lower()}"
            pictures.append(Picture(name, placed, "drawing"))
            places = zip(placed.world.names, placed.spectrum.vectors[:, 1:3].tolist(), strict=True)
            rows += [(title, METHODS[method], state, *place) for state, place in places]
            if placed.options:
                spans[method] = np.array([moves[pair] for pair in placed.graph.added])
                span = spans[method].mean()
                evidence = f"{span:.1f} moves apart on average, against {usual:.1f}."
                checks.append(fact(f"{name} join distant states", span > usual, evidence))
        said.append(
            f"{title}: covering options span {spans['covering'].mean():.1f} moves on average and "
            f"eigenoptions {spans['eigen'].mean():.1f}, where two states are {usual:.1f} apart."
        )
    table = Table(("World", "Method", "State", "v₂", "v₃"), tuple(rows))
    return Finding(" ".join(said), tuple(checks), (), table, tuple(pictures), notes=(_NOTE,))
