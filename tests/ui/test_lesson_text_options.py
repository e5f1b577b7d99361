"""Lessons 5 to 7: at every setting, the words agree with the figure and with a dense solve."""

import re
from functools import cache
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from covercore.study.model import Study
from covercore.study.replay import placement_of
from covercore.ui.lessons.course.one_edge import THREE_ROOMS, TWO_ROOMS
from covercore.ui.lessons.parts import built
from tests.ui.lesson_support import (
    Shown,
    arcs,
    array,
    eigen,
    every_setting,
    network,
    number,
    points,
    rounded,
    shades,
    states_at,
)

ROOMS, GRID = built("four-room"), built("grid")


@cache
def every_gain(source=THREE_ROOMS):
    """The eigenvalues, v₂, and the rise of λ₂ for each new edge."""
    rooms = placement_of(Study(world=source))
    values, vectors = eigen(network(rooms))
    pairs = [tuple(sorted(pair)) for pair in nx.non_edges(network(rooms))]
    gains = {pair: eigen(network(rooms, [pair]))[0][1] - values[1] for pair in pairs}
    return values, vectors[:, 1], gains


def share_of_extremes(source):
    _, fiedler, gains = every_gain(source)
    pair = max(gains, key=lambda pair: round(abs(fiedler[pair[0]] - fiedler[pair[1]]), 9))
    return round(100 * gains[pair] / max(gains.values()))


def drawn_pairs(slide):
    """Each setting that adds an edge, with that edge. The others must say that they add none."""
    for shown in every_setting(slide):
        pair = tuple(sorted((shown.chosen["From"], shown.chosen["To"])))
        if drawn := arcs(shown.figures[0]):
            assert sorted(drawn[0]) == list(pair)
            yield shown, pair
        else:
            words = f"{shown.text} {shown.scene.numbers[0].interval}"
            assert re.search("no new edge|already joined|joined to itself", words)


def cover_time_from(graph, start):
    """Exactly, by one linear system for each set of states seen."""
    moves = nx.to_numpy_array(graph, sorted(graph))
    moves /= moves.sum(axis=1, keepdims=True)

    @cache
    def remaining(seen):
        if len(seen) == len(graph):
            return dict.fromkeys(seen, 0.0)
        inside, steps = sorted(seen), np.ones(len(seen))
        for new in nx.node_boundary(graph, seen):
            steps += moves[inside, new] * remaining(seen | {new})[new]
        times = np.linalg.solve(np.eye(len(seen)) - moves[np.ix_(inside, inside)], steps)
        return dict(zip(inside, times, strict=True))

    return remaining(frozenset([start]))[start]


def chord_on(figure):
    chord, dots = points(figure.data[1]), points(figure.data[2])
    return [int(np.linalg.norm(dots - end, axis=1).argmin()) for end in chord[[0, -1]]]


def curves(figure):
    """Without options, and with them."""
    return [array(trace["y"]).astype(float) for trace in figure.data[1::2]]


def test_5_1_the_gain_and_rank_of_each_edge():
    values, _, gains = every_gain()
    for shown, pair in drawn_pairs("5.1"):
        assert shown.read("λ₂ = #") == rounded(values[1])
        assert shown.read("There are # to") == len(gains)
        rank = 1 + sum(gain > gains[pair] + 1e-9 for gain in gains.values())
        assert list(map(number, shown.cards)) == [rounded(gains[pair]), rank]


def test_5_2_the_estimate_and_the_share_of_the_best_gain():
    _, fiedler, gains = every_gain()
    for shown, (a, b) in drawn_pairs("5.2"):
        truth = [(fiedler[a] - fiedler[b]) ** 2, gains[a, b]]
        assert points(shown.figures[1].data[-1])[0] == pytest.approx(truth)
        assert list(map(number, shown.cards)) == list(map(rounded, truth))
        assert shown.read("Here that earns #%") == share_of_extremes(THREE_ROOMS)
        assert shown.read("the extremes earn #%") == share_of_extremes(TWO_ROOMS)
        if {a, b} != {fiedler.argmin(), fiedler.argmax()}:
            assert shown.read("shown earns #%") == round(100 * gains[a, b] / max(gains.values()))


def test_5_3_every_gain_lies_between_floor_and_ceiling():
    values, fiedler, gains = every_gain()
    gap = values[2] - values[1]
    floors = {(a, b): (fiedler[a] - fiedler[b]) ** 2 / (6 / gap + 1.5) for a, b in gains}
    assert all(floors[pair] - 1e-12 <= gain <= gap + 1e-12 for pair, gain in gains.items())
    for shown, pair in drawn_pairs("5.3"):
        dots = points(shown.figures[1].data[0])
        assert shown.read("Of these # edges, none fall") == len(dots) == len(gains)
        assert list(map(number, shown.cards)) == list(
            map(rounded, [floors[pair], gains[pair], gap])
        )


def test_5_4_any_edge_lifts_just_one_copy():
    repeated = 2 - 2 * np.cos(np.pi / 9)
    assert Shown("5.4", revealed=False).read("the same number, #") == rounded(repeated)
    for shown, pair in drawn_pairs("5.4"):
        values = eigen(network(GRID, [pair]))[0][:5]
        assert shown.figures[1].data[-1]["y"] == pytest.approx(values, abs=1e-9)
        assert values[2] - 1e-9 > values[1] == pytest.approx(repeated)
        assert "lifts one copy" in shown.text
        assert list(map(number, shown.cards)) == list(map(rounded, values[1:3]))


def test_5_5_each_edge_raises_or_stalls():
    for shown in every_setting("5.5"):
        added = arcs(shown.figures[0])
        before, after = (eigen(network(GRID, edges))[0] for edges in (added[:-1], added))
        assert (
            "Edge {} joins {} and {}.".format(len(added), *GRID.world.named(added[-1]))
            in shown.text
        )
        if np.isclose(before[1], before[2]):
            assert shown.read("was repeated, and stays at #") == rounded(after[1])
        else:
            assert shown.read("raises λ₂ from # to #") == [rounded(before[1]), rounded(after[1])]


def test_6_1_the_verdict_is_that_of_the_shortcut_drawn():
    path = nx.path_graph(6)
    before = cover_time_from(path, 0)
    assert Shown("6.1", revealed=False).read("exactly # steps") == pytest.approx(before)
    for shown in every_setting("6.1"):
        a, b = chord_on(shown.figures[0])
        joined = nx.Graph([*path.edges, (a, b)])
        after = cover_time_from(joined, 0)
        assert shown.read(f"With {a}–{b} it takes # steps") == round(after, 1)
        assert ("although λ₂ has risen" in shown.text) == (after > before)
        assert ("down from 25" in shown.text) == (after < before)
        assert eigen(joined)[0][1] > eigen(path)[0][1]


def test_6_2_the_verdict_is_that_of_the_chord_drawn():
    for shown in every_setting("6.2"):
        a, b = chord_on(shown.figures[0])
        joined = nx.Graph([*nx.cycle_graph(8).edges, (a, b)])
        after = np.mean([cover_time_from(joined, start) for start in joined])
        verb = "still raises" if after > 28 else "lowers"
        assert shown.read(f"chord {a}–{b} {verb} it, from # to #") == [28, round(after, 2)]
        bars = shown.figures[1].data[0]
        assert bars["y"][bars["x"].index(f"{a}–{b}")] == pytest.approx(after - 28)


def first_visits(graph, walks=4_000):
    """Walks by states, from uniform starts, without the library's sampler."""
    rng, rows = np.random.default_rng(0), np.arange(walks)
    table = np.array([np.resize(list(graph[state]), 60) for state in graph])  # any degree to 6
    at, first = rng.integers(len(graph), size=walks), np.full((walks, len(graph)), -1)
    unseen, step = first.size, 0
    while unseen:
        new = first[rows, at] < 0
        first[rows[new], at[new]] = step
        unseen, step, at = unseen - new.sum(), step + 1, table[at, rng.integers(60, size=walks)]
    return first


def test_6_3_the_marked_corners_explain_the_longer_cover_time():
    shown = Shown("6.3")
    doors = {ROOMS.world.index(name) for name in ("2,5", "9,5", "5,1", "6,8")}
    corners = [
        state for state, degree in network(ROOMS).degree if degree == 2 and state not in doors
    ]
    counts = [shown.read("Covering leaves # of"), shown.read("Refined leaves #, and")]
    shares = [shown.read("and #% of walks"), shown.read("and #% do")]
    assert counts[0] < counts[1]
    values, waits = [], []
    for figure, count, share, card in zip(shown.figures, counts, shares, shown.cards, strict=True):
        graph, marked = network(ROOMS, arcs(figure)), np.flatnonzero(shades(figure)).tolist()
        assert marked == [state for state in corners if graph.degree[state] == 2]
        assert len(marked) == count
        first = first_visits(graph)
        assert share / 100 == pytest.approx(np.isin(first.argmax(axis=1), marked).mean(), abs=0.03)
        assert number(card) == pytest.approx(first.max(axis=1).mean(), rel=0.02)
        values.append(eigen(graph)[0][1])
        waits.append(
            [part.max(axis=1).mean() for part in (first[:, corners], np.delete(first, corners, 1))]
        )
    # The refined set is the slower only because of the corners.
    assert np.sign(np.subtract(waits[1], waits[0])).tolist() == [1, -1]
    slower = number(shown.cards[1]) / number(shown.cards[0])
    for one in every_setting("6.3"):
        changes = one.read("λ₂ is #% higher, yet the cover time changes by #%")
        assert changes == [round(100 * (ratio - 1)) for ratio in (values[1] / values[0], slower)]
        assert ("green and the purple" in one.text) == (shades(one.figures[0]).min() < 0)


def test_6_4_the_bound_follows_from_a_lambda2_on_the_slide():
    graph = network(ROOMS, arcs(Shown("6.3").figures[0]))
    normalized = nx.normalized_laplacian_spectrum(graph)[1]
    bound = len(graph) ** 2 * np.log(len(graph)) / normalized
    assert "λ₂ on this axis" in Shown("6.4").text
    for shown in every_setting("6.4"):
        dots = {trace["name"]: points(trace) for trace in shown.figures[0].data}
        ((value, cover),) = dots["Covering options"].tolist()
        assert ("λ₂ on this axis" in shown.text) == np.isclose(value, normalized)
        assert list(map(number, shown.cards)) == [
            rounded(normalized),
            rounded(bound, 2),
            round(cover),
        ]
        assert shown.read("n = # states, it is # times") == [len(graph), rounded(bound / cover, 2)]
        assert shown.read("beside # random") == len(dots["Random pairs"])
        agree = [np.prod(a - b) < 0 for a, b in combinations(np.vstack(list(dots.values())), 2)]
        assert shown.read("sooner #% of") == round(100 * np.mean(agree))


def test_7_1_the_route_is_a_shortest_one():
    graph = network(ROOMS)
    for shown, pair in drawn_pairs("7.1"):
        route = states_at(shown.figures[0], points(shown.figures[0].data[-1]))
        assert nx.is_path(graph, route)
        assert {route[0], route[-1]} == set(pair)
        moves = nx.shortest_path_length(graph, *pair)
        assert shown.read("takes # moves") == number(shown.cards[1]) == len(route) - 1 == moves


def test_7_2_the_wait_is_that_of_the_pairs_drawn():
    for shown in every_setting("7.2"):
        pairs, (_, line, spot) = len(arcs(shown.figures[0])), shown.figures[1].data
        waits = array(line["y"]).round()
        assert points(spot).round().tolist() == [[pairs, waits[pairs]]]
        assert list(map(number, shown.cards)) == [waits[0], waits[pairs]]
        if pairs:
            assert shown.read("With # pair") == pairs
            assert shown.read("falls from # to # moves") == [waits[0], waits[pairs]]
        else:
            assert shown.read("the wait is # moves") == waits[0]
        if pairs < 12:
            assert shown.read("12 pairs saves #") == waits[pairs] - waits[-1]
        assert -np.diff(waits)[:2].max() > -np.diff(waits)[2:].min()


def change_shown(shown):
    """The sign of the difference in return, once the cards are known to match the curves."""
    totals = [curve.sum() for curve in curves(shown.figures[-1])]
    for card, truth in zip(shown.scene.numbers, [*totals, totals[1] - totals[0]], strict=True):
        last_digit = 10.0 ** -len(card.value.partition(".")[2])
        assert number(card.value) == pytest.approx(truth, abs=0.51 * last_digit)
    change, margin = number(card.value), number(card.interval.lstrip("± "))
    return np.sign(change) if abs(change) > margin else 0


def test_7_3_the_verdict_is_that_of_the_goal_drawn():
    graph = network(ROOMS)
    for shown in every_setting("7.3", {"Curve": "Return"}):
        goal = shown.chosen["Goal"]
        verdict = {1: "win", 0: "make no clear difference", -1: "lose"}[change_shown(shown)]
        assert f"goal at {ROOMS.world.names[goal]}, options {verdict}" in shown.text
        if (0, goal) in arcs(shown.figures[0]):
            assert "straight to that goal" in shown.text
            continue
        assert shown.read("route has # move") == nx.shortest_path_length(graph, 0, goal)
        steps = curves(Shown("7.3", {"Goal": goal, "Curve": "Steps per episode"}).figures[1])
        said = shown.read("average # with options, and # without")
        assert said[::-1] == pytest.approx([curve[-10:].mean() for curve in steps], abs=0.501)


def test_7_4_options_lead_and_then_fall_behind_on_both_curves():
    returns, steps = every_setting("7.4")
    assert change_shown(returns) == -1
    for shown, better in ((returns, 1), (steps, -1)):
        without, with_options = curves(shown.figures[0])
        lead = better * (with_options - without)
        assert lead[:5].min() > 0 > lead[-10:].max()
    ends = [round(curve[-10:].mean()) for curve in (with_options, without)]
    assert steps.read("average # moves with options, and # without") == ends
    sooner, later = Shown("7.4", revealed=False).read("about # moves instead of #")
    assert sooner < later


def test_7_5_the_verdict_is_that_of_the_learner_and_goal_drawn():
    for shown in every_setting("7.5"):
        learner, goal = shown.chosen["Learner"], shown.chosen["Goal"]
        verdict = {1: "help", 0: "do no clear harm", -1: "do harm"}[change_shown(shown)]
        assert f"They {verdict}." in shown.text
        said = shown.read(
            f"{goal.lower()}, options change the {learner.lower()} learner's return by #"
        )
        assert said == number(shown.cards[2])
        (other,) = {"Plain", "Intra-option"} - {learner}
        beside = Shown("7.5", {"Learner": other, "Goal": goal})
        assert shown.read(f"the {other.lower()} learner it is #") == number(beside.cards[2])
