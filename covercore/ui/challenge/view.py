"""The challenge on screen, for its own page and for the poster."""

import html
from datetime import date

import streamlit as st

from covercore.base.estimate import significant
from covercore.ui.challenge.commands import ChooseLevel, GoOnward, TakeBack
from covercore.ui.challenge.figures import opponent_panel, own_panel
from covercore.ui.challenge.model import LEVELS, OPPONENTS, BestScores, Game, commentary
from covercore.ui.common import settings
from covercore.ui.shell import controls
from covercore.ui.shell.component import mount, say, show, show_row, use_styles
from covercore.ui.shell.progress import working
from covercore.ui.shell.session import workspace

_SCORES = BestScores()  # the one thing that the visitors of a server share
_SCORE_SECONDS = 4


def show_page() -> None:
    show_game()
    with st.container(key="rules"):
        say(
            "The higher λ₂ wins. Colour shows the Fiedler vector: green and purple lie far apart. "
            "Cover time is sampled (95% interval), and does not always fall when λ₂ rises."
        )


def show_game(*more_controls: str) -> None:
    study = workspace().study
    game = Game.of(study)
    use_styles("common/board", "challenge/challenge")
    with working("opponent"):
        mine, theirs = own_panel(game), opponent_panel(game)
    _SCORES.enter(game, date.today())
    levels = {number: f"{number + 1} · {level.label}" for number, level in enumerate(LEVELS)}
    with st.container(key="game"):
        with st.container(horizontal=True, vertical_alignment="center", key="game-controls"):
            show_row(
                "moves",
                controls.choice("Level", ChooseLevel(), levels, game.level),
                controls.button("Undo", TakeBack(), icon="undo"),
                settings.toggle(study, "challenge.hint"),
                *more_controls,
            )
            with st.container(width="content"):
                _best_score(game.level)
        show("call", _call(game))
        with st.container(key="boards"):
            mount("challenge/picking", mine, "mine")
            mount("challenge/picking", theirs, "theirs")


@st.fragment(run_every=_SCORE_SECONDS)
def _best_score(level: int) -> None:
    """Others set it, so it is read again on a screen that nobody touches."""
    best = _SCORES.best(level, date.today())
    score = "none yet" if best is None else significant(best, 4)
    st.html(f'<p class="cc-best">Today’s best: <b>{score}</b></p>')


def _call(game: Game) -> str:
    look = "cc-call won" if not game.left and game.lead > 0 else "cc-call"
    words = f'<p class="{look}" role="status">{html.escape(commentary(game))}</p>'
    if game.left:
        return controls.row(words, look="cc-calling")
    onward = controls.button(_onward_label(game), GoOnward(opponent=game.opponent), "primary once")
    return controls.row(words, onward, look="cc-calling")


def _onward_label(game: Game) -> str:
    if game.opponent == OPPONENTS[-1]:
        return "Next level" if game.level + 1 < len(LEVELS) else "Play again"
    return "Face the last opponent" if game.lead > 0 else "Try again"
