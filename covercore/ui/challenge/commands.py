"""The moves of Beat the algorithm. Each names the round that it was made in, where that matters."""

from covercore.study.command import Command
from covercore.study.workspace import Workspace
from covercore.ui.challenge.model import Game


class Move(Command):
    def moved(self, game: Game) -> Game:
        raise NotImplementedError

    def change(self, workspace: Workspace) -> Workspace:
        game = self.moved(Game.of(workspace.study))
        return workspace.showing(workspace.study.changed("challenge", game.model_dump()))


class PickOnBoard(Move):
    level: int
    value: int = 0

    def moved(self, game: Game) -> Game:
        return game.pick(self.value) if game.level == self.level else game


class TakeBack(Move):
    def moved(self, game: Game) -> Game:
        return game.undo()


class ChooseLevel(Move):
    value: int = 0

    def moved(self, game: Game) -> Game:
        return game.on_level(self.value)


class GoOnward(Move):
    """Past the finished round against this opponent. A second tap finds that round gone."""

    opponent: str

    def moved(self, game: Game) -> Game:
        return game.onward() if game.opponent == self.opponent and not game.left else game
