"""Lesson 2: from a graph to A, D, L and the eigenvalues."""

from covercore.base.text import counted
from covercore.study.model import Study
from covercore.ui.lessons.choices import Choices
from covercore.ui.lessons.matrices import sketch_html
from covercore.ui.lessons.parts import Lesson, Question, Scene, Slide
from covercore.ui.lessons.sketch import Sketch

BRIDGE = (2, 3)
TRIANGLES = Sketch("abcdef", frozenset([(0, 1), (0, 2), (1, 2), BRIDGE, (3, 4), (3, 5), (4, 5)]))
_ALL = ("A", "D", "L", "spectrum")
_ENERGY = r"""
    Give each state a number $x_i$. The Laplacian adds up how much neighbours disagree:

    $$x^\top L\, x = \sum_{i \sim j} (x_i - x_j)^2$$

    This is never negative, and it is zero just when $x$ is constant on each connected piece."""


def _edited(choices: Choices, first: Sketch, *shown: str) -> tuple[Sketch, dict[str, str]]:
    """The reader's graph, and its figure."""
    sketch, selected = choices.graph(first)
    return sketch, {"The graph and its matrices": sketch_html(sketch, shown, selected)}


def adjacency(choices: Choices) -> Scene:
    sketch, figure = _edited(choices, TRIANGLES, "A")
    return Scene(
        f"""To compute with a graph, write it as a table. The **adjacency matrix A** has a row and
        a column for each state, with a 1 where two states are joined.

        Each edge appears twice, once from either end, so A is symmetric. This graph has
        {counted(len(sketch.edges), "edge")}, and A has {sketch.adjacency.sum()} ones.

        *Click a line, two states, or an entry of A to add or remove an edge.*""",
        figure,
        formula=r"""$$A_{ij} = \begin{cases} 1 & \text{if } i \sim j \\
        0 & \text{otherwise} \end{cases}$$""",
    )


def degrees(choices: Choices) -> Scene:
    sketch, figure = _edited(choices, TRIANGLES, "A", "D", "L")
    return Scene(
        f"""The **degree matrix D** counts each state's neighbours, down its diagonal. State
        {sketch.names[0]} has {sketch.degree_matrix[0, 0]}.

        Subtract A from D, and you have the **Laplacian L**. It compares each state with its
        neighbours, as the Laplacian of physics compares a point with its surroundings.

        *Change an edge. Every row of L still sums to zero.*""",
        figure,
        formula=r"""$$L = D - A, \qquad (Lx)_i = \sum_{j \sim i} (x_i - x_j)$$""",
    )


def eigenvalues(choices: Choices) -> Scene:
    sketch, figure = _edited(choices, TRIANGLES, *_ALL)
    return Scene(
        f"""L has {len(sketch.names)} real **eigenvalues**, and none is negative. The first is
        always zero: give every state the same value, and none differs from its neighbours.

        They add up to **{sketch.eigenvalues.sum():.0f}**, which is twice the number of edges.

        *Add edges, and watch the bars. Some may stand still, but none ever falls.*""",
        figure,
        formula=r"""$$L\,v_k = \lambda_k v_k, \qquad 0 = \lambda_1 \le \lambda_2 \le \dots \le
        \lambda_n \le n$$

        Their sum is the trace of $L$, which is the sum of the degrees.""",
    )


def how_many_zeros() -> Question:
    counts = list(range(4))
    return Question(
        "Remove the bridge. How many eigenvalues are then zero?",
        list(map(str, counts)),
        counts.index(TRIANGLES.toggled(*BRIDGE).zeros),
    )


def pieces(choices: Choices) -> Scene:
    if not choices.revealed:
        a, b = (TRIANGLES.names[end] for end in BRIDGE)
        return Scene(
            f"""The edge {a}–{b} is a bridge: it is all that holds the two triangles together.
            With it, λ₂ is {TRIANGLES.eigenvalues[1]:.3g}.""",
            {"The graph and its matrices": sketch_html(TRIANGLES, _ALL)},
        )
    sketch, figure = _edited(choices, TRIANGLES.toggled(*BRIDGE), *_ALL)
    return Scene(
        f"""There is **one zero for each piece**, since each piece can take a constant value of
        its own. This graph is in {counted(len(set(sketch.pieces)), "piece")}, and has
        {counted(sketch.zeros, "zero")}.

        So λ₂ is above zero exactly when the graph is connected.

        *Add or remove edges, and count again.*""",
        figure,
        formula=_ENERGY,
    )


def connectivity(choices: Choices) -> Scene:
    sketch, figure = _edited(choices, TRIANGLES, *_ALL)
    now, best = sketch.eigenvalues[1], TRIANGLES.best_addition().eigenvalues[1]
    one_more = len(sketch.edges - TRIANGLES.edges) == 1 and sketch.edges > TRIANGLES.edges
    task = "Add just one edge" if sketch == TRIANGLES else "Reset, and add just one edge"
    task = f"*{task}. The best choice lifts λ₂ to {best:.3g}. Can you find it?*"
    if one_more and now == best:
        task = "**No one edge does better:** the new edge joins two states far from the bridge."
    return Scene(
        f"""λ₂ says more than whether a graph is connected. It says how well, which is why it is
        called the **algebraic connectivity**.

        A bottleneck keeps it near zero, and joining every pair takes it to {len(sketch.names)}.
        For this graph it is **{now:.3g}**.

        {task}""",
        figure,
        formula=r"""λ₂ is the least that neighbours must disagree, if the values are to average
        zero and not all vanish:

        $$\lambda_2 = \min_{\sum x_i = 0} \frac{\sum_{i \sim j} (x_i - x_j)^2}{\sum_i x_i^2}$$""",
        example=Study(world=sketch.source()) if now else None,
    )


LESSON = Lesson(
    "The Laplacian",
    "From graph to Laplacian",
    (
        Slide("A graph is a matrix", adjacency),
        Slide("Degrees minus edges", degrees),
        Slide("The spectrum", eigenvalues),
        Slide("Cut the bridge", pieces, how_many_zeros),
        Slide("λ₂ measures connection", connectivity),
    ),
)
