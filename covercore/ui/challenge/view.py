"""The challenge on screen, for its own page and for the poster."""

import html
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

import streamlit as st

from covercore.base.estimate import significant
from covercore.figures.marks import Shading
from covercore.figures.spectral import eigenvector_shading
from covercore.figures.style import look
from covercore.graph.joining import lambda2_if_joined
from covercore.options.placement import Placement
from covercore.ui.challenge.model import (
    LEVELS,
    OPPONENTS,
    BestScores,
    Game,
    commentary,
    game_cover_time,
)
from covercore.ui.common.board import board
from covercore.ui.shell.component import mount
from covercore.ui.shell.widgets import synced
from covercore.ui.shell.working import working

_SCORES = BestScores()  # the one thing that the visitors of a server share


@dataclass
class Seat:
    """A game, kept apart from the visitor's study. The poster plays its show until `taken`."""

    game: Game = field(default_factory=Game)
    taken: bool = False

    def move(self, change: Callable[..., Game], *args: Any, **settings: Any) -> None:
        self.game = change(self.game, *args, **settings)
        _SCORES.enter(self.game, date.today())

    def clear(self) -> None:
        self.game, self.taken = Game(), False


def seat(name: str) -> Seat:
    return st.session_state.setdefault(f"seat-{name}", Seat())


def play(place: Seat, on_reset: Callable[[], None] | None = None) -> None:
    """Show the game. With `on_reset` it has a button that hands over to the next visitor."""
    game = place.game
    with working("opponent"):
        placed, rival = game.placed, game.rival
    with st.container(key="game"):
        _toolbar(place, on_reset)
        with st.container(horizontal=True, vertical_alignment="center"):
            mood = " won" if not game.left and game.lead > 0 else ""
            st.html(f'<p class="cc-call{mood}" role="status">{html.escape(commentary(game))}</p>')
            if not game.left:
                label = _onward_label(game)
                st.button(label, "onward", on_click=place.move, args=(Game.onward,), type="primary")
        left, right = st.columns(2)
        with left:
            mine = _panel(placed, "hand", _shading(game), game.first)
            title = f"You: {len(game.pairs)} of {LEVELS[game.level].pairs} pairs"
            mine |= {"title": title, "names": placed.world.names}
            mount("picking", mine, "mine", lambda state: place.move(Game.pick, state))
        with right:
            theirs = _panel(rival, game.opponent, eigenvector_shading(rival))
            if game.left:
                empty = rival.after(0)
                theirs |= {"picture": board(empty).shaded(eigenvector_shading(empty)), "veiled": 1}
            mount("picking", theirs, "theirs")


def _toolbar(place: Seat, on_reset: Callable[[], None] | None) -> None:
    game = place.game
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        synced(
            st.segmented_control,
            "Level",
            "level",
            game.level,
            lambda level: place.move(Game.on_level, level),
            options=range(len(LEVELS)),
            format_func=lambda level: f"{level + 1} · {LEVELS[level].label}",
            required=True,
            label_visibility="collapsed",
        )
        st.button(
            "Undo", "take-back", on_click=place.move, args=(Game.undo,), icon=":material/undo:"
        )
        synced(st.toggle, "Hint", "hint", game.hint, lambda on: place.move(replace, hint=on))
        best = _SCORES.best(game.level, date.today())
        score = "none yet" if best is None else significant(best, 4)
        st.html(f'<p class="cc-best">Today’s best: <b>{score}</b></p>')
        if on_reset:
            st.button("Start over", "start-over", on_click=on_reset, icon=":material/restart_alt:")


def _onward_label(game: Game) -> str:
    if game.opponent == OPPONENTS[-1]:
        return "Next level" if game.level + 1 < len(LEVELS) else "Play again"
    return "Face the last opponent" if game.lead > 0 else "Try again"


def _shading(game: Game) -> Shading:
    if game.first is None or not game.hint:
        return eigenvector_shading(game.placed)
    return Shading(lambda2_if_joined(game.placed.graph, game.first).lambda2, "", signed=False)


def _panel(
    placed: Placement, method: str, shading: Shading, selected: int | None = None
) -> dict[str, Any]:
    return {
        "title": look(method).label,
        "colour": look(method).colour,
        "value": f"λ₂ = {significant(placed.lambda2, 4)}",
        "detail": f"Cover time {game_cover_time(placed)} steps",
        "picture": board(placed, [] if selected is None else [selected]).shaded(shading),
    }
