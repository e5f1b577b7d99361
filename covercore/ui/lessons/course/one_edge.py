"""Lesson 5: why covering options join the extremes, Theorem 2, and the stall."""

from covercore.base.arrays import Floats
from covercore.base.estimate import significant
from covercore.figures.spectral import eigenvector_shading, low_spectrum
from covercore.graph.graph import Edge
from covercore.graph.spectrum import same_lambda2
from covercore.options.discovery import add_step
from covercore.options.placement import Placement
from covercore.study.model import Study
from covercore.study.replay import placement_of
from covercore.study.sources import MapSource
from covercore.ui.common.headline import Headline
from covercore.ui.lessons.charts import gain_cloud
from covercore.ui.lessons.choices import Choices
from covercore.ui.lessons.every_pair import gains
from covercore.ui.lessons.maps import plain_map
from covercore.ui.lessons.parts import (
    PAIRS,
    Figures,
    Lesson,
    Question,
    Scene,
    Slide,
    built,
    chosen_pair,
    covering,
    direction,
    example,
    no_edge,
)

# Four-room's λ₃ is so near its λ₂ that most pairs gain alike. These worlds have a wider gap.
THREE_ROOMS = MapSource(text="S..#...#...\n...#.......\n.......#...\n...#...#...")
TWO_ROOMS = MapSource(text="S...#....\n.........\n" + "....#....\n" * 3)
_INTERLACING = r"""
    One edge adds a matrix of rank one to $L$, so the old and new eigenvalues interlace:

    $$\lambda_2 \le \lambda_2' \le \lambda_3 \le \lambda_3' \le \lambda_4 \le \dots$$

    If $\lambda_2 = \lambda_3$, there is no room for $\lambda_2'$ to move."""


def _rooms(source: MapSource = THREE_ROOMS) -> Placement:
    return placement_of(Study(world=source))


def _extremes(placed: Placement) -> Edge:
    return add_step(placed, "covering").graph.added[-1]


def _share(placed: Placement) -> float:
    """What joining the extremes gains, as a share of the best edge's gain."""
    every = gains(placed.graph)
    return every.real[every.place(_extremes(placed))] / every.real.max()


def _joined(choices: Choices, default: Edge) -> tuple[Figures, int | None]:
    """The map with the reader's pair, and its place among the gains, if it is a new edge."""
    rooms = _rooms()
    pair, shown = chosen_pair(choices, rooms, default)
    figure = plain_map(shown, eigenvector_shading(rooms), selected=pair)
    return {"Three rooms": figure}, gains(rooms.graph).place(pair) if shown.steps else None


def _of_pair(label: str, values: Floats, place: int | None) -> Headline:
    return (
        Headline(label, "–", "no new edge")
        if place is None
        else Headline(label, significant(values[place]))
    )


def best_edge(choices: Choices) -> Scene:
    rooms = _rooms()
    every = gains(rooms.graph)
    figure, place = _joined(choices, (rooms.world.index("0,2"), rooms.world.index("0,5")))
    rank = Headline("Its rank", "–")
    if place is not None:
        rank = Headline("Its rank", f"{every.rank(place):,}", f"of {len(every.real):,}")
    return Scene(
        f"""Three rooms in a row have λ₂ = {significant(rooms.lambda2)}. You may add **one edge**,
        between any two states, to raise λ₂ as far as you can.

        There are {len(every.real):,} to choose from. Trying them all is easy here, but hopeless
        in a large world. The shading is the Fiedler vector: take it as a hint.

        *Click two states to join them.*""",
        figure,
        [_of_pair("Your edge's gain in λ₂", every.real, place), rank],
        r"""Joining $a$ and $b$ adds one term to the sum that $\lambda_2$ minimizes:

        $$x^\top L'\, x = x^\top L\, x + (x_a - x_b)^2$$""",
    )


def first_order(choices: Choices) -> Scene:
    rooms = _rooms()
    every, extremes = gains(rooms.graph), _extremes(rooms)
    figure, place = _joined(choices, extremes)
    yours = "Your pair is no new edge"
    if place is not None:
        yours = f"The pair shown earns **{every.real[place] / every.real.max():.0%}**"
    earned = f"Here that earns **{_share(rooms):.0%}** of the best gain."
    if place != every.place(extremes):
        earned = f"Here that earns {_share(rooms):.0%} of the best gain. {yours}."
    return Scene(
        f"""A new spring stiffens the slowest swing by as much as that swing stretches it. To
        first order, λ₂ gains the **squared difference of v₂** between its ends.

        So **covering options** join the two extremes of v₂. {earned} The rule is only an
        estimate: in a world of two rooms the extremes earn {_share(_rooms(TWO_ROOMS)):.0%}.

        *Each dot is a possible edge. Click two states to find theirs.*""",
        {**figure, "Every possible edge": gain_cloud(every, place)},
        [
            _of_pair("First-order estimate", every.first_order, place),
            _of_pair("Real gain", every.real, place),
        ],
        r"""Give the new edge a weight $w$. For a unit $v_2$ whose eigenvalue is not repeated,

        $$\left.\frac{d\lambda_2}{dw}\right|_{w=0} = \big(v_2(a) - v_2(b)\big)^2$$

        $\lambda_2$ is concave in $w$, so a whole edge gains at most this much.""",
    )


def theorem(choices: Choices) -> Scene:
    rooms = _rooms()
    every, values = gains(rooms.graph), rooms.spectrum.values
    figure, place = _joined(choices, _extremes(rooms))
    gap, below = values[2] - values[1], (every.real < every.guaranteed - 1e-12).sum()
    return Scene(
        f"""An estimate is not a promise. The paper's **Theorem 2** gives one: a new edge
        raises λ₂ by at least a floor F. It is a cautious floor. Of these
        {len(every.real):,} edges, {below or "none"} fall below it.

        There is a ceiling too. One edge can never lift λ₂ past the old **λ₃**.

        Floor and ceiling both depend on the gap between λ₂ and λ₃. What if there is none?""",
        {**figure, "Floor and ceiling": gain_cloud(every, place, gap)},
        [
            _of_pair("Floor F", every.guaranteed, place),
            _of_pair("≤ real gain", every.real, place),
            Headline("≤ λ₃ − λ₂", significant(gap)),
        ],
        r"""For $L = D - A$, a unit $v_2$, and a $\lambda_2$ that is not repeated:

        $$\lambda_2' \ge \lambda_2 + F, \qquad
        F = \frac{(v_2(a) - v_2(b))^2}{6 / (\lambda_3 - \lambda_2) + 3/2}$$""",
    )


def will_it_rise() -> Question:
    change = built("grid", covering(1)).lambda2 - built("grid").lambda2
    answers = ["It falls", "It stays put", "It rises"]
    return Question("Join opposite corners. What does λ₂ do?", answers, direction(change))


def _with_spectrum(placed: Placement) -> tuple[Figures, list[Headline]]:
    figures = {
        "The grid, shaded by v₂": plain_map(placed, eigenvector_shading(placed)),
        "The low spectrum": low_spectrum(placed, 5),
    }
    second, third = map(significant, placed.spectrum.values[1:3])
    return figures, [Headline("λ₂", second), Headline("λ₃", third)]


def stall(choices: Choices) -> Scene:
    grid = built("grid")
    if not choices.revealed:
        return Scene(
            f"""A square grid swings just as slowly from top to bottom as from side to side. So λ₂
            and λ₃ are **the same number**, {significant(grid.lambda2)}.

            Any blend of the two swings will do as v₂. The shading shows one.""",
            *_with_spectrum(grid),
        )
    pair, joined = chosen_pair(choices, grid, _extremes(grid))
    effect = "The edge lifts one copy of the eigenvalue, and **the other remains λ₂**."
    return Scene(
        f"""Any blend of the two slowest swings is just as slow. One blend has the same value at
        both ends of a new edge, and never stretches it.

        {effect if joined.steps else no_edge(grid, pair)}

        *Click any two states. No pair raises λ₂.*""",
        *_with_spectrum(joined),
        _INTERLACING,
    )


def repeat(choices: Choices) -> Scene:
    steps = covering(choices.slider("Edges added", 1, 2 * PAIRS, 2))
    grid = built("grid", steps)
    before, after = grid.after(len(steps) - 1).lambda2, grid.lambda2
    effect = f"**raises** λ₂ from {significant(before)} to {significant(after)}"
    if same_lambda2(before, after):
        effect = f"**stalls**: λ₂ was repeated, and stays at {significant(after)}"
    a, b = grid.world.named(grid.graph.added[-1])
    return Scene(
        f"""A stalled step is not wasted: it leaves a single copy for the next edge to lift.

        That is the whole algorithm. **Find v₂, join its extremes, and repeat.** When λ₂ is
        repeated, take the two states farthest apart in its whole eigenspace.

        Edge {len(steps)} joins {a} and {b}. It {effect}.

        *Slide through the edges.*""",
        *_with_spectrum(grid),
        _INTERLACING,
        example("grid", steps),
    )


LESSON = Lesson(
    "One edge",
    "One edge at a time",
    (
        Slide("Where would you put it?", best_edge),
        Slide("Why join the extremes", first_order),
        Slide("A floor and a ceiling", theorem),
        Slide("A repeated eigenvalue", stall, will_it_rise),
        Slide("Join, and repeat", repeat),
    ),
)
