"""Moving through the slides, guessing, and the choices made on each slide."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeGuard

from pydantic import AfterValidator, Field, NonNegativeInt

from covercore.study.command import Command
from covercore.study.workspace import Workspace
from covercore.ui.lessons.outline import PLACES, Place, is_asking, place_of

# A graph's edits: the pairs whose edge is switched, and the state that waits for a second click.
TOGGLED, SELECTED = "toggled", "selected"

_PLACES = {place.name: place for place in PLACES}


def _existing(slide: str) -> str:
    if slide not in _PLACES:
        raise ValueError("there is no such slide")
    return slide


SlideName = Annotated[str, AfterValidator(_existing)]
ShortText = Annotated[str, Field(max_length=60)]


class NextSlide(Command):
    """An open question is revealed first, so a clicker cannot skip its answer."""

    def change(self, workspace: Workspace) -> Workspace:
        view = workspace.study.lessons
        if is_asking(view):
            return GuessAnswer(slide=place_of(view).name).change(workspace)
        return _moved(workspace, 1)


class PreviousSlide(Command):
    def change(self, workspace: Workspace) -> Workspace:
        return _moved(workspace, -1)


class GoToSlide(Command):
    slide: SlideName

    def change(self, workspace: Workspace) -> Workspace:
        return _at(workspace, _PLACES[self.slide])


class GuessAnswer(Command):
    """Reveal a slide's answer. Only the first guess counts."""

    slide: SlideName
    answer: NonNegativeInt | None = None

    def change(self, workspace: Workspace) -> Workspace:
        guesses = {self.slide: self.answer, **workspace.study.lessons.guesses}
        return workspace.showing(workspace.study.changed("lessons.guesses", guesses))


class SlideCommand(Command):
    """It changes the choices of the slide that it names, whichever slide is on screen by then."""

    slide: SlideName

    def change(self, workspace: Workspace) -> Workspace:
        before = workspace.study.lessons.choices
        after = {**before, self.slide: self.changed(before.get(self.slide, {}))}
        choices = {slide: values for slide, values in after.items() if values}
        return workspace.showing(workspace.study.changed("lessons.choices", choices))

    def changed(self, values: Mapping[str, Any]) -> dict[str, Any]:
        raise NotImplementedError


class SetSlideChoice(SlideCommand):
    name: ShortText
    value: int | ShortText = 0

    def changed(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {**values, self.name: self.value}


class CountSlideClick(SlideCommand):
    """Add one to a count that starts at zero."""

    name: ShortText

    def changed(self, values: Mapping[str, Any]) -> dict[str, Any]:
        count = values.get(self.name)
        return {**values, self.name: count + 1 if is_index(count) else 1}


class ResetSlide(SlideCommand):
    def changed(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {}


class PickSlideState(SlideCommand):
    """A click on a map. Its state goes to the last of these menus, and the rest move up."""

    defaults: Annotated[dict[ShortText, int], Field(min_length=1)]  # by menu
    value: NonNegativeInt = 0
    barred: int | None = None

    def changed(self, values: Mapping[str, Any]) -> dict[str, Any]:
        states = [values.get(name, default) for name, default in self.defaults.items()]
        if self.value in (states[-1], self.barred):
            return dict(values)
        return {**values, **dict(zip(self.defaults, [*states[1:], self.value], strict=True))}


class EditSlideGraph(SlideCommand):
    """A click on a pair adds or removes its edge. So do two clicks on states."""

    value: Annotated[tuple[Annotated[int, Field(ge=0, le=25)], ...], Field(max_length=2)] = ()

    def changed(self, values: Mapping[str, Any]) -> dict[str, Any]:
        toggled, selected, ends = toggled_pairs(values), values.get(SELECTED), set(self.value)
        if len(ends) == 1 and is_index(selected):
            ends ^= {selected}
        if len(ends) == 2:
            toggled ^= {(min(ends), max(ends))}
        edits: dict[str, Any] = {TOGGLED: sorted(map(list, toggled))} if toggled else {}
        return edits | {SELECTED: ends.pop()} if len(ends) == 1 else edits


def is_index(value: Any) -> TypeGuard[int]:
    return type(value) is int and value >= 0


def toggled_pairs(values: Mapping[str, Any]) -> set[tuple[int, int]]:
    """Without any entry that is no pair of numbers, since a link may hold anything."""
    listed = values.get(TOGGLED)
    pairs = [one for one in listed if isinstance(one, list)] if isinstance(listed, list) else []
    return {(pair[0], pair[1]) for pair in pairs if len(pair) == 2 and all(map(is_index, pair))}


def _moved(workspace: Workspace, by: int) -> Workspace:
    index = PLACES.index(place_of(workspace.study.lessons)) + by
    return _at(workspace, PLACES[min(max(index, 0), len(PLACES) - 1)])


def _at(workspace: Workspace, place: Place) -> Workspace:
    study = workspace.study.changed("lessons.lesson", place.lesson)
    return workspace.showing(study.changed("lessons.step", place.step))
