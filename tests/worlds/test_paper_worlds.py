import gymnasium
import numpy as np
import pytest
from scipy.sparse import eye_array
from scipy.sparse.linalg import spsolve

import covercore as cc
from covercore.graph.graph import state_graph
from covercore.worlds.registry import WORLDS


@pytest.mark.parametrize("name", WORLDS)
def test_every_action_is_a_distribution(name):
    world = cc.load(name)
    assert world.transitions().sum(axis=1) == pytest.approx(1)
    assert np.diff(world.action_start).min() >= 1
    assert len(set(world.names)) == world.states
    assert world.goal
    assert world.start not in world.goal


@pytest.mark.parametrize(
    ("name", "parameters", "states", "edges"),
    [
        ("grid", {}, 81, 144),
        ("grid", {"size": 4, "slip": 0.2}, 16, 24),
        ("four-room", {}, 104, 168),
        ("hanoi", {}, 81, 120),
        ("hanoi", {"discs": 6}, 729, 1092),
        ("taxi", {}, 125, 5 * 34 + 4),
        ("taxi-open", {}, 272, 17 * 24 + 16),
    ],
)
def test_sizes(name, parameters, states, edges):
    graph = state_graph(cc.load(name, **parameters))
    assert (graph.states, graph.edges) == (states, edges)


def test_four_room_doors():
    names = set(cc.load("four-room").names)
    assert {f"{row},5" for row in range(11)} & names == {"2,5", "9,5"}
    assert {f"5,{column}" for column in range(5)} & names == {"5,1"}
    assert {f"6,{column}" for column in range(6, 11)} & names == {"6,8"}


def test_slipping_shares_the_chance_between_the_other_moves():
    world = cc.load("grid", size=3, slip=0.3)
    down = world.transitions()[[world.action_start[world.index("1,1")]]].toarray()[0]
    chances = {world.names[state]: down[state] for state in np.flatnonzero(down)}
    assert chances == pytest.approx({"2,1": 0.7, "0,1": 0.1, "1,0": 0.1, "1,2": 0.1})


def test_hanoi_is_drawn_with_equal_edges():
    world = cc.load("hanoi")
    ends = world.layout.xy[state_graph(world).edge_list()]
    assert np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1) == pytest.approx(1)
    assert cc.discover(world, "none").lambda2 == pytest.approx(0.0289, abs=5e-5)


def test_taxi_moves_as_gymnasium_does():
    name = next(name for name in gymnasium.registry if name.startswith("Taxi"))
    world, env = cc.load("taxi"), gymnasium.make(name).unwrapped
    places = ["R", "G", "Y", "B", "aboard"]
    for state, name in enumerate(world.names):
        row, column, place = name.split(",")
        theirs = env.encode(int(row), int(column), places.index(place), 3)
        for action in range(6):
            row, column, place, _ = env.decode(env.P[theirs][action][0][1])
            ours = world.outcome_state[world.action_start[state] + action]
            assert world.names[ours] == f"{row},{column},{places[place]}"


def test_parrs_maze_is_as_hard_as_the_original():
    world = cc.load("parr")
    others = np.arange(world.states) != world.goal[0]
    system = eye_array(others.sum()) - world.moves()[others][:, others]
    assert 3_400 <= world.states <= 3_700
    assert 80_000 < spsolve(system.tocsc(), np.ones(others.sum()))[world.start] < 100_000
    assert "reconstruction" in world.notes[0]


def test_race_track_crashes_and_one_way_moves():
    world = cc.load("race-track")

    def after(name, push):
        action = world.action_names.index(f"accelerate {push}")
        return world.names[world.outcome_state[world.action_start[world.index(name)] + action]]

    assert 1_000 <= world.states <= 5_000
    assert after("12,2,0,0", "-1,0") == "11,2,-1,0"
    assert after("9,2,-2,0", "-1,1") == "6,3,-3,1"
    assert after("5,4,-1,0", "0,1") == "12,2,0,0"  # it lands on the track, but clips the corner
    assert 0.55 < state_graph(world).degrees[world.start] / world.states < 0.75


@pytest.mark.parametrize(
    ("name", "parameters", "cause"),
    [
        ("four-rooms", {}, "built-in worlds are four-room"),
        ("grid", {"size": 1}, "from 2 to 500"),
        ("grid", {"size": 2.5}, "whole number"),
        ("hanoi", {"pegs": 4}, "it takes discs"),
    ],
)
def test_bad_requests_name_the_cause(name, parameters, cause):
    with pytest.raises(cc.InputError, match=cause):
        cc.load(name, **parameters)
