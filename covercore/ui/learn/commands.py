"""Choosing the goal on the map of every goal."""

from covercore.study.command import Command
from covercore.study.commands import MoveGoal
from covercore.study.sources import world_of
from covercore.study.workspace import Workspace


class PickGoal(Command):
    """A click on a state of the world with this key. It counts only while that world is open."""

    world: str
    value: int = 0

    def change(self, workspace: Workspace) -> Workspace:
        source = workspace.study.world
        names = world_of(source).names
        if self.world != source.key or not 0 <= self.value < len(names):
            return workspace
        return MoveGoal(value=names[self.value]).change(workspace)
