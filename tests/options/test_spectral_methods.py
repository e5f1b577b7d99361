import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import covercore as cc
from covercore.options.option import STOP
from covercore.options.routes import point_option, steps_to
from covercore.ui.explore.story import explain
from tests.support import agrees, connected_graphs, dense_eigenvalues, world_from


@pytest.mark.parametrize(
    ("name", "method", "lambda2", "column", "cover"),
    [
        ("four-room", "none", 0.023, [1094.8], 2103),
        ("four-room", "covering", 0.065, [672.0], 1467),
        ("four-room", "eigen", 0.054, [695.9], 1562),
        ("grid", "none", 0.12, [460.5], 961),
        ("grid", "covering", 0.24, [258.6], 756),
        ("grid", "eigen", 0.19, [256.8, 261.5, 262.4, 262.9], None),
    ],
)
def test_table_1(name, method, lambda2, column, cover):
    placed = cc.discover(cc.load(name), method, 8)
    assert float(f"{placed.lambda2:.2g}") == lambda2
    assert round(cc.paper_cover_time(placed), 1) in column
    found = cc.cover_time(placed, 40_000)
    assert agrees(found, cover, slack=0.003) if cover else 750 < found.mean < 780


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        (
            "four-room",
            {
                "0,10 10,0": 0.027139,
                "0,0 10,10": 0.050787,
                "4,0 4,10": 0.054646,
                "0,4 6,4": 0.064643,
            },
        ),
        (
            "grid",
            {"0,0 8,8": 0.120615, "0,8 8,0": 0.192507, "0,4 8,4": 0.192507, "4,0 4,8": 0.241230},
        ),
    ],
)
def test_covering_pairs_in_order(name, steps):
    placed = cc.discover(cc.load(name), "covering", 8)
    assert [" ".join(placed.world.named(step.pair)) for step in placed.steps] == list(steps)
    values = [placed.after(count).lambda2 for count in range(1, 5)]
    assert values == pytest.approx(list(steps.values()), abs=1e-6)


def test_the_story_explains_stalls_falls_and_skips():
    grid = cc.load("grid")
    assert "occurred twice" in explain(cc.discover(grid, "covering", 2))
    assert "rose from 0.121 to 0.193" in explain(cc.discover(grid, "covering", 4))
    assert "skipped" in explain(cc.discover(grid, "eigen", 12))
    assert explain(cc.discover(grid, "refined", 2)).startswith("Joined ")
    hanoi = cc.discover(cc.load("hanoi"), "covering", 2, laplacian="normalized")
    assert "fell from 0.00983 to 0.00976, because the normalized" in explain(hanoi)


@given(connected_graphs(6))
def test_covering_never_lowers_the_combinatorial_lambda2(source):
    placed = cc.discover(world_from(source), "covering", 4)
    values = [dense_eigenvalues(placed.after(count).graph)[1] for count in range(3)]
    assert placed.graph.edges == source.number_of_edges() + 2
    assert placed.lambda2 == pytest.approx(values[2])
    assert np.diff(values).min() > -1e-12


@given(connected_graphs())
def test_routes_are_shortest_paths(source):
    end = len(source) - 1
    route = point_option(world_from(source), 0, end).route
    assert nx.is_path(source, route)
    assert (route[0], route[-1]) == (0, end)
    assert len(route) - 1 == nx.shortest_path_length(source, 0, end)


def test_a_slippery_policy_takes_the_fewest_expected_steps():
    world = cc.load("four-room", slip=0.3)
    table, end = world.transitions(), world.index("10,10")
    truth = np.zeros(world.states)
    for _ in range(2_000):
        truth = 1 + (table @ truth).reshape(-1, 4).min(axis=1)
        truth[end] = 0
    policy = point_option(world, 0, end).policy
    assert steps_to(world, end) == pytest.approx(truth, abs=1e-3)
    assert np.flatnonzero(policy == STOP).tolist() == [end]
    achieved = 1 + (table @ truth).reshape(-1, 4)[np.arange(world.states), policy]
    assert achieved[:end] == pytest.approx(truth[:end], abs=1e-3)


def test_routes_on_the_track_obey_its_one_way_moves():
    world = cc.load("race-track")
    moves = world.moves()
    for option in cc.discover(world, "covering", 4).options:
        assert moves[option.route[:-1], option.route[1:]].min() > 0
        assert option.route[-1] == option.end


def test_methods_mix_and_eigen_steps_continue_where_they_left_off():
    placed = cc.add_pair(cc.discover(cc.load("four-room"), "eigen", 2), "1,1", "8, 8")
    placed = cc.add_step(cc.add_step(placed, "covering"), "eigen")
    assert [step.method for step in placed.steps] == ["eigen", "hand", "covering", "eigen"]
    assert placed.steps[-1].eigenvector >= 2
    assert len(placed.graph.added) == 4


def test_random_pairs_are_uniform():
    world = world_from(nx.lollipop_graph(3, 2))
    pairs = [cc.discover(world, "random", 2, seed=seed).steps[0].pair for seed in range(1_000)]
    counts = np.unique(pairs, axis=0, return_counts=True)[1]
    assert len(counts) == 5
    assert 150 < counts.min() <= counts.max() < 250


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda world: cc.discover(world, "covering", 7), "use 6 or 8"),
        (lambda world: cc.discover(world, "covering", -2), "from 0 to 256"),
        (
            lambda world: cc.discover(world, "covering", 6),
            "Only 4 of 6 options fit. No pair is left",
        ),
        (lambda world: cc.discover(world, "best"), "no method named 'best'"),
        (lambda world: cc.add_pair(cc.Placement(world), "0,0", "0,1"), "already joined"),
        (lambda world: cc.add_pair(cc.Placement(world), "0,0", "0,0"), "two different"),
        (lambda world: cc.add_pair(cc.Placement(world), "0,0", "5,5"), "no state named '5,5'"),
    ],
)
def test_impossible_requests_name_the_cause(act, cause):
    with pytest.raises(cc.InputError, match=cause):
        act(cc.load("grid", size=2))
