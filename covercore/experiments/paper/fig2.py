"""Fig. 2: where covering options and eigenoptions go."""

from covercore.base.table import Cell, Table
from covercore.experiments.paper.claim import Finding, Picture
from covercore.experiments.paper.table1 import METHODS, WORLDS, placed_on
from covercore.experiments.paper.verdicts import fact

_COMPARED = ("covering", "eigen")
_NOTE = (
    "Each numbered arc is a pair of options, one each way. Shading shows the Fiedler vector once "
    "all four pairs are in place. Ties are broken by state order, so the paper's sets may be "
    "mirror images of these."
)


def fig2(seed: int) -> Finding:
    placed = {(world, method): placed_on(world, method) for world in WORLDS for method in _COMPARED}
    checks, shares = [], []
    for world, title in WORLDS.items():
        ours, rival = (set(placed[world, method].graph.added) for method in _COMPARED)
        shared = f"{len(ours & rival)} of {len(ours)} pairs"
        checks.append(fact(f"{title}: the two sets differ", ours != rival, f"They share {shared}."))
        shares.append(f"{shared} ({title})")
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (WORLDS[world], METHODS[method], number, *one.world.named(pair))
        for (world, method), one in placed.items()
        for number, pair in enumerate(one.graph.added, 1)
    )
    pictures = tuple(
        Picture(f"{WORLDS[world]}: {METHODS[method].lower()}", one, "map")
        for (world, method), one in placed.items()
    )
    table = Table(("World", "Method", "Pair", "From", "To"), rows)
    measured = f"The two methods share {' and '.join(shares)}."
    return Finding(measured, tuple(checks), (), table, pictures, notes=(_NOTE,))
