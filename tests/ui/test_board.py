import numpy as np
import pytest
from plotly.io.json import to_json_plotly

from covercore.options.placement import Placement
from covercore.ui.common.board import board
from covercore.ui.race.figures import cover_distributions, lane_pictures
from covercore.ui.race.model import race, with_options
from covercore.worlds.registry import WORLDS


@pytest.mark.parametrize("name", WORLDS)
def test_every_state_that_is_drawn_has_its_own_place_inside_the_frame(name):
    drawn = board(Placement(WORLDS[name].build()))
    left, top, wide, high = drawn.picture["frame"]
    assert (drawn.xy > [left, top]).all()
    assert (drawn.xy < [left + wide, top + high]).all()
    assert len(np.unique(drawn.xy[drawn.shown], axis=0)) == len(drawn.shown)


def test_a_large_race_stays_small_and_leaves_no_hole_in_the_board():
    lanes = race(with_options(Placement(WORLDS["grid"].build(size=100))))
    assert len(to_json_plotly(lane_pictures(lanes))) < 1_300_000
    drawn = board(lanes[0].placed)
    assert len(drawn.shown) == len(np.unique(drawn.xy, axis=0)) <= 6_000


def test_the_distributions_mark_this_race():
    lanes = race(with_options(Placement(WORLDS["four-room"].build())), 3)
    marks = [shape["x0"] for shape in cover_distributions(lanes).layout["shapes"]]
    assert marks == [lane.walk.length for lane in lanes]
