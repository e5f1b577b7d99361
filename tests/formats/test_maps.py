import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from covercore.base.errors import InputError
from covercore.formats.loading import load
from covercore.formats.maps import read_map, write_map
from covercore.formats.reading import read

PLAIN = "S..#\n##.#\nG...\n"


@pytest.mark.parametrize(
    "text",
    [
        "a--w\nww-w\ng---",
        "3,4\nS..X\nXX.X\nG...",
        "S . . #\n# # . #\nG . . .",
        "S,.,.,#\r\n#,#,.,#\r\nG,.,.,.",
        "My map\n\n  S..# \n  ##.#\n  G...\n\n",
        "S  #\n## #\nG   ",
    ],
)
def test_dialects_agree(text):
    assert write_map(read(text).world()) == PLAIN


def test_a_maze_of_digits():
    for text in ("S,0,0,1,\n1,1,0,1,\nG,0,0,0,", "S001\n1101\nG000"):
        assert write_map(read(text, shape="maze", wall=1).world()) == PLAIN
    assert write_map(read("S 1 1 0\n0 0 1 0\nG 1 1 1", wall=0).world()) == PLAIN


def test_moving_ai_letters_are_terrain():
    world = read("type octile\nheight 2\nwidth 3\nmap\n.GS\n@TW").world()
    assert (world.names, world.start, world.goal) == (("0,0", "0,1", "0,2"), 0, (2,))


@pytest.mark.parametrize("name", ["four-room", "grid", "parr", "random-maze"])
def test_built_in_maps_round_trip(name):
    world = load(name, slip=0.1)
    again = read_map(write_map(world)).world(slip=0.1)
    assert (again.names, again.start, again.goal) == (world.names, world.start, world.goal)
    assert (again.transitions() != world.transitions()).nnz == 0


def test_only_plain_maps_are_written():
    for name in ("taxi", "race-track", "hanoi"):
        with pytest.raises(InputError, match="not a plain map"):
            write_map(load(name))


def test_the_start_picks_the_component():
    reading = read_map("S.#...")
    assert (reading.components, reading.default_component) == ((3, 2), 1)
    assert reading.world().names == ("0,0", "0,1")
    assert reading.world(0).names == read_map("..#...").world().names == ("0,3", "0,4", "0,5")
    assert "1 goal" in read_map("SG#G").world().notes[-1]
    assert read_map("G..").world().start == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "empty"),
        ("##\n##", "no floor"),
        ("S.#.G", "goal 0,4 cannot be reached"),
        ("S#G", "goal 0,2 cannot be reached"),
        ("S#.", "No move leaves"),
        ("S..\n.q.\n..G", "Line 2 has 'q' in cell 2"),
        ("S..\n...\n..", "Line 3 has 2 cells"),
        ("type octile\nheight 3\nwidth 2\nmap\n..\n..", "cut off"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=message):
        read_map(text).world()


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(1, 12), st.integers(2, 12), st.integers(0, 999))
def test_components_are_the_regions_of_floor(height, width, seed):
    floor = np.random.default_rng(seed).random((height, width)) < 0.6
    floor[0, :2] = True
    reading = read("\n".join(map("".join, np.where(floor, ".", "#"))))
    sizes = np.bincount(ndimage.label(floor)[0].ravel())[1:]
    assert reading.components == tuple(sorted(sizes, reverse=True))
    assert reading.world().states == sizes.max()
