"""Lesson 7: what a shortcut costs an agent, and when it helps learning."""

from covercore.base.estimate import Estimate
from covercore.figures.curves import learning_curves
from covercore.learning.result import Learning
from covercore.learning.settings import PAPER_LEARNER, RANDOM, GoalSpec
from covercore.measures import first_visit_steps
from covercore.options.discovery import add_pair
from covercore.ui.common.headline import Headline
from covercore.ui.lessons.charts import first_visit_line
from covercore.ui.lessons.maps import plain_map, route_line
from covercore.ui.lessons.parts import (
    PAIRS,
    Hand,
    Lesson,
    Question,
    Scene,
    Step,
    built,
    covering,
    direction,
    example,
)
from covercore.ui.lessons.samples import RUNS, return_gained, with_and_without

_SMDP = r"""
    An option that runs for $k$ moves from $s$ to $s'$, and earns the discounted reward $r$, is
    learned as one long action:

    $$Q(s, o) \leftarrow Q(s, o) + \alpha \left[ r + \gamma^k \max_{o'} Q(s', o') - Q(s, o)
    \right]$$
    """
_SMDP += f"""
    Here α = {PAPER_LEARNER.alpha}, γ = {PAPER_LEARNER.gamma} and ε = {PAPER_LEARNER.epsilon}."""


def route(hand: Hand) -> Scene:
    rooms = built("four-room")
    first = built("four-room", covering(1)).graph.added[0]
    a, b = hand.states(rooms.world, {"From": first[0], "To": first[1]})
    numbers, lines = [Headline("On the graph", "–", "not a new edge")], []
    if a != b and not rooms.graph.joins(a, b):
        rooms = add_pair(rooms, *rooms.world.named([a, b]))
        way = rooms.options[0].route
        lines = [route_line(rooms, way)]
        numbers = [
            Headline("On the graph", "1", "step"),
            Headline("In the world", str(len(way) - 1), "moves"),
        ]
    return Scene(
        """So far a shortcut has been crossed in one step. But an agent cannot jump through walls.

        What it can have is an **option**: a routine that starts in one state, and walks to
        another without dithering. Each edge stands for a pair of them, one each way.

        Every move on the way costs time, but it also visits a state.

        *Click two states to see the route.*""",
        {"An option's route": plain_map(rooms, extra=lines, selected=[a, b])},
        numbers,
        r"""An option is a triple $(\mathcal{I}, \pi, \beta)$: where it can start, how it acts, and
        where it stops. A point option from $a$ to $b$ follows a shortest route, with

        $$\mathcal{I} = \{a\}, \qquad \beta(s) = 1 \text{ only at } s = b$$""",
    )


def real_cost(hand: Hand) -> Scene:
    most = built("four-room", covering(3 * PAIRS))
    steps = [first_visit_steps(most.after(pairs)) for pairs in range(len(most.steps) + 1)]
    pairs = hand.slider("Pairs of options", 0, len(most.steps), PAIRS)
    rooms = most.after(pairs)
    return Scene(
        f"""So charge for every move, bumps into walls included. Hide a reward in a random state,
        and count the moves that a random agent makes before it first stands there. These are its
        **first-visit steps**.

        Options still pay. With {PAIRS} pairs, the wait falls from {steps[0].value:.0f} to
        **{steps[PAIRS].value:.0f}** moves. The next {len(most.steps) - PAIRS} pairs save only
        {steps[PAIRS].value - steps[-1].value:.0f} more.

        *Add more pairs.*""",
        {
            "The options": plain_map(rooms, goal=()),
            "First-visit steps": first_visit_line(steps, pairs),
        },
        [
            Headline("With no options", f"{steps[0].value:.0f}", "moves"),
            Headline("With these", f"{steps[pairs].value:.0f}", "moves"),
        ],
        r"""The agent chooses uniformly among its moves and the options that can start where it
        stands. If $T_j$ counts its moves until it first stands on $j$, the figure is

        $$\frac{1}{n - 1} \sum_{j \ne \text{start}} \mathbb{E}[T_j]$$""",
    )


def _results(goal: GoalSpec, intra_option: bool = False) -> dict[str, Learning]:
    return with_and_without(built("four-room", covering()), goal, intra_option)


def _returns(results: dict[str, Learning]) -> list[Headline]:
    without, with_options = (result.total_return.parts() for result in results.values())
    return [
        Headline("Total return, no options", *without),
        Headline("With options", *with_options),
        Headline("Difference, run by run", *_signed(return_gained(results))),
    ]


def _signed(change: Estimate) -> tuple[str, str]:
    value, interval = change.parts()
    return f"{'+' * (change.value > 0)}{value.replace('-', '−')}", interval


def _waits(results: dict[str, Learning]) -> list[str]:
    return [result.steps_to_first_reward.parts()[0] for result in results.values()]


def corner(hand: Hand) -> Scene:
    rooms = built("four-room", covering())
    world = rooms.world
    (goal,) = hand.states(world, {"Goal": world.goal[0]}, barred=world.start)
    without, with_options = _waits(_results(world.goal))
    return Scene(
        f"""Now let the agent learn, by Q-learning. Each curve is the mean of {RUNS:,} agents.

        With the goal in the far corner, options win easily. The first reward comes after about
        **{with_options} moves** instead of {without}.

        But look at the map. One option runs from the start straight to that corner, which is
        hardly a fair test.

        *Click a state to move the goal.*""",
        {
            "The task": plain_map(rooms, goal=[goal]),
            "Learning curves": learning_curves(_results((goal,))),
        },
        _returns(_results((goal,))),
        _SMDP,
    )


def any_goal() -> Question:
    change = return_gained(_results(RANDOM))
    prompt = "With options, the total return is…"
    return Question(
        prompt, ["Lower", "The same", "Higher"], direction(change.value, change.ci95 or 0)
    )


def random_goals(hand: Hand) -> Scene:
    results = _results(RANDOM)
    without, with_options = _waits(results)
    if not hand.revealed:
        return Scene(
            f"""A fair test draws a new goal for each agent, anywhere on the map.

            Options still find the first reward sooner: after about **{with_options} moves**
            instead of {without}. Here is the curve without them.""",
            {"Learning curves": learning_curves({"none": results["none"]})},
            [_returns(results)[0], Headline("With options", "?")],
        )
    curve = hand.choice("Curve", {"Return": "return", "Steps per episode": "steps"})
    return Scene(
        """Options lead at first, and then fall behind. An agent tends to keep the first route
        that paid, and a route through an option is often a **detour**.

        Finding a reward sooner is one thing. Learning the best way to it is another.

        *See the detours in the steps per episode.*""",
        {"Learning curves": learning_curves(results, curve)},  # type: ignore[arg-type]
        _returns(results),
        _SMDP,
    )


def interruption(hand: Hand) -> Scene:
    intra_option = hand.choice("Learner", {"Intra-option": True, "Plain": False})
    goal = hand.choice("Goal", {"Random goals": RANDOM, "Far corner": None})
    plain, intra = (" ".join(_signed(return_gained(_results(RANDOM, on)))) for on in (False, True))
    results = _results(goal, intra_option)
    study = example("four-room", covering()).changed("learner.intra_option", intra_option)
    return Scene(
        f"""With **intra-option learning**, each move teaches every option that would have made it.
        The agent may also break off an option when something better turns up.

        On random goals, the options' effect on the return goes from {plain} to **{intra}**. The
        early find stays, and the total no longer suffers.

        Options help most when **finding** the reward is the hard part.""",
        {"Learning curves": learning_curves(results)},
        _returns(results),
        r"""After a move from $s$ to $s'$, each option $o$ that would have made it is updated:

        $$Q(s, o) \leftarrow Q(s, o) + \alpha \left[ r + \gamma\, U(s', o) - Q(s, o) \right]$$

        $U$ is the value of going on with $o$, or of the best choice in $s'$ where $o$ ends or
        is broken off.""",
        study.changed("goal.kind", "random" if goal else "default"),
    )


LESSON = Lesson(
    "Options",
    "From edges to options",
    (
        Step("An edge is a journey", route),
        Step("What an agent really pays", real_cost),
        Step("A goal in the corner", corner),
        Step("A goal anywhere", random_goals, any_goal),
        Step("Learning on the way", interruption),
    ),
)
