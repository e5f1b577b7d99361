"""Lessons 1 to 4: at every setting, the words agree with the figure and with NetworkX."""

import re
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from covercore.figures.spectral import drawing_positions
from covercore.ui.lessons.course.laplacian import TRIANGLES
from covercore.ui.lessons.parts import built, covering
from tests.ui.lesson_support import (
    Shown,
    arcs,
    array,
    eigen,
    every_setting,
    hitting,
    laplacian,
    network,
    number,
    places,
    points,
    rounded,
    shades,
    states_at,
)

ROOMS = built("four-room")
GRAPH = network(ROOMS)
DOORS = {ROOMS.world.index(name) for name in ("2,5", "9,5", "5,1", "6,8")}
ROOM_STATES = [sorted(room) for room in nx.connected_components(GRAPH.subgraph(set(GRAPH) - DOORS))]
AT_DOORS = np.array([bool(DOORS & set(edge)) for edge in GRAPH.edges])
A, B = np.array(GRAPH.edges).T


def walk_on(figure):
    walk = states_at(figure, points(figure.data[-2]))
    assert nx.is_path(GRAPH, walk)
    assert (shades(figure) == np.bincount(walk, minlength=len(GRAPH))).all()
    return walk


def green(figure):
    return set(np.flatnonzero(shades(figure) < 0).tolist())


def marked_edges(figure):
    return int(np.isnan(array(figure.data[-1]["x"])).sum())


def mode(shown):
    """The index of the chosen eigenvector."""
    return "₁₂₃₄₅₆₇".index(shown.chosen["Eigenvector"][1])


@pytest.mark.parametrize("walk", [0, 7])
def test_1_1_the_walk_is_the_one_described(walk):
    for shown in every_setting("1.1", {"Another walk": walk}):
        path = walk_on(shown.figures[0])
        steps, seen = len(path) - 1, len(set(path))
        assert shown.read("has # states. After # step") == [len(GRAPH), steps]
        assert f"seen {'all' if seen == len(GRAPH) else seen} of them" in shown.text
        assert steps == shown.chosen["Steps"] or "and stops" in shown.text
        old = sum(state in path[:at] for at, state in enumerate(path))
        assert shown.cards == [str(seen), f"{old / max(steps, 1):.0%}"]


@pytest.mark.parametrize("walk", range(4))
def test_1_2_the_far_corner(walk):
    goal, shown = ROOMS.world.goal[0], Shown("1.2", {"Another walk": walk})
    moves, mean = nx.shortest_path_length(GRAPH, 0, goal), hitting(GRAPH, goal)[0]
    asking = Shown("1.2", revealed=False)
    assert asking.read("in # moves") == moves == len(points(asking.figures[0].data[-1])) - 1
    assert shown.read("takes # steps, which is # times") == [round(mean), round(mean / moves)]
    path = walk_on(shown.figures[0])
    assert shown.read("took # steps") == path.index(goal) == len(path) - 1


def test_1_3_hitting_times_jump_at_doors_and_differ_on_the_way_back():
    back = hitting(GRAPH, 0)
    for shown in every_setting("1.3", {"World": "Four-room"}):
        target, times = shown.chosen["Target"], shades(shown.figures[0])
        assert times == pytest.approx(hitting(GRAPH, target), rel=1e-5)
        assert list(map(number, shown.cards)) == pytest.approx([times[0], back[target]], abs=0.51)
        slower = "more time: the square" if back[target] > times[0] else "less time: the star"
        assert f"takes {slower} is harder to hit" in shown.text
        jumps = abs(times[A] - times[B])
        assert jumps[AT_DOORS].mean() > 2 * jumps[~AT_DOORS].mean()
    for shown in every_setting("1.3", {"World": "Cycle"}):
        far = shown.chosen["State"]
        assert shown.cards == [str(far * (24 - far))] * 2
        assert "just as long" in shown.text


def test_1_4_the_curve_holds_the_numbers():
    for shown in every_setting("1.4"):
        _, line, spot = shown.figures[0].data
        mean, seen = array(line["y"]), shown.chosen["States seen"]
        assert points(spot).tolist() == [[seen, mean[seen - 1]]]
        assert list(map(number, shown.cards)) == pytest.approx(mean[[seen - 1, -1]], 0.01, 0.05)
        assert shown.read("half of them in # steps") == round(mean[len(mean) // 2 - 1])
        late = int(shown.read("the last # take"))
        assert mean[-late - 1] == pytest.approx(mean[-1] / 2, rel=0.05)


def test_1_5_the_histogram_holds_every_walk_and_their_mean():
    for shown in every_setting("1.5"):
        world, histogram = shown.figures
        pairs, (steps, counts) = shown.chosen["Shortcuts"], points(histogram.data[0]).T
        graph = network(ROOMS, arcs(world))
        assert (len(arcs(world)), counts.sum()) == (pairs, shown.read("of # walks"))
        mean = shown.read(f"With {pairs}, it is #" if pairs else "is about # steps")
        assert mean == number(shown.cards[0])
        assert mean == pytest.approx(np.average(steps, weights=counts), rel=0.01)
        assert number(shown.cards[1]) == round(max(hitting(graph, to).max() for to in graph))


def edited(slide):
    """After no edit, each single one, and some sets of many. With the graph that is drawn."""
    edits = [[], *([pair] for pair in TRIANGLES.pairs), TRIANGLES.edges]
    edits += [set(TRIANGLES.pairs) - TRIANGLES.edges, *list(combinations(TRIANGLES.pairs, 4))[::40]]
    for pairs in edits:
        shown = Shown(slide, {"toggled": [list(pair) for pair in pairs]})
        graph = nx.empty_graph(6)
        drawn = re.findall(r'class="edge" data-send="\[(\d),(\d)\]"', shown.figures[0])
        graph.add_edges_from((int(a), int(b)) for a, b in drawn)
        yield shown, graph


def matrix(shown, letter):
    table = re.search(rf'matrix-{letter}">(.*?)</table>', shown.figures[0])[1]
    return np.reshape([number(one) for one in re.findall(r">(−?\d)</(?:td|button)", table)], (6, 6))


def bars(shown):
    return [float(value) for value in re.findall(r"<output>(.*?)<", shown.figures[0])]


def test_2_1_the_matrix_is_the_graph():
    for shown, graph in edited("2.1"):
        assert (matrix(shown, "A") == nx.to_numpy_array(graph)).all()
        assert shown.read("has # edge") == len(graph.edges) == shown.read("has # ones") / 2


def test_2_2_degrees_and_the_laplacian():
    for shown, graph in edited("2.2"):
        assert shown.read("State a has #") == graph.degree[0] == matrix(shown, "D")[0, 0]
        assert (matrix(shown, "L") == laplacian(graph)).all()


def test_2_3_the_eigenvalues_add_up():
    for shown, graph in edited("2.3"):
        assert bars(shown) == pytest.approx(eigen(graph)[0], abs=0.0051)
        assert shown.read("add up to #, which") == 2 * len(graph.edges)


def test_2_4_a_zero_for_each_piece():
    asking = Shown("2.4", revealed=False)
    assert asking.read("λ₂ is #") == bars(asking)[1]
    for shown, graph in edited("2.4"):
        pieces = nx.number_connected_components(graph)
        assert shown.read("is in # piece") == shown.read("has # zero") == pieces
        assert bars(shown).count(0) == pieces


def test_2_5_only_a_best_edge_is_praised():
    first = nx.Graph(list(TRIANGLES.edges))
    best = max(eigen(nx.Graph([*first.edges, pair]))[0][1] for pair in nx.non_edges(first))
    for shown, graph in edited("2.5"):
        value, changed = eigen(graph)[0][1], set(graph.edges) ^ TRIANGLES.edges
        assert shown.read("this graph it is #") == bars(shown)[1] == pytest.approx(value, abs=0.005)
        if len(changed) == 1 and np.isclose(value, best):
            assert "far from the bridge" in shown.text
            assert {2, 3}.isdisjoint(changed.pop())
        else:
            assert shown.read("lifts λ₂ to #") == rounded(best)
            assert ("Reset" in shown.text) == bool(changed)


def test_3_1_the_chain_changes_sign_as_often_as_said():
    for shown in every_setting("3.1"):
        signs = np.sign(np.array(shown.figures[0]["end"])[:, 1])
        changes = np.count_nonzero(np.diff(signs[signs != 0]))
        assert shown.read(f"{shown.chosen['Eigenvector']} has # change") == changes == mode(shown)
        assert number(shown.cards[0]) == rounded(2 - 2 * np.cos(np.pi * changes / len(signs)))


def test_3_2_rooms_move_as_one_or_bend():
    values = eigen(GRAPH)[0]
    for shown in every_setting("3.2"):
        height = np.array(shown.figures[0]["end"])[:, 2]
        within = sum(len(room) * height[room].var() for room in ROOM_STATES) / (height @ height)
        assert within < 0.15 if "almost as one" in shown.text else within > 0.85
        assert f"In {shown.chosen['Eigenvector']}, shown here" in shown.text
        assert shown.read("λ₅ is # times") == round(values[4] / values[3])
        assert number(shown.cards[0]) == rounded(values[mode(shown)])


def test_3_3_the_sign_cut_runs_where_it_is_said_to():
    for shown in every_setting("3.3"):
        side, vector = green(shown.figures[0]), eigen(GRAPH)[1][:, mode(shown)]
        assert len(set((vector[list(side)] < 0).tolist())) == 1
        cut = list(nx.edge_boundary(GRAPH, side))
        assert shown.text.startswith(shown.chosen["Eigenvector"])
        assert shown.read("severs # edges") == len(cut) == marked_edges(shown.figures[0])
        assert shown.cards == [str(len(cut)), f"{len(side)} and {len(GRAPH) - len(side)}"]
        assert ("only at doors" in shown.text) == all(DOORS & set(edge) for edge in cut)
        levels = sorted(abs(vector[room].mean()) for room in ROOM_STATES)
        if mode(shown) < 4:
            assert ("other two near zero" in shown.text) == (levels[1] < levels[2] / 4)


def test_3_4_the_sweep_describes_the_cut_on_screen():
    assert marked_edges(Shown("3.4").figures[0]) == 2
    for shown in every_setting("3.4"):
        side, (line, spot) = green(shown.figures[0]), shown.figures[1].data
        score, scores = nx.conductance(GRAPH, side), array(line["y"])
        assert points(spot)[0] == pytest.approx([shown.chosen["States on the green side"], score])
        assert number(shown.cards[1]) == rounded(score)
        if score == pytest.approx(scores.min()):
            severed = shown.read("the one shown, and it severs only # edges")
        else:
            severed = shown.read("The cut shown severs # edges, and scores higher")
            assert shown.read("dip, at #. That cut severs #") == [scores.argmin() + 1, 2]
        assert severed == nx.cut_size(GRAPH, side) == marked_edges(shown.figures[0])


def test_3_5_each_cut_lies_in_cheegers_band():
    for shown in every_setting("3.5"):
        graph = network(built(shown.chosen["Graph"]))
        value = nx.normalized_laplacian_spectrum(graph)[1]
        score = nx.conductance(graph, green(shown.figures[0]))
        assert points(shown.figures[1].data[-1])[0] == pytest.approx([value, score])
        ordered = [value / 2, score, (2 * value) ** 0.5]
        assert list(map(number, shown.cards)) == sorted(map(rounded, ordered))


def test_4_1_the_named_states_are_the_ends_of_the_line():
    for shown in every_setting("4.1"):
        placed, x = built(shown.chosen["World"].lower()), np.array(shown.figures[0]["end"])[:, 0]
        assert [x[placed.world.index(name)] for name in shown.cards] == [x.min(), x.max()]
        assert abs(np.corrcoef(x, eigen(network(placed))[1][:, 1])[0, 1]) == pytest.approx(1)


def test_4_2_the_marked_edges_are_at_doors_and_so_much_longer():
    shown = Shown("4.2")
    xy = np.array(shown.figures[0]["end"])[:, :2]
    lengths = np.linalg.norm(xy[A] - xy[B], axis=1)
    ratio = round(lengths[AT_DOORS].mean() / lengths[~AT_DOORS].mean(), 1)
    assert shown.read("drawn # times") == number(shown.cards[0]) == ratio
    assert [bool(DOORS & set(edge)) for edge in shown.figures[0]["marked"]] == [True] * 8
    explore = drawing_positions(ROOMS)
    assert xy == pytest.approx(explore / abs(explore).max(), abs=1e-4)


def test_4_3_hanoi_has_a_triangle_for_each_peg():
    for shown in every_setting("4.3"):
        states, discs = shown.read("only # ways to stack # discs")
        xy = np.array(shown.figures[0]["end"])
        assert (len(xy), shown.chosen["Discs"]) == (states, f"{discs:.0f} discs")
        assert states == 3**discs
        graph = nx.Graph(shown.figures[0]["edges"])
        assert number(shown.cards[1]) == rounded(eigen(graph)[0][1:3].sum())
        thirds = xy.reshape(3, -1, 3)  # by the peg of the largest disc
        nearest = np.linalg.norm(xy[:, None] - thirds.mean(axis=1), axis=2).argmin(axis=1)
        assert (nearest == np.arange(len(xy)) // (len(xy) // 3)).all()


def test_4_4_each_world_has_the_shape_that_is_named():
    shapes = {}
    for shown in every_setting("4.4"):
        values = eigen(nx.Graph(shown.figures[0]["edges"]))[0]
        assert list(map(number, shown.cards)) == list(map(rounded, values[1:4]))
        (word,) = re.findall("tetrahedron|triangles within|saddle|true cube", shown.text)
        shapes[word] = np.array(shown.figures[0]["end"])
    centres = [shapes["tetrahedron"][room].mean(axis=0) for room in ROOM_STATES]
    sides = [np.linalg.norm(a - b) for a, b in combinations(centres, 2)]
    assert max(sides) < 1.3 * min(sides)
    heights = shapes["triangles within"][:, 2].reshape(3, 3, -1).mean(axis=2)
    assert (np.ptp(heights, axis=1) > 0.1).all()
    corners = np.sign(shapes["saddle"][[0, 80, 8, 72], 2])
    assert (corners * corners[0]).tolist() == [1, 1, -1, -1]
    squares = [((a - b) ** 2).sum() * 3 / 4 for a, b in combinations(shapes["true cube"], 2)]
    assert sorted(squares) == pytest.approx([1] * 12 + [2] * 12 + [3] * 4, abs=0.01)


def test_4_5_each_shortcut_joins_the_extremes_and_draws_them_together():
    for shown in every_setting("4.5"):
        count = shown.chosen["Shortcut"]
        added = built("four-room", covering(count)).graph.added
        a, b = map(ROOMS.world.index, re.search(r"joins (\S+) and (\S+),", shown.text).groups())
        before, after = map(places, shown.figures)
        assert {a, b} == set(added[-1]) == {before[:, 0].argmin(), before[:, 0].argmax()}
        apart, together = (rounded(np.linalg.norm(xy[a] - xy[b]), 2) for xy in (before, after))
        assert shown.read("falls from # to #") == [apart, together]
        assert together < apart
        assert (shades(shown.figures[0]) == shades(shown.figures[1])).all()
        truth = [eigen(network(ROOMS, added[:pairs]))[0][1] for pairs in (count - 1, count)]
        assert list(map(number, shown.cards)) == list(map(rounded, truth))
