import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import covercore as cc
from covercore.study.draft import THREE_ROOMS, Draft
from covercore.ui.build import boards
from covercore.ui.build.figures import board_picture


@st.composite
def any_board(draw):
    rows, columns = draw(st.integers(1, 6)), draw(st.integers(1, 6))
    row = st.text("#..", min_size=columns, max_size=columns)
    board = "".join(draw(row) + "\n" for _ in range(rows))
    cell = st.tuples(st.integers(-1, rows), st.integers(-1, columns))
    for mark in "SG":
        board = boards.painted(board, mark, [draw(cell)])
    return board


@settings(derandomize=True, max_examples=300, deadline=None)
@given(any_board())
def test_any_board_is_explained_or_has_the_right_lambda2(board):
    assert boards.board_from_text(board) == Draft(board=board).board
    found, rows = boards.appraise(board), board.split()
    graph = nx.grid_2d_graph(*boards.size_of(board))
    graph.remove_nodes_from([(y, x) for y, x in list(graph) if rows[y][x] == "#"])
    marks = {rows[y][x]: (y, x) for y, x in graph}
    if "S" in marks and "G" in marks:
        assert bool(found.problem) != nx.has_path(graph, marks["S"], marks["G"])
    if found.world is None:
        assert found.problem
        return
    start = tuple(map(int, found.world.names[found.world.start].split(",")))
    part = graph.subgraph(nx.node_connected_component(graph, start))
    placed = cc.Placement(found.world)
    assert placed.lambda2 == pytest.approx(nx.laplacian_spectrum(part)[1])
    assert any("hatched" in note for note in found.notes) == (len(part) < len(graph))
    assert board_picture(board, placed)["rows"] == rows
    if not found.problem:
        assert boards.drawn_source(board).build().key == found.world.key


@pytest.mark.parametrize(
    ("board", "cause"), [("##\n", "no floor"), ("S#G\n", "No move"), ("S.#G\n", "walled off")]
)
def test_an_unfinished_board_cannot_be_explored(board, cause):
    with pytest.raises(cc.InputError, match=cause):
        boards.drawn_source(board)


def test_paint_spares_the_marks_and_marks_move():
    row = [(0, column) for column in range(-1, 6)]
    assert boards.painted("S..G\n", "#", row) == "S##G\n"
    assert boards.painted("S##G\n", "S", row) == ".#SG\n"
    assert boards.painted("S.GG\n", "G", [(0, 1)]) == "SG..\n"


def test_resizing_keeps_the_drawing_and_the_marks():
    assert boards.resized("S#\n.G\n", 3, 3) == "S#.\n.G.\n...\n"
    assert boards.resized("S#.\n...\n..G\n", 2, 2) == "S#\n.G\n"


def test_other_dialects_templates_and_limits():
    assert boards.board_from_text("a-w\n--g") == "S.#\n..G\n"
    sizes = {name: boards.appraise(make(THREE_ROOMS)) for name, make in boards.TEMPLATES.items()}
    assert [name for name, found in sizes.items() if found.problem] == ["Solid rock"]
    assert np.isclose(cc.Placement(sizes["Four rooms"].world).lambda2, 0.022903, atol=1e-6)
    with pytest.raises(cc.InputError, match="200 cells a side"):
        boards.board_of(cc.load("grid", size=201))
    with pytest.raises(cc.InputError, match="not a plain map"):
        boards.board_of(cc.load("taxi"))
