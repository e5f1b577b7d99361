"""Explorer options, judged by exact first-visit steps and by enumeration."""

import os
from dataclasses import replace
from itertools import combinations_with_replacement, permutations
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from covercore.base.cache import clear_cache
from covercore.base.errors import InputError
from covercore.base.parallel import workers
from covercore.base.progress import watching
from covercore.formats.loading import load
from covercore.options.discovery import discover
from covercore.options.explorer import rounds
from covercore.options.explorer.routes import option_along
from covercore.options.explorer.search import Plan, anneal, best_shortest_route
from covercore.options.explorer.sites import FactoredWorld
from covercore.options.first_visit import first_visit_steps
from covercore.options.first_visit.exact import solve_first_visits
from covercore.options.methods import explorer
from covercore.options.option import STOP
from covercore.options.placement import Placement
from covercore.options.routes import point_option, steps_to
from covercore.worlds.build import from_edges, from_moves
from covercore.worlds.registry import WORLDS


def graph_world(graph):
    return from_edges("Graph", [str(node) for node in graph], np.array(graph.edges))


def table_world(moves):
    return from_moves("Table", [str(s) for s in range(len(moves))], np.array(moves), 0)


def wait(world, method, options=8, seed=0):
    return first_visit_steps(discover(world, method, options, seed=seed)).mean


@pytest.fixture
def brief(monkeypatch):
    """A short search, for tests of what must hold however little it finds."""
    monkeypatch.setattr(rounds, "_MOST_WORK", 3e8)
    yield
    clear_cache()


@pytest.mark.parametrize("seed", [0, 1])
def test_four_room(seed):
    assert wait(WORLDS["four-room"].build(), "explorer", seed=seed) <= 215


def test_parrs_own_maze():
    if "COVERCORE_PUBLIC" not in os.environ:
        pytest.skip("COVERCORE_PUBLIC does not name a folder with Parr.txt")
    assert wait(load(Path(os.environ["COVERCORE_PUBLIC"]) / "Parr.txt"), "explorer") <= 29_000


@pytest.mark.parametrize(
    ("name", "values"),
    [(name, {}) for name in ("grid", "hanoi", "taxi", "parr", "race-track", "random-maze")]
    + [("four-room", {"slip": 0.2})],
)
def test_even_a_brief_search_beats_covering(brief, name, values):
    world = WORLDS[name].build(**values)
    assert wait(world, "explorer") < 0.95 * wait(world, "covering")


@pytest.mark.parametrize("graph", [nx.path_graph(4), nx.star_graph(3), nx.cycle_graph(5)])
def test_finds_the_optimum_where_routes_are_unique(graph):
    world = graph_world(graph)
    options = [point_option(world, a, b) for a, b in permutations(range(world.states), 2)]
    best = min(solve_first_visits(world, two) for two in combinations_with_replacement(options, 2))
    assert wait(world, "explorer", 2) == pytest.approx(best)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 10**6))
def test_the_search_scores_plans_exactly(seed):
    """On one-way worlds with a hole, and with several options in a bundle."""
    random = np.random.default_rng(seed)
    n = int(random.integers(4, 30))
    moves = random.integers(0, n + 1, (n + 1, 3))
    moves[:n, 0], moves[n] = (np.arange(n) + 1) % n, n
    world = table_world(moves)
    sites = FactoredWorld(world).sites(np.arange(n))
    ends = np.array([random.choice(n, 2, replace=False) for _ in range(4)])
    plan = Plan(ends, random.integers(1, 4, 4), np.zeros((4, world.states), np.uint16))
    score, plan = anneal(sites, plan, np.full(20, 0.1), np.uint64(seed), np.zeros(1, np.uint8))
    options = [option_along(world, route) for route in rounds._routes(sites, plan)]
    assert score == pytest.approx(solve_first_visits(world, options))


def test_the_chosen_route_is_the_best_of_all_shortest_ones():
    graph = nx.convert_node_labels_to_integers(nx.grid_2d_graph(5, 5))
    world = graph_world(graph)
    steps = steps_to(world, 20).astype(np.float32)
    worth = np.random.default_rng(0).random(25)
    best = max(nx.all_shortest_paths(graph, 4, 20), key=lambda route: worth[route].sum())
    assert (
        best_shortest_route(world.action_start, world.outcome_state, steps, 4, worth).tolist()
        == best
    )


@pytest.mark.parametrize("budget", [2, 10, 256])
@pytest.mark.parametrize("name", ["four-room", "taxi", "petersen"])
def test_every_option_walks_a_shortest_route(brief, name, budget):
    world = WORLDS[name].build()
    options = discover(world, "explorer", budget).options
    assert len(options) == budget
    for option in options:
        assert option.initiation.tolist() == [option.start]
        walked = [option.start]
        while (action := option.policy[walked[-1]]) != STOP:
            walked.append(world.outcome_state[world.action_start[walked[-1]] + action])
        assert tuple(walked) == option.route
        assert walked[-1] == option.end != option.start
        assert len(walked) - 1 == steps_to(world, option.end)[option.start]


def test_the_set_depends_on_the_seed_but_not_on_threads_or_the_goal():
    world = WORLDS["hanoi"].build()

    def routes(world, threads, seed):
        with workers(threads):
            return [o.route for o in explorer.propose(Placement(world), 8, seed).options]

    assert routes(world, 1, 5) == routes(replace(world, goal=(7,)), 2, 5) != routes(world, 2, 6)


def test_covering_is_kept_when_it_is_better(monkeypatch):
    world = WORLDS["four-room"].build()
    monkeypatch.setattr(explorer, "annealed_routes", lambda *_: [np.array([1, 0])] * 8)
    step = explorer.propose(Placement(world), 8, 0)
    assert step.reason.startswith("Kept the covering options")
    assert solve_first_visits(world, step.options) == wait(world, "covering")


def test_a_large_budget_on_a_large_world_is_one_chain_that_beats_covering(monkeypatch):
    monkeypatch.setattr(explorer, "_LARGE_JOB", 0)
    world = WORLDS["parr"].build()
    options = explorer.propose(Placement(world), 40, 0).options
    assert [o.start for o in options] == [world.start] + [o.end for o in options[:-1]]
    assert solve_first_visits(world, options) < 0.9 * wait(world, "covering", 40)


def test_repeated_options_are_disclosed():
    assert "repeat" in discover(graph_world(nx.path_graph(3)), "explorer", 8).notes[0]


def test_progress_rises_and_can_cancel():
    seen = []

    def listen(done, label):
        seen.append(done)
        if done > 0.4:
            raise TimeoutError

    with pytest.raises(TimeoutError), watching(listen):
        explorer.propose(Placement(WORLDS["grid"].build()), 8, 0)
    assert len(set(seen)) > 5
    assert np.diff(seen).min() > -1e-9


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: graph_world(nx.random_regular_graph(6, 8_000, seed=0)), "densely knit"),
        (lambda: table_world([[1, 3], [2, 2], [1, 1], [0, 0]]), "trap"),
        (lambda: table_world([[1], [1]]), "dead ends"),
        (lambda: graph_world(nx.complete_graph(5)), "No pair is left"),
    ],
)
def test_refusals_name_the_cause(build, cause):
    with pytest.raises(InputError, match=cause):
        discover(build(), "explorer", 2)
