"""What a lesson is made of. A step is a function from the learner's choices to a scene."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from covercore.figures.style import Figure
from covercore.options.placement import Placement
from covercore.study.model import StepChoice, Study
from covercore.study.replay import placement_of
from covercore.study.sources import BuiltIn
from covercore.ui.common.headline import Headline
from covercore.ui.lessons.wireframe import Wireframe
from covercore.ui.shell.widgets import synced
from covercore.worlds.world import World

Option = TypeVar("Option")

PAIRS = 4  # the paper's budget of eight options


@dataclass(frozen=True)
class Scene:
    """Texts are Markdown, and never hold a user's words."""

    text: str
    figures: Mapping[str, Figure | Wireframe | str]  # by label; a text is a sketch's HTML
    numbers: Sequence[Headline] = ()
    formula: str = ""
    example: Study | None = None  # to open in Explore


@dataclass(frozen=True)
class Question:
    prompt: str
    answers: Sequence[str]
    right: int


@dataclass
class Hand:
    """The learner's choices in one step. Asking for one puts its control on the page."""

    name: str = ""
    values: dict[str, Any] = field(default_factory=dict)
    revealed: bool = False
    controls: list[Callable[[], Any]] = field(default_factory=list)
    on_pick: Callable[[Any], None] | None = None

    def choice(self, label: str, options: Mapping[str, Option], default: str = "") -> Option:
        settings = {"options": list(options), "required": True, "label_visibility": "collapsed"}
        default = default or next(iter(options))
        return options[self._ask(st.segmented_control, label, default, **settings)]

    def menu(self, label: str, options: Sequence[str], default: str) -> str:
        return self._ask(st.selectbox, label, default, options=options, width=170)

    def slider(self, label: str, low: int, high: int, default: int, step: int = 1) -> int:
        return self._ask(st.slider, label, default, min_value=low, max_value=high, step=step)

    def button(self, label: str, action: Callable[[], None]) -> None:
        self.controls.append(partial(st.button, label, f"{self.name}-{label}", on_click=action))

    def states(self, world: World, defaults: Mapping[str, int], barred: int = -1) -> list[int]:
        """A menu for each label. A click on the map takes the last place, and the rest move up."""
        names = {state: name for state, name in enumerate(world.names) if state != barred}

        def chosen() -> list[str]:
            return [self.values.get(label, world.names[at]) for label, at in defaults.items()]

        def pick(state: int) -> None:
            if state in names and names[state] != chosen()[-1]:
                self.values.update(zip(defaults, [*chosen()[1:], names[state]], strict=True))

        self.on_pick = pick
        return [
            world.index(self.menu(label, list(names.values()), name))
            for label, name in zip(defaults, chosen(), strict=True)
        ]

    def _ask(self, widget: Callable[..., Any], label: str, default: Any, **settings: Any) -> Any:
        value, keep = self.values.get(label, default), partial(self.values.__setitem__, label)
        name = f"{self.name}-{label}"
        self.controls.append(partial(synced, widget, label, name, value, keep, **settings))
        return value


@dataclass(frozen=True)
class Step:
    title: str
    scene: Callable[[Hand], Scene]
    question: Callable[[], Question] | None = None


@dataclass(frozen=True)
class Lesson:
    tab: str
    title: str
    steps: tuple[Step, ...]


def example(name: str, steps: Sequence[StepChoice] = (), **parameters: int) -> Study:
    return Study(world=BuiltIn(name=name, parameters={**parameters}), steps=tuple(steps))


def built(name: str, steps: Sequence[StepChoice] = (), **parameters: int) -> Placement:
    """Built from a study, so that Explore opens on exactly what the lesson showed."""
    return placement_of(example(name, steps, **parameters))


def covering(pairs: int = PAIRS) -> tuple[str, ...]:
    return ("covering",) * pairs


def direction(change: float, margin: float = 1e-9) -> int:
    """The right one of three answers: down, level within the margin, or up."""
    return 1 + int(change > margin) - int(change < -margin)
