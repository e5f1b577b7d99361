"""Betweenness and diffusion options."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

from covercore.base.errors import InputError
from covercore.graph.graph import Graph, state_graph
from covercore.learning.experiment import train
from covercore.learning.inspection import inspect
from covercore.options.discovery import add_step, discover
from covercore.options.methods.betweenness import betweenness
from covercore.options.methods.diffusion import diffusion_score
from covercore.options.placement import MethodExhausted, Placement
from covercore.options.subgoals import local_maxima
from covercore.worlds.build import from_moves
from covercore.worlds.registry import WORLDS
from tests.support import connected_graphs, dense_laplacian, graph_of, world_from

FOUR_ROOM = WORLDS["four-room"].build()
GRID = WORLDS["grid"].build()
networks = connected_graphs(most=40)


def subgoals(placed):
    return placed.world.named([option.end for option in placed.options])


@given(networks)
def test_betweenness_matches_networkx(network):
    truth = nx.betweenness_centrality(network, normalized=False)
    found = betweenness(graph_of(network), len(network), 0)
    assert found == pytest.approx([truth[state] for state in range(len(network))])


def test_sampled_betweenness_is_unbiased():
    graph = state_graph(FOUR_ROOM)
    draws = np.array([betweenness(graph, 20, seed) for seed in range(200)])
    error = abs(draws.mean(axis=0) - betweenness(graph, graph.states, 0))
    assert (error <= 4 * draws.std(axis=0) / 200**0.5 + 1e-9).all()


def test_betweenness_survives_more_paths_than_a_float_holds():
    joints = 3 * np.arange(1_100)[:, None, None]
    diamonds = Graph.from_edges(3_301, joints + np.array([[0, 1], [0, 2], [1, 3], [2, 3]]))
    assert betweenness(diamonds, 3_301, 0)[1_650] == pytest.approx(1_650**2 + 1)


def test_betweenness_subgoals_flank_the_doors():
    placed = discover(FOUR_ROOM, "betweenness", 8)
    assert set(subgoals(placed)) == {"2,4", "2,6", "9,4", "9,6", "4,1", "6,1", "5,8", "7,8"}
    assert not placed.notes


def test_betweenness_options_start_in_the_nearest_quarter_and_join_its_rim():
    network = nx.Graph(state_graph(FOUR_ROOM).edge_list().tolist())
    for option in discover(FOUR_ROOM, "betweenness", 8).options:
        hops = nx.shortest_path_length(network, option.end)
        rim = hops[option.start]
        assert set(option.initiation) == {state for state in hops if 0 < hops[state] <= rim}
        assert sum(0 < hop < rim for hop in hops.values()) < 26 <= len(option.initiation)


def true_maxima(network):
    """Highest first. A state that is next to all others cannot end an option of two moves."""
    score = nx.betweenness_centrality(network)
    score = {state: round(value, 9) for state, value in score.items()}
    return [
        state
        for state in sorted(network, key=lambda state: (-score[state], state))
        if min(map(score.get, network[state])) < score[state] >= max(map(score.get, network[state]))
        and network.degree[state] < len(network) - 1
    ]


@given(networks)
def test_betweenness_subgoals_are_the_true_maxima_and_no_others(network):
    expected = true_maxima(network)[:6]
    if not expected:
        with pytest.raises(MethodExhausted, match="local maximum"):
            discover(world_from(network), "betweenness", 6)
        return
    placed = discover(world_from(network), "betweenness", 6)
    assert [option.end for option in placed.options] == expected
    assert placed.shortfall == 6 - len(expected)
    assert bool(placed.notes) == bool(placed.shortfall)


def test_no_shortest_path_leads_through_a_dead_end():
    # A path of 5, whose ends can both fall into state 5. Counting that as a way makes it a cycle.
    moves = np.array([[5, 1], [0, 2], [1, 3], [2, 4], [3, 5], [5, 5]])
    assert subgoals(discover(from_moves("Ledge", "012345", moves, 0), "betweenness")) == ["2"]


def test_hanois_maxima_come_in_adjacent_pairs_and_all_count():
    hanoi = WORLDS["hanoi"].build()
    expected = true_maxima(nx.Graph(state_graph(hanoi).edge_list().tolist()))
    assert [option.end for option in discover(hanoi, "betweenness", 16).options] == expected
    assert len(expected) == 12


def test_the_grid_has_one_subgoal_and_other_steps_can_follow_it():
    placed = discover(GRID, "betweenness", 8)
    assert subgoals(placed) == subgoals(add_step(Placement(GRID), "betweenness")) == ["4,4"]
    assert placed.notes[0].startswith("Placed 1 of 8 options. Betweenness has only 1")
    with pytest.raises(MethodExhausted, match="only 1 local maximum"):
        add_step(placed, "betweenness")
    assert len(add_step(add_step(placed, "covering"), "random").options) == 5
    assert len(add_step(placed, "refined").options) == 4


@pytest.mark.parametrize("discovery", ["offline", "sampled", "online"])
def test_learning_counts_the_options_that_betweenness_lacks(discovery):
    for run in range(4):
        seen = inspect(GRID, "betweenness", 4, discovery=discovery, run=run)
        assert 0 < len(seen.options) == 4 - seen.learning.shortfall[0] <= 4
    learned = train(GRID, "betweenness", 64, discovery=discovery, runs=3)
    assert learned.shortfall.all()
    assert "local maxim" in learned.notes[0]


def test_other_states_stand_in_when_diffusions_maxima_run_out():
    placed = discover(GRID, "diffusion", 8)
    ends = [option.end for option in placed.options]
    assert len(set(ends)) == 8
    assert not placed.graph.original[ends][:, ends].nnz
    assert len(placed.notes) == 1
    assert "Too few local maxima" in placed.notes[0]


def test_a_flat_top_is_a_maximum_but_a_level_graph_has_none():
    path = graph_of(nx.path_graph(5))
    assert local_maxima(path, np.array([0, 2, 2, 1, 3.0])).tolist() == [0, 1, 1, 0, 1]
    assert not local_maxima(path, np.ones(5)).any()


@given(networks)
def test_diffusion_score_matches_its_sum_over_the_spectrum(network):
    graph = graph_of(network)
    values, vectors = np.linalg.eigh(dense_laplacian(graph, "normalized"))
    root = np.sqrt(graph.degrees)[:, None]
    left, right = vectors[:, 1:] / root, vectors[:, 1:] * root
    truth = (((left * (1 - values[1:] / 2) ** 4) @ right.T) ** 2).sum(axis=1)
    assert diffusion_score(graph) == pytest.approx(truth)


def test_diffusion_options_lead_to_corners_from_anywhere():
    placed = discover(WORLDS["grid"].build(), "diffusion", 4)
    assert set(subgoals(placed)) == {"0,0", "0,8", "8,0", "8,8"}
    assert {len(option.initiation) for option in placed.options} == {80}


def test_diffusion_refuses_a_graph_where_everything_is_near():
    leaves = np.arange(1, 60_000)
    with pytest.raises(InputError, match="the limit is"):
        diffusion_score(Graph.from_edges(60_000, np.stack([0 * leaves, leaves], axis=1)))
