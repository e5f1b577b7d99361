"""Lesson 4: eigenvectors as coordinates."""

import numpy as np

from covercore.base.arrays import Floats, Ints
from covercore.base.estimate import significant
from covercore.figures.spectral import eigenvector_shading, spectral_drawing
from covercore.graph.embedding import drawing_axes
from covercore.options.placement import Placement
from covercore.ui.common.headline import Headline
from covercore.ui.lessons.maps import plain_map
from covercore.ui.lessons.parts import (
    PAIRS,
    Hand,
    Lesson,
    Question,
    Scene,
    Step,
    built,
    covering,
    example,
)
from covercore.ui.lessons.samples import edge_kinds, edge_lengths, stretch
from covercore.ui.lessons.wireframe import map_points, morph, ring_points, still

_HALL = r"""
    Among centred drawings whose axes $x$ and $y$ are orthogonal unit vectors, the edges' squared
    lengths are least at $x = v_2$, $y = v_3$:

    $$\sum_{i \sim j} (x_i - x_j)^2 + (y_i - y_j)^2 \;\ge\; \lambda_2 + \lambda_3$$"""


def _axes(placed: Placement) -> Floats:
    """(v₂, v₃), with the signs that do not mirror the map."""
    return drawing_axes(placed.spectrum, map_points(placed.world))


def line(hand: Hand) -> Scene:
    placed = built(hand.choice("World", {"Four-room": "four-room", "Barbell": "barbell"}))
    fiedler = _axes(placed)[:, :1]
    left, right = placed.world.named([int(fiedler.argmin()), int(fiedler.argmax())])
    return Scene(
        """The Fiedler vector gives each state one number. Use that number as a position, and the
        whole map collapses onto a line.

        Neighbours stay close, because v₂ is the smoothest way to spread the states out. At the
        two ends lie states that are hard to get between.

        *Drag the slider to go back and forth.*""",
        {"From the map to v₂": morph(placed.graph, map_points(placed.world), fiedler, "Map")},
        [Headline("State at the left end", left), Headline("State at the right end", right)],
        r"""$$v_2 = \arg\min \sum_{i \sim j} (x_i - x_j)^2 \quad \text{over} \quad
        \sum_i x_i = 0, \;\; \sum_i x_i^2 = 1$$""",
    )


def _mean_lengths(rooms: Placement) -> tuple[dict[str, Ints], list[float]]:
    kinds = edge_kinds(rooms.graph)
    return kinds, [edge_lengths(edges, _axes(rooms)).mean() for edges in kinds.values()]


def longest_edges() -> Question:
    kinds, lengths = _mean_lengths(built("four-room"))
    return Question("Which edges will be drawn longest?", list(kinds), int(np.argmax(lengths)))


def plane(hand: Hand) -> Scene:
    rooms = built("four-room")
    start, axes = map_points(rooms.world), _axes(rooms)
    if not hand.revealed:
        return Scene(
            """On a line, two of the rooms land on top of each other. So add a second axis, and
            put each state at **(v₂, v₃)**. This is the spectral drawing.

            On the map, every edge has the same length.""",
            {"The map": still(rooms.graph, start, axes[:, 0])},
            [Headline("Longest edges, against the others", "?")],
        )
    kinds, lengths = _mean_lengths(rooms)
    longest = kinds.pop(list(kinds)[int(np.argmax(lengths))])
    ratio = max(lengths) / edge_lengths(np.vstack(list(kinds.values())), axes).mean()
    return Scene(
        f"""Each room shrinks to a knot, and the edges at the doors are drawn **{ratio:.0f} times**
        as long as the rest.

        Think of the edges as springs. Inside a room, many share the load. At a door, one bears it
        all. This is the world as a random walker feels it.""",
        {"From the map to (v₂, v₃)": morph(rooms.graph, start, axes, "Map", longest)},
        [Headline("Longest edges, against the others", f"×{ratio:.1f}")],
        _HALL,
    )


def hanoi(hand: Hand) -> Scene:
    discs = hand.choice("Discs", {f"{count} discs": count for count in range(2, 6)}, "4 discs")
    puzzle = built("hanoi", discs=discs)
    start, axes = ring_points(puzzle.world.states), _axes(puzzle)
    return Scene(
        f"""The Towers of Hanoi has no map: only {puzzle.world.states} ways to stack {discs} discs,
        and the legal moves between them. In no special order, they make a tangle.

        The eigenvectors know nothing of pegs, yet they find **triangles within triangles**. Each
        large one is a peg for the largest disc, and each bridge is a move of that disc.

        *Change the number of discs.*""",
        {"From a tangle to (v₂, v₃)": morph(puzzle.graph, start, axes, "Tangle")},
        [
            Headline("Squared edge lengths: tangle", significant(stretch(puzzle.graph, start))),
            Headline("Spectral drawing: λ₂ + λ₃", significant(stretch(puzzle.graph, axes))),
        ],
        _HALL,
    )


def space(hand: Hand) -> Scene:
    worlds = {
        "Four-room": built("four-room"),
        "Hanoi": built("hanoi"),
        "Grid": built("grid"),
        "Cube": built("hypercube", dimensions=3),
    }
    placed = hand.choice("World", worlds)
    axes = np.column_stack([_axes(placed), placed.spectrum.vectors[:, 3]])
    if placed.spectrum.multiplicity > 2:
        axes = placed.spectrum.vectors[:, 1:4]
    return Scene(
        """Nothing stops at two axes. With **v₄** as height, opposite rooms rise and sink together,
        and the four of them take the corners of a tetrahedron.

        Each further eigenvector adds finer detail. Where an eigenvalue repeats, as the cube's
        does, no direction is special, and the drawing keeps the graph's symmetry.

        *Drag to turn it.*""",
        {"In three dimensions": morph(placed.graph, map_points(placed.world), axes, "Map")},
        [
            Headline(label, significant(value))
            for label, value in zip(("λ₂", "λ₃", "λ₄"), placed.spectrum.values[1:4], strict=True)
        ],
        r"""$$i \;\mapsto\; \big(v_2(i),\, v_3(i),\, v_4(i)\big)$$

        The squared edge lengths now sum to $\lambda_2 + \lambda_3 + \lambda_4$.""",
    )


def folding(hand: Hand) -> Scene:
    steps = covering(hand.slider("Shortcuts", 0, 2 * PAIRS, 0))
    rooms = built("four-room", steps)
    return Scene(
        """A shortcut is one more spring. The drawing shows where it would pull hardest: between
        the two states that lie **farthest apart along v₂**.

        Join them, and the drawing folds. Two other states are now the extremes, and they are next.

        *Add shortcuts one at a time. Point at a state to find it in both pictures.*""",
        {
            "The map": plain_map(rooms, eigenvector_shading(rooms)),
            "The spectral drawing": spectral_drawing(rooms),
        },
        [
            Headline("λ₂", significant(rooms.lambda2)),
            Headline("With no shortcuts", significant(rooms.after(0).lambda2)),
        ],
        _HALL,
        example("four-room", steps),
    )


LESSON = Lesson(
    "Drawing",
    "Spectral drawing",
    (
        Step("One number for each state", line),
        Step("Two eigenvectors make a picture", plane, longest_edges),
        Step("Untangling a puzzle", hanoi),
        Step("A third dimension", space),
        Step("Shortcuts fold the drawing", folding),
    ),
)
