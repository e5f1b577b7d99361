"""The lessons in order, and one learner's place in them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from covercore.base.errors import InputError
from covercore.ui.lessons.course import fiedler, laplacian, one_edge, options, paradox, walks
from covercore.ui.lessons.course import spectral_drawing as drawing
from covercore.ui.lessons.parts import Hand, Lesson, Step

LESSONS = tuple(
    module.LESSON for module in (walks, laplacian, fiedler, drawing, one_edge, paradox, options)
)
# Each step as its lesson's number and its own, both from 1, as in a link.
PLACES = [
    (number, step + 1)
    for number, lesson in enumerate(LESSONS, 1)
    for step in range(len(lesson.steps))
]
Place = tuple[int, int]


@dataclass
class Progress:
    place: Place = PLACES[0]
    guesses: dict[Place, int | None] = field(default_factory=dict)  # None: revealed with no guess
    values: dict[Place, dict[str, Any]] = field(default_factory=lambda: defaultdict(dict))

    @property
    def lesson(self) -> Lesson:
        return LESSONS[self.place[0] - 1]

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.place[1] - 1]

    @property
    def asking(self) -> bool:
        return self.step.question is not None and self.place not in self.guesses

    @property
    def link(self) -> dict[str, str]:
        return {"lesson": str(self.place[0]), "step": str(self.place[1])}

    def hand(self) -> Hand:
        return Hand("lesson-{}-{}".format(*self.place), self.values[self.place], not self.asking)

    def go(self, place: Place) -> None:
        self.place = place

    def forward(self) -> None:
        """An open question is revealed first, so a clicker cannot skip its answer."""
        if self.asking:
            self.guesses[self.place] = None
        else:
            self.place = PLACES[min(PLACES.index(self.place) + 1, len(PLACES) - 1)]

    def back(self) -> None:
        self.place = PLACES[max(PLACES.index(self.place) - 1, 0)]

    def follow(self, link: Mapping[str, str]) -> None:
        self.place = PLACES[0]
        lesson = _number(link, "lesson", len(LESSONS))
        self.place = (lesson, 1)
        self.place = (lesson, _number(link, "step", len(self.lesson.steps)))


def rehearse() -> None:
    """Work out every step once, so that none keeps a class waiting."""
    for lesson in LESSONS:
        for step in lesson.steps:
            step.scene(Hand(revealed=True))


def _number(link: Mapping[str, str], name: str, last: int) -> int:
    text = link.get(name, "1")
    if text not in map(str, range(1, last + 1)):
        raise InputError(f"This link asks for {name} {text[:20]!r}, but they run from 1 to {last}.")
    return int(text)
