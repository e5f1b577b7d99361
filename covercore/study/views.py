"""The Compare and Learn pages' parts of a study."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from covercore.base.errors import MAX_OPTIONS
from covercore.learning.settings import CEO, MAX_EPISODES, Discovery, Schedule
from covercore.options.registry import METHODS
from covercore.study.sources import Frozen

MOST_RUNS = 10_000
LEARNING_METHODS = (*METHODS, CEO)


def _among(known: tuple[str, ...]) -> AfterValidator:
    def check(names: tuple[str, ...]) -> tuple[str, ...]:
        for name in names:
            if name not in known:
                raise ValueError(f"There is no method named {name[:60]!r}")
        return tuple(dict.fromkeys(names))

    return AfterValidator(check)


Budget = Annotated[int, Field(ge=2, le=MAX_OPTIONS, multiple_of=2)]
_USUAL_RIVALS = ("covering", "eigen", "refined", "explorer")


class CompareView(Frozen):
    methods: Annotated[tuple[str, ...], _among(tuple(METHODS))] = _USUAL_RIVALS
    options: Budget = 8
    own: bool = True  # also show the steps taken in Explore
    thorough: bool = False
    tab: Literal["maps", "drawings", "trends"] = "maps"
    measure: Literal["lambda2", "cover", "hitting", "paper", "first_visit"] = "lambda2"


class LearnView(Frozen):
    methods: Annotated[tuple[str, ...], _among(LEARNING_METHODS)] = ("covering", "eigen")
    options: Budget = 8
    discovery: Discovery = "offline"
    schedule: Schedule = Schedule()
    anywhere: bool = False
    runs: int = Field(default=100, ge=2, le=MOST_RUNS)
    tab: Literal["curves", "counts", "maps", "replay", "known", "goals"] = "curves"
    curve: Literal["return", "steps"] = "return"
    most_options: Budget = 32  # in the sweep over option counts
    goal_runs: int = Field(default=30, ge=2, le=MOST_RUNS)
    # What is looked at closely. Each gives way to the nearest that exists.
    focus: str = Field(default="covering", max_length=60)
    run: int = Field(default=1, ge=1, le=MOST_RUNS)
    episode: int = Field(default=1, ge=1, le=MAX_EPISODES)

    @property
    def focused(self) -> str:
        return self.focus if self.focus in self.methods else next(iter(self.methods), "none")


OVERVIEW = "overview"


class PaperView(Frozen):
    claim: str = Field(default="table1", max_length=60)  # a claim's id, or OVERVIEW
