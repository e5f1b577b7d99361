"""Read and touch the canvas boards of the race, the challenge and the poster."""

import re

from covercore.ui.challenge.model import Game
from covercore.ui.common.board import board

WINNING = (12, 90, 19, 84)  # states of the first level: one in each room


def tap(page, *states):
    """Touch these states of the first level."""
    panel = page.locator(".st-key-mine .cc-panel")
    panel.scroll_into_view_if_needed()
    for x, y in board(Game().placed).xy[list(states)].tolist():
        point = panel.evaluate(
            """({ view, surface }, place) => {
                const { x, y } = new DOMPoint(...place).matrixTransform(view.pen.getTransform());
                const { left, top } = surface.getBoundingClientRect();
                return [left + x / devicePixelRatio, top + y / devicePixelRatio];
            }""",
            [x, y],
        )
        page.touchscreen.tap(*point)


def numbers(page):
    """The large number on each panel."""
    texts = page.locator(".cc-panel strong").all_inner_texts()
    return [float(re.search(r"[0-9][0-9,.]*", text)[0].replace(",", "")) for text in texts]
