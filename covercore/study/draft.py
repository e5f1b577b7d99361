"""The Build page's part of a study: the map being drawn, however unfinished, and the gallery."""

from typing import Literal

from pydantic import Field, field_validator

from covercore.study.sources import BuiltIn, Frozen
from covercore.worlds.gallery import GALLERY

MAX_SIDE = 200
MAX_TYPED = 100_000
GRAPHS = {kind.name: kind for kind in GALLERY}

THREE_ROOMS = """\
S.....#............
......#............
...................
......#............
......#............
......##########.##
......#............
......#............
......#............
......#............
......#...........G
"""


class Draft(Frozen):
    way: Literal["draw", "gallery", "upload"] = Field(default="draw", title="Way in")
    tab: Literal["drawing", "text"] = Field(default="drawing", title="Beside the map")
    board: str = Field(default=THREE_ROOMS, pattern=r"^([#.SG]+\n)+$", max_length=MAX_TYPED)
    # Text that is no map yet, kept to be mended.
    typed: str = Field(default="", max_length=MAX_TYPED, title="The typed map")
    graph: BuiltIn = BuiltIn(name="barbell")

    @field_validator("board")
    @classmethod
    def _is_rectangle(cls, board: str) -> str:
        rows = board.split()
        if len(set(map(len, rows))) > 1 or max(len(rows), len(rows[0])) > MAX_SIDE:
            raise ValueError(f"A drawn map is a rectangle of at most {MAX_SIDE} cells a side")
        return board

    @field_validator("graph")
    @classmethod
    def _is_in_gallery(cls, graph: BuiltIn) -> BuiltIn:
        if graph.name not in GRAPHS:
            raise ValueError(f"The gallery has no graph named {graph.name[:60]!r}")
        graph.settings()
        return graph
