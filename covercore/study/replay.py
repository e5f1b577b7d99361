"""From a study to its placement and its task."""

from covercore.base.errors import InputError
from covercore.base.progress import stage
from covercore.graph.spectrum import spectrum
from covercore.options.discovery import add_pair, add_step
from covercore.options.placement import Placement, Step
from covercore.options.registry import METHODS, method_named
from covercore.study.model import Study
from covercore.study.sources import world_of


class StepFailed(InputError):
    """A step cannot be taken. The `good` steps before it can."""

    def __init__(self, message: str, good: int) -> None:
        super().__init__(message)
        self.good = good


def placement_of(study: Study) -> Placement:
    """Replay the steps taken. Each is cached, so only a new one costs time."""
    placed = Placement(world_of(study.world), study.laplacian)
    for number, step in enumerate(study.taken):
        with stage(number / study.position, (number + 1) / study.position, "Placing options"):
            try:
                if isinstance(step, str):
                    placed = add_step(placed, step, study.seed)
                else:
                    placed = add_pair(placed, *step)
            except InputError as error:
                raise StepFailed(str(error), number) from None
    return placed


def goal_of(study: Study) -> tuple[int, ...] | str:
    """The goal as the learner takes it: state numbers, or "random"."""
    world = world_of(study.world)
    if study.goal.kind != "state":
        return "random" if study.goal.kind == "random" else world.goal
    state = world.index(study.goal.state)
    if state == world.start:
        raise InputError("The goal cannot be the start.")
    return (state,)


def checked(study: Study) -> Placement:
    """The study's placement, once its names are known to exist and its spectrum is at hand."""
    method_named(study.explore.method)
    goal_of(study)
    placed = placement_of(study)
    for steps in range(len(placed.steps) + 1):
        with stage(0.5, 1, "Finding eigenvectors"):
            spectrum(placed.after(steps).graph, study.laplacian)
    return placed


def next_step(study: Study, placed: Placement) -> Step | None:
    """What Add pair would do, where that is quick to find out."""
    method = METHODS[study.explore.method]
    if method.whole_set or placed.world.states > method.previewed_up_to:
        return None
    try:
        return add_step(placed, method.name, study.seed).steps[-1]
    except InputError:
        return None
