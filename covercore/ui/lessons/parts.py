"""What a lesson is made of. A slide is a function from the reader's choices to a scene."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from covercore.figures.style import Figure
from covercore.graph.graph import Edge
from covercore.options.discovery import add_pair
from covercore.options.placement import Placement
from covercore.study.model import StepChoice, Study
from covercore.study.replay import placement_of
from covercore.study.sources import BuiltIn
from covercore.ui.common.headline import Headline
from covercore.ui.lessons.choices import Choices
from covercore.ui.lessons.wireframe import Wireframe

PAIRS = 4  # the paper's budget of eight options

Figures = Mapping[str, Figure | Wireframe | str]  # by label; a text is a sketch's HTML


@dataclass(frozen=True)
class Scene:
    """`text` has paragraphs, **bold** and an *invitation*. `formula` is Markdown with LaTeX."""

    text: str
    figures: Figures
    numbers: Sequence[Headline] = ()
    formula: str = ""
    example: Study | None = None  # to open in Explore


@dataclass(frozen=True)
class Question:
    prompt: str
    answers: Sequence[str]
    right: int


@dataclass(frozen=True)
class Slide:
    title: str
    scene: Callable[[Choices], Scene]
    question: Callable[[], Question] | None = None


@dataclass(frozen=True)
class Lesson:
    tab: str
    title: str
    slides: tuple[Slide, ...]


def example(name: str, steps: Sequence[StepChoice] = (), **parameters: int) -> Study:
    return Study(world=BuiltIn(name=name, parameters={**parameters})).with_steps(tuple(steps))


def built(name: str, steps: Sequence[StepChoice] = (), **parameters: int) -> Placement:
    """Built from a study, so that Explore opens on exactly what the lesson showed."""
    return placement_of(example(name, steps, **parameters))


def covering(pairs: int = PAIRS) -> tuple[str, ...]:
    return ("covering",) * pairs


def chosen_pair(choices: Choices, placed: Placement, default: Edge) -> tuple[Edge, Placement]:
    """The reader's two states, and `placed` with them joined, unless that is no new edge."""
    a, b = choices.states(placed.world, {"From": int(default[0]), "To": int(default[1])})
    if a == b or placed.graph.joins(a, b):
        return (a, b), placed
    return (a, b), add_pair(placed, *placed.world.named([a, b]))


def no_edge(placed: Placement, pair: Edge) -> str:
    """Why a pair adds nothing."""
    a, b = placed.world.named(pair)
    return f"{a} cannot be joined to itself." if a == b else f"{a} and {b} are already joined."


def direction(change: float, margin: float = 1e-9) -> int:
    """The right one of three answers: down, level within the margin, or up."""
    if abs(change) <= margin:
        return 1
    return 2 if change > 0 else 0
