"""Lesson 3: eigenvectors as vibrations, the sign cut, the sweep cut and Cheeger's inequality."""

from covercore.base.estimate import significant
from covercore.base.text import counted, subscript
from covercore.figures.marks import Shading
from covercore.graph.cuts import cheeger_bounds, cut_edges, negative_side, sweep
from covercore.graph.spectrum import lambda2, spectrum
from covercore.options.placement import Placement
from covercore.ui.common.headline import Headline
from covercore.ui.lessons.charts import cheeger_band, sweep_profile
from covercore.ui.lessons.maps import cut_map, plain_map
from covercore.ui.lessons.parts import Hand, Lesson, Question, Scene, Step, built, example
from covercore.ui.lessons.wireframe import map_points, vibration

_MODES = {f"v{subscript(index + 1)}": index for index in range(1, 7)}
_GRAPHS = ("four-room", "hanoi", "barbell", "tree", "cycle", "grid", "karate", "petersen")
_SPRINGS = r"""
    With unit masses and unit springs, Newton's law is $\ddot x = -L\,x$. An eigenvector keeps its
    shape, and only swings:

    $$x(t) = v_k \cos\left(\sqrt{\lambda_k}\; t\right)$$"""


def _swinging(placed: Placement, index: int) -> tuple[dict, list[Headline]]:
    low = spectrum(placed.graph)
    value = low.values[index]
    shape = vibration(placed.graph, map_points(placed.world), low.vectors[:, index], value)
    numbers = [
        Headline(f"Eigenvalue λ{subscript(index + 1)}", significant(value)),
        Headline("Frequency, against the slowest", f"×{(value / low.lambda2) ** 0.5:.2f}"),
    ]
    return {"A vibrating graph": shape}, numbers


def string(hand: Hand) -> Scene:
    chain, index = built("path", size=18), hand.choice("Eigenvector", _MODES)
    crossings = len(cut_edges(chain.graph, negative_side(chain.spectrum.vectors[:, index])))
    return Scene(
        f"""Make each state a bead, and each edge a spring. The Laplacian's **eigenvectors** are
        the shapes in which the whole chain can swing in time, and each eigenvalue is a squared
        frequency.

        v₁ lifts every bead alike, and does not swing at all. v{subscript(index + 1)} has
        {counted(crossings, "change")} of sign.

        *Try the others. The more that neighbours disagree, the faster the swing.*""",
        *_swinging(chain, index),
        _SPRINGS,
    )


def rooms_swing(hand: Hand) -> Scene:
    rooms = built("four-room")
    values = rooms.spectrum.values
    return Scene(
        f"""The four rooms vibrate too. In the slow shapes each room moves almost as one, and the
        doors do the stretching. The slowest of all, v₂, is the **Fiedler vector**.

        From v₅ on, the rooms themselves must bend. That is much harder: λ₅ is
        **{values[4] / values[3]:.0f} times** λ₄. The spectrum has counted the rooms.

        *Compare v₄ with v₅. Drag to turn.*""",
        *_swinging(rooms, hand.choice("Eigenvector", _MODES)),
        _SPRINGS,
    )


def _severed(rooms: Placement) -> tuple[int, int]:
    """The edges that the sign cut severs, and those that the sweep cut does."""
    cuts = sweep(rooms.graph)
    sides = negative_side(rooms.spectrum.vectors[:, 1]), cuts.side(cuts.best)
    by_sign, by_sweep = (len(cut_edges(rooms.graph, side)) for side in sides)
    return by_sign, by_sweep


def doors_only() -> Question:
    by_sign, by_sweep = _severed(built("four-room"))
    answers = ["Only at doors", "Through a room"]
    return Question("Where does this cut run?", answers, int(by_sign > by_sweep))


def sign_cut(hand: Hand) -> Scene:
    rooms = built("four-room")
    if not hand.revealed:
        return Scene(
            """Freeze the slowest swing. Purple states are up, and green ones are down.

            That suggests a way to split any graph in two with little damage: the **sign cut**
            puts the negative entries of v₂ on one side, and the rest on the other.""",
            {"v₂": plain_map(rooms, Shading(rooms.spectrum.vectors[:, 1], "v₂", bar=True))},
            [Headline("Edges cut", "?"), Headline("States on each side", "?")],
        )
    vector = rooms.spectrum.vectors[:, hand.choice("Eigenvector", _MODES)]
    side = negative_side(vector)
    return Scene(
        f"""v₂ tips one room against the opposite one. The two rooms between them lie near zero,
        so the sign changes inside them, and the cut severs **{_severed(rooms)[0]} edges**.

        v₂ puts the states in a useful order, but zero is a poor place to cut it.

        *See where the other eigenvectors cut.*""",
        {"The sign cut": cut_map(rooms, side)},
        [
            Headline("Edges cut", str(len(cut_edges(rooms.graph, side)))),
            Headline("States on each side", f"{side.sum()} and {(~side).sum()}"),
        ],
        r"""$$S = \{\, i : v_2(i) < 0 \,\}$$

        Since $v_2$ is orthogonal to the constant $v_1$, its entries sum to zero, and so neither
        side is empty.""",
    )


def sweep_cut(hand: Hand) -> Scene:
    rooms = built("four-room")
    cuts, states = sweep(rooms.graph), rooms.world.states
    count = hand.slider("States on the green side", 1, states - 1, states // 2)
    side = cuts.side(count)
    return Scene(
        f"""So try every threshold. Line the states up along the Fiedler vector, and move them
        across one at a time.

        Score each cut by its **conductance**: the edges cut, over the sum of the degrees on the
        smaller side. The lowest score marks the **sweep cut**. Here it severs only
        **{_severed(rooms)[1]} edges**.

        *Slide down into the deepest dip.*""",
        {"The cut": cut_map(rooms, side), "Conductance": sweep_profile(cuts, count)},
        [
            Headline("Edges cut", str(len(cut_edges(rooms.graph, side)))),
            Headline("Conductance", significant(cuts.conductances[count - 1])),
            Headline("Lowest in the sweep", significant(cuts.least)),
        ],
        r"""$$\varphi(S) = \frac{\text{edges leaving } S}{\min(\operatorname{vol} S,
        \operatorname{vol} \bar S)}, \qquad \operatorname{vol} S = \sum_{i \in S} d_i$$

        Conductance weighs states by degree, so the sweep runs along $D^{-1/2} u_2$, where $u_2$
        is the Fiedler vector of the normalized Laplacian $I - D^{-1/2} A D^{-1/2}$.""",
    )


def cheeger(hand: Hand) -> Scene:
    graphs = {built(name).world.title: name for name in _GRAPHS}
    title = hand.menu("Graph", list(graphs), next(iter(graphs)))
    points = {
        label: (lambda2(built(name).graph, "normalized"), sweep(built(name).graph).least)
        for label, name in graphs.items()
    }
    placed = built(graphs[title])
    cuts, (low, high) = sweep(placed.graph), cheeger_bounds(points[title][0])
    return Scene(
        """**Cheeger's inequality** makes this a guarantee. No cut has a conductance below λ₂/2,
        and the sweep always finds one of at most √(2λ₂).

        So λ₂ is small exactly when there is a bottleneck. This λ₂ belongs to the **normalized**
        Laplacian, which divides by the degrees, and not to D − A.

        *Choose a graph. Every dot stays in the band.*""",
        {
            "The sweep cut": cut_map(placed, cuts.side(cuts.best)),
            "Cheeger's inequality": cheeger_band(points, title),
        },
        [
            Headline("λ₂ / 2", significant(low)),
            Headline("≤ the sweep cut", significant(cuts.least)),
            Headline("≤ √(2λ₂)", significant(high)),
        ],
        r"""With $\lambda_2$ from $\mathcal{L} = I - D^{-1/2} A D^{-1/2}$:

        $$\frac{\lambda_2}{2} \le \min_S \varphi(S) \le \varphi(S_{\text{sweep}})
        \le \sqrt{2 \lambda_2}$$""",
        example(graphs[title]).changed("laplacian", "normalized"),
    )


LESSON = Lesson(
    "The Fiedler vector",
    "The Fiedler vector",
    (
        Step("Eigenvectors are vibrations", string),
        Step("The slowest swing", rooms_swing),
        Step("The sign cut", sign_cut, doors_only),
        Step("The sweep cut", sweep_cut),
        Step("Cheeger's inequality", cheeger),
    ),
)
