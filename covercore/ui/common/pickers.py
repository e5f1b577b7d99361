"""Controls that several pages share: the world, its size, the goal and the learner."""

from collections.abc import Callable

from covercore.base.text import shortened
from covercore.study.command import Command
from covercore.study.commands import ChooseWorld, ReshapeWorld
from covercore.study.model import Study
from covercore.study.sources import BuiltIn, MapSource, world_of
from covercore.study.workspace import Workspace
from covercore.ui.common import settings
from covercore.ui.shell import controls
from covercore.worlds.registry import WORLDS


def world_picker(workspace: Workspace) -> str:
    """The visitor's own worlds, the latest first, and then the built-in ones."""
    source = workspace.study.world
    labels: dict[str, str] = {}
    built_in = {name: kind.label for name, kind in WORLDS.items()}
    for own in (source, *(study.world for study in reversed(workspace.left))):
        if not isinstance(own, BuiltIn) and own.identity not in labels:
            title = shortened(own.title) or "Your world"
            taken = {*labels.values(), *built_in.values()}
            names = (title, *(f"{title} ({number})" for number in range(2, len(taken) + 2)))
            labels[own.identity] = next(name for name in names if name not in taken)
    options = labels | built_in
    return controls.select(
        "World", ChooseWorld(), options, source.identity, look="unlabelled world"
    )


def world_settings(study: Study) -> list[str]:
    """Size, slip and the like for the open world, then the Laplacian and the seed."""
    source, shape = study.world, ""
    if isinstance(source, MapSource):
        shape = settings.number(study, "world.slip", 0.05)
    elif isinstance(source, BuiltIn) and WORLDS[source.name].parameters:
        shape = parameter_inputs(
            source, lambda name: ReshapeWorld(world=source.name, parameter=name)
        )
    laplacians = {"combinatorial": "Combinatorial", "normalized": "Normalized"}
    laplacian, seed = (
        settings.select(study, "laplacian", laplacians),
        settings.number(study, "seed"),
    )
    return [shape, controls.row(laplacian, seed, look="fill")]


def parameter_inputs(source: BuiltIn, command_for: Callable[[str], Command]) -> str:
    boxes = (
        controls.number(
            rule.label,
            command_for(rule.name),
            source.parameters.get(rule.name, rule.default),
            low=rule.low,
            high=rule.high,
            step=1 if isinstance(rule.default, int) else 0.05,
        )
        for rule in WORLDS[source.name].parameters
    )
    return controls.row(*boxes, look="fill")


def goal_picker(study: Study) -> str:
    labels = {"default": "Usual goal", "random": "Random goal each run"}
    if study.goal.state:
        labels["state"] = "Your goal"
    return settings.select(study, "goal.kind", labels, "unlabelled goal")


def curve_picker(study: Study, path: str) -> str:
    return settings.choice(study, path, {"return": "Return", "steps": "Steps"})


def learner_settings(study: Study) -> list[str]:
    usual_steps = f"{world_of(study.world).episode_steps:,}"
    lengths = (
        settings.number(study, "learner.episodes", 10),
        settings.number(study, "learner.steps", 100, placeholder=usual_steps),
    )
    rates = (
        settings.number(study, f"learner.{name}", 0.01) for name in ("alpha", "gamma", "epsilon")
    )
    interrupting = (
        "Lets every agent leave an option half way, so that it need not settle on detours."
    )
    return [
        controls.row(*lengths, look="fill"),
        controls.row(*rates, look="fill"),
        settings.toggle(study, "learner.primitive_updates"),
        settings.toggle(study, "learner.intra_option", interrupting),
    ]
