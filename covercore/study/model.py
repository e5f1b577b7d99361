"""A study says all that is on screen. Undo, links and saved files are made of it.

Results are pure functions of a study. Its JSON is a released format: a new field needs a default,
and any other change needs a new version and a migration in `saving.py`.
"""

from typing import Any, Literal

from pydantic import Field, ValidationError

from covercore.base.cache import digest
from covercore.base.errors import MAX_OPTIONS, InputError
from covercore.graph.graph import Laplacian
from covercore.learning.settings import Learner
from covercore.study.draft import Draft
from covercore.study.sources import BuiltIn, Frozen, Source
from covercore.study.views import CompareView, LearnView, PaperView

MAX_STUDY_STEPS = MAX_OPTIONS // 2

# A step is a method's name, or the names of two states joined by hand.
StepChoice = str | tuple[str, str]


class Goal(Frozen):
    """The world's own goal, one drawn at random for each run, or the state with this name."""

    kind: Literal["default", "random", "state"] = "default"
    state: str = ""


class ExploreView(Frozen):
    method: str = "covering"
    eigenvector: int = Field(default=2, ge=2, le=8)
    curve: Literal["return", "steps"] = "return"
    cover_start: Literal["average", "worst"] = "average"
    walks: int = Field(default=4_000, ge=10, le=1_000_000)
    runs: int = Field(default=100, ge=2, le=10_000)


class Study(Frozen):
    world: Source = Field(default=BuiltIn(), discriminator="kind")
    steps: tuple[StepChoice, ...] = Field(default=(), max_length=MAX_STUDY_STEPS)
    undone: int = Field(
        default=0, ge=0, le=MAX_STUDY_STEPS
    )  # how many of the last steps wait for Redo
    laplacian: Laplacian = "combinatorial"
    goal: Goal = Goal()
    learner: Learner = Learner()
    seed: int = Field(default=0, ge=0, lt=2**32)
    explore: ExploreView = ExploreView()
    race: int = Field(default=0, ge=0, lt=2**32)  # which race the Race page shows
    draft: Draft = Draft()
    paper: PaperView = PaperView()
    compare: CompareView = CompareView()
    learn: LearnView = LearnView()

    @property
    def key(self) -> tuple[str, str]:
        return self.world.key, digest(self.model_dump_json(exclude={"world"}))

    @property
    def position(self) -> int:
        return max(len(self.steps) - self.undone, 0)

    @property
    def taken(self) -> tuple[StepChoice, ...]:
        return self.steps[: self.position]

    def at(self, position: int) -> "Study":
        """Undo or redo, until so many steps are taken."""
        return self.changed("undone", len(self.steps) - min(max(position, 0), len(self.steps)))

    def then(self, step: StepChoice) -> "Study":
        """Take a step. Undone steps are dropped, unless this is the next of them."""
        if self.undone and self.steps[self.position : self.position + 1] == (step,):
            return self.at(self.position + 1)
        if self.position == MAX_STUDY_STEPS:
            raise InputError(f"The limit is {MAX_OPTIONS} options.")
        return self.with_steps((*self.taken, step))

    def with_steps(self, steps: tuple[StepChoice, ...]) -> "Study":
        return self.changed("steps", steps).changed("undone", 0)

    def on(self, world: Source) -> "Study":
        """The same settings on another world, with no steps taken."""
        goal = Goal() if self.goal.kind == "state" else self.goal
        return self.changed("world", world).with_steps(()).changed("goal", goal)

    def value(self, path: str) -> Any:
        """A field by its dotted path, such as "learner.alpha"."""
        found: Any = self
        for name in path.split("."):
            found = getattr(found, name)
        return found

    def changed(self, path: str, value: Any) -> "Study":
        """A validated copy with one field, given by its dotted path, replaced."""
        try:
            return _replaced(self, path.split("."), value)
        except ValidationError as error:
            raise InputError(first_problem(error)) from None


def first_problem(error: ValidationError) -> str:
    problem = error.errors(include_input=False)[0]
    where = ".".join(map(str, problem["loc"]))[:80]
    what = problem["msg"].removeprefix("Value error, ")[:200]
    return f"{where}: {what[0].lower()}{what[1:]}." if where else f"{what}."


def _replaced(model: Any, path: list[str], value: Any) -> Any:
    name, *rest = path
    new = _replaced(getattr(model, name), rest, value) if rest else value
    kept = {field: getattr(model, field) for field in type(model).model_fields}
    return type(model)(**{**kept, name: new})
