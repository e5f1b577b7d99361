"""Beat the algorithm: place a few pairs by hand, for a higher λ₂ than a method reaches."""

import threading
from dataclasses import dataclass, replace
from datetime import date

from covercore.base.errors import InputError
from covercore.base.estimate import Estimate
from covercore.graph.spectrum import same_lambda2
from covercore.measures import cover_time
from covercore.options.discovery import add_pair, discover
from covercore.options.placement import Placement
from covercore.study.sources import BuiltIn, world_of

OPPONENTS = ("covering", "refined")
_WALKS = 2_000


@dataclass(frozen=True)
class Level:
    label: str
    source: BuiltIn
    pairs: int


LEVELS = (
    Level("Rooms", BuiltIn(name="four-room"), 2),
    Level("Maze", BuiltIn(name="random-maze", parameters={"size": 6}), 3),
    Level("Hanoi", BuiltIn(name="hanoi"), 4),
)


@dataclass(frozen=True)
class Game:
    """One visitor's attempt. Each move gives a new game."""

    level: int = 0
    pairs: tuple[tuple[str, str], ...] = ()
    first: int | None = None  # the state that waits for a partner
    opponent: str = OPPONENTS[0]
    hint: bool = False
    refusal: str = ""  # why the last pick was no pair

    @property
    def left(self) -> int:
        return LEVELS[self.level].pairs - len(self.pairs)

    @property
    def placed(self) -> Placement:
        placed = Placement(world_of(LEVELS[self.level].source))
        for pair in self.pairs:
            placed = add_pair(placed, *pair)
        return placed

    @property
    def rival(self) -> Placement:
        level = LEVELS[self.level]
        return discover(world_of(level.source), self.opponent, 2 * level.pairs)

    @property
    def lead(self) -> float:
        """How far the visitor's λ₂ lies above the opponent's, as a share of it; 0 in a tie."""
        mine, theirs = self.placed.lambda2, self.rival.lambda2
        return 0.0 if same_lambda2(mine, theirs) else mine / theirs - 1

    def pick(self, state: int) -> "Game":
        """The first pick chooses a state, and the second joins it to another, or lets it go."""
        placed = self.placed
        if not self.left or not 0 <= state < placed.world.states:
            return self
        if self.first is None or self.first == state:
            return replace(self, first=state if self.first is None else None, refusal="")
        a, b = placed.world.named([self.first, state])
        try:
            add_pair(placed, a, b)
        except InputError:
            return replace(self, refusal="Those two are joined already. Pick one farther away.")
        return replace(self, pairs=(*self.pairs, (a, b)), first=None, refusal="")

    def undo(self) -> "Game":
        pairs = self.pairs[:-1] if self.first is None else self.pairs
        return replace(self, pairs=pairs, first=None, refusal="")

    def on_level(self, level: int) -> "Game":
        return Game(level, hint=self.hint)

    def onward(self) -> "Game":
        """After a win comes the last opponent, and then the next level. A loss is tried again."""
        if self.opponent == OPPONENTS[-1]:
            return self.on_level((self.level + 1) % len(LEVELS))
        return replace(self, opponent=OPPONENTS[-1]) if self.lead > 0 else self.on_level(self.level)


class BestScores:
    """The day's highest λ₂ on each level."""

    def __init__(self) -> None:
        self._best: dict[int, tuple[date, float]] = {}
        self._lock = threading.Lock()

    def best(self, level: int, today: date) -> float | None:
        day, score = self._best.get(level, (None, None))
        return score if day == today else None

    def enter(self, game: Game, today: date) -> None:
        """Count a game, if it is complete."""
        if not game.left:
            score = game.placed.lambda2
            with self._lock:
                self._best[game.level] = (today, max(score, self.best(game.level, today) or 0))


def game_cover_time(placed: Placement) -> Estimate:
    return cover_time(placed, _WALKS)


def commentary(game: Game) -> str:
    """What to do next, or who won."""
    if not game.left:
        return _verdict(game)
    if game.refusal:
        return game.refusal
    if game.first is not None and game.hint:
        return "Now pick its partner. The darker a state, the higher λ₂ will be."
    if game.first is not None:
        return "Now pick its partner. Try the opposite colour."
    if not game.pairs:
        return "Pick two states to join by a shortcut. The better connected, the higher λ₂."
    placed = game.placed
    stalled = same_lambda2(placed.after(len(game.pairs) - 1).lambda2, placed.lambda2)
    effect = "λ₂ held still: one pair cannot ease two equal bottlenecks" if stalled else "λ₂ rose"
    return f"{effect}. {game.left} more to place."


def _verdict(game: Game) -> str:
    name, margin = f"{game.opponent} options", 100 * abs(game.lead)
    by = f"{margin:.0f}%" if margin >= 1 else "under 1%"
    if game.lead == 0:
        return f"A tie: you matched {name} exactly."
    if game.lead < 0:
        return f"{name.capitalize()} win: your λ₂ is {by} lower."
    return f"You win! Your λ₂ beats {name} by {by}."
