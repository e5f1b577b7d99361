"""Moving from one race to another."""

from covercore.study.command import Command
from covercore.study.workspace import Workspace


class AnotherRace(Command):
    by: int = 1

    def change(self, workspace: Workspace) -> Workspace:
        study = workspace.study
        return workspace.showing(study.changed("race", max(study.race + self.by, 0)))
