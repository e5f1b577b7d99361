"""Lesson 1: hitting time and cover time."""

import numpy as np

from covercore.base.estimate import Estimate
from covercore.base.text import counted
from covercore.figures.marks import Shading
from covercore.graph.hitting import hitting_times
from covercore.measures import max_hitting_time
from covercore.options.placement import Placement
from covercore.options.routes import point_option
from covercore.ui.common.headline import Headline
from covercore.ui.lessons.charts import cover_histogram, discovery_curve
from covercore.ui.lessons.choices import Choices
from covercore.ui.lessons.maps import plain_map, route_line, walk_map
from covercore.ui.lessons.parts import (
    PAIRS,
    Lesson,
    Question,
    Scene,
    Slide,
    built,
    covering,
    example,
)
from covercore.ui.lessons.samples import WALKS, discovery_times, one_walk

_HITTING = r"""
    The hitting time $H(i, j)$ is the expected number of steps from $i$ until the walk first
    stands on $j$. Take one step, to one of the $d_i$ neighbours, and the same question remains:

    $$H(j, j) = 0, \qquad H(i, j) = 1 + \frac{1}{d_i} \sum_{k \sim i} H(k, j)$$

    That is one linear equation per state, so these figures are exact."""
_COVER = r"""
    If $T_j$ is the step at which a walk first stands on $j$, its cover time is $\max_j T_j$.
    From the worst start, the mean $C$ lies within a factor of about $\ln n$ of the largest
    hitting time (Matthews' bound):

    $$H_{\max} \le C \le H_{\max} \left(1 + \tfrac12 + \dots + \tfrac{1}{n-1}\right)$$"""


def random_walk(choices: Choices) -> Scene:
    rooms = built("four-room")
    states, most = rooms.world.states, choices.slider("Steps", 0, 2_000, 300, 10)
    walk = one_walk(rooms, choices.counter("Another walk", WALKS))[: most + 1]
    steps, seen = len(walk) - 1, len(set(walk.tolist()))
    found = "**all** of them, and stops" if seen == states else f"**{seen}** of them"
    return Scene(
        f"""An agent that has never been rewarded has nothing to aim for. All it can do is step
        to a neighbouring state at random, again and again.

        This world has {states} states. After **{counted(steps, "step")}** the walker has seen
        {found}. A long walk keeps retreading old ground, because it leaves a room only when it
        happens on a door.

        *Drag the slider, then try another walk.*""",
        {"A random walk": walk_map(rooms, walk)},
        [
            Headline("States seen", str(seen), f"of {states}"),
            Headline("Steps onto old ground", f"{(steps + 1 - seen) / max(steps, 1):.0%}"),
        ],
        r"""From a state $i$ with $d_i$ neighbours, the walk moves to each with the same chance:

        $$P(i, j) = \frac{1}{d_i} \quad \text{for } j \sim i$$""",
    )


def _crossing(rooms: Placement) -> tuple[tuple[int, ...], float]:
    """The shortest route from the start to the goal, and a random walk's expected steps."""
    start, (goal,) = rooms.world.start, rooms.world.goal
    route = point_option(rooms.world, start, goal).route
    return route, hitting_times(rooms.graph, np.array([goal]))[0, start]


def how_long() -> Question:
    route, steps = _crossing(built("four-room"))
    guesses = (len(route) - 1) * np.array([3, 10, 50, 250])
    return Question(
        "About how many steps does a random walker need?",
        [f"{guess:,}" for guess in guesses],
        int(abs(np.log(guesses / steps)).argmin()),
    )


def far_corner(choices: Choices) -> Scene:
    rooms = built("four-room")
    route, steps = _crossing(rooms)
    moves = len(route) - 1
    shortest = Headline("Shortest route", str(moves), "moves")
    if not choices.revealed:
        drawn = plain_map(rooms, goal=route[-1:], extra=[route_line(rooms, route)])
        return Scene(
            f"""Put a reward in the far corner. An agent that knew the way would reach it in
            **{moves} moves**.""",
            {"The shortest route": drawn},
            [shortest, Headline("Random walk", "?")],
        )
    walk = one_walk(rooms, choices.counter("Another walk", WALKS))
    walk = walk[: np.argmax(walk == route[-1]) + 1]
    return Scene(
        f"""On average it takes **{steps:,.0f} steps**, which is {steps / moves:.0f} times the
        shortest route. This average is the **hitting time**.

        Single walks scatter widely round it. The one shown took {len(walk) - 1:,} steps.""",
        {"A walk to the far corner": walk_map(rooms, walk)},
        [shortest, Headline("Random walk, on average", f"{steps:,.0f}", "steps")],
        _HITTING,
    )


def hitting(choices: Choices) -> Scene:
    has_doors = choices.choice("World", {"Four-room": True, "Cycle": False})
    placed = built("four-room" if has_doors else "cycle")
    world = placed.world
    menu = {"Target": world.index("8,8")} if has_doors else {"State": world.states // 4}
    (target,) = choices.states(world, menu, barred=world.start)
    to_target, to_start = hitting_times(placed.graph, np.array([target, world.start]))
    there, back = to_target[world.start], to_start[target]
    shape = """A cycle has no doors, so only the distance counts. Every state is like every other,
        and the way back takes **just as long**."""
    if has_doors:
        harder = "the square is harder to hit than the star"
        if there > back:
            harder = "the star is harder to hit than the square"
        shape = f"""The shade changes little across a distant room, and jumps at the doors. What
        counts is less how far away you start than **how many bottlenecks** lie between.

        The way back takes {"less" if there > back else "more"} time: {harder}."""
    shading = Shading(to_target, "Expected steps to the star", signed=False, bar=True)
    return Scene(
        f"""Each state is now shaded by its hitting time to the star.

        {shape}

        *Click a state to move the star.*""",
        {"Hitting times": plain_map(placed, shading, goal=[target])},
        [
            Headline("From the square to the star", f"{there:,.0f}", "steps"),
            Headline("And back", f"{back:,.0f}", "steps"),
        ],
        _HITTING,
    )


def last_states(choices: Choices) -> Scene:
    times = discovery_times(built("four-room"))
    states = times.shape[1]
    seen = choices.slider("States seen", 1, states, states // 2)
    mean = times.mean(axis=0)
    late = int((mean > mean[-1] / 2).sum())
    return Scene(
        f"""If the reward could be anywhere, the walker may have to see everything. The expected
        number of steps for that is the **cover time**.

        New states come quickly at first: half of them in {mean[states // 2 - 1]:,.0f} steps. But
        the **last {late}** take about as long as all the others together.

        *Slide to the last few states.*""",
        {"Steps against states seen": discovery_curve(times, seen)},
        [
            Headline(f"Steps to see {seen} of {states}", *Estimate.of(times[:, seen - 1]).parts()),
            Headline("Cover time, from the corner", *Estimate.of(times[:, -1]).parts()),
        ],
        _COVER,
    )


def shortcuts(choices: Choices) -> Scene:
    pairs = choices.slider("Shortcuts", 0, 2 * PAIRS, PAIRS)
    rooms = built("four-room", covering(pairs))
    before, steps = (discovery_times(one)[:, -1] for one in (rooms.after(0), rooms))
    before_mean, mean = (Estimate.of(times).parts()[0] for times in (before, steps))
    effect = f"With {pairs}, it is **{mean}**." if pairs else "*Slide to add some.*"
    return Scene(
        f"""Here are the cover times of {WALKS:,} walks from the corner. The walls cannot be
        moved, but the walker can be given shortcuts, each crossed in one step.

        With none, the mean is about {before_mean} steps. {effect}

        Where should they go? The map's Laplacian can tell us, without a single walk.""",
        {
            "The shortcuts": plain_map(rooms),
            "Cover times": cover_histogram(steps, int(max(before.max(), steps.max()))),
        },
        [
            Headline("Cover time, from the corner", *Estimate.of(steps).parts()),
            Headline("Largest hitting time", f"{max_hitting_time(rooms):,.0f}", "steps"),
        ],
        _COVER,
        example("four-room", covering(pairs)),
    )


LESSON = Lesson(
    "Random walks",
    "Why a random walk gets stuck",
    (
        Slide("A walker with no plan", random_walk),
        Slide("The far corner", far_corner, how_long),
        Slide("Doors, not distance", hitting),
        Slide("The last states cost the most", last_states),
        Slide("Shortcuts cut the cover time", shortcuts),
    ),
)
