"""A visitor steps up to the poster, or leaves it."""

from covercore.ui.challenge.commands import Move
from covercore.ui.challenge.model import Game


class StartPosterGame(Move):
    def moved(self, game: Game) -> Game:
        return game if game.on_poster else Game(on_poster=True)


class EndPosterGame(Move):
    def moved(self, game: Game) -> Game:
        return Game()
