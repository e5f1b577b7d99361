import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from covercore.options.discovery import discover
from covercore.options.placement import Placement
from covercore.ui.race import model as racing
from covercore.ui.race.model import UNSEEN, on_average, outcome, race, record_walk, with_options
from covercore.worlds.registry import world_kind


def bare(name, **parameters):
    return Placement(world_kind(name).build(**parameters))


@settings(derandomize=True, deadline=None, max_examples=25)
@given(seed=st.integers(0, 999), stretch=st.sampled_from([1, 7, 500_000]))
def test_a_record_agrees_with_a_plain_reading_of_its_trail(seed, stretch):
    graph = discover(bare("hanoi", discs=3).world, "covering", 6).graph
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(racing, "_STRETCH", stretch)
        walk = record_walk.__wrapped__(graph, 5, seed)
    path = walk.states.tolist()
    assert path[0] == 5
    assert walk.steps.tolist() == list(range(len(path)))
    assert walk.first_visits.tolist() == [path.index(state) for state in range(27)]
    assert walk.finished
    assert walk.seen[-2:].tolist() == [26, 27]
    taken = []
    for step in range(1, len(path)):
        edge = tuple(sorted(path[step - 1 : step + 1]))
        assert graph.joins(*edge)
        taken += [graph.added.index(edge)] if edge in graph.added else []
        assert (walk.jumps[step], walk.last_jump[step]) == (len(taken), [-1, *taken][-1])


def test_walks_joined_from_stretches_have_the_true_cover_time(monkeypatch):
    monkeypatch.setattr(racing, "_STRETCH", 10)
    graph = bare("cycle", size=8).graph
    lengths = [record_walk.__wrapped__(graph, 0, seed).length for seed in range(1_500)]
    assert np.mean(lengths) == pytest.approx(8 * 7 / 2, rel=0.06)


def test_the_distribution_is_that_of_walks_from_the_start():
    without, _ = race(with_options(bare("path", size=12)))
    assert without.cover_time.mean == pytest.approx(11**2, abs=2 * without.cover_time.ci95)
    assert without.covers.mean() == pytest.approx(without.cover_time.mean)


def test_a_long_walk_is_thinned_and_its_cut_is_told():
    placed = with_options(bare("path", size=20_000))
    walk = record_walk(placed.after(0).graph, 0, 0, 1_200_000)
    assert (walk.length, walk.finished) == (1_200_000, False)
    assert len(walk.steps) < 13_000
    assert walk.seen[-1] == (walk.first_visits < UNSEEN).sum() < 20_000
    cut = racing.Lane(placed, walk, np.zeros(0), racing.Estimate.of([1e6] * 8, censored=8))
    assert outcome([cut, cut]).startswith("Both walks were cut off after 1,200,000 steps")
    assert "≥ 1,000,000" in on_average([cut, cut])
    assert "16 of 16 sampled walks were cut off" in on_average([cut, cut])


@pytest.mark.parametrize(
    ("name", "size", "options"), [("path", 30, 8), ("cycle", 4, 4), ("complete", 5, 0)]
)
def test_as_many_covering_options_as_fit_stand_in(name, size, options):
    assert len(with_options(bare(name, size=size)).options) == options


def test_the_studys_own_options_race_and_either_side_can_win():
    placed = discover(bare("four-room").world, "eigen", 2)
    assert with_options(placed) is placed
    winners = set()
    for number in range(12):
        lanes = race(placed, number)
        winners.add(who := "with" if lanes[1].walk.length < lanes[0].walk.length else "without")
        assert outcome(lanes).startswith(f"The walker {who} options won")
    assert winners == {"with", "without"}
