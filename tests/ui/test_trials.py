import base64

import networkx as nx
import numpy as np
import pytest

import covercore as cc
from covercore.study.sources import BuiltIn, source_of
from covercore.ui.learn import figures as runs
from covercore.ui.learn import trials
from covercore.ui.learn.trials import Trial
from tests.support import validated

STUDY = cc.Study().changed("learner.episodes", 15)
HOSTILE = nx.relabel_nodes(nx.path_graph(9), lambda node: f"<b>{node}</b>$x$")


def unpacked(array):
    return np.frombuffer(base64.b64decode(array["bdata"]), array["dtype"])


def test_a_trial_is_the_librarys_experiment():
    study = STUDY.changed("goal.kind", "random").changed("seed", 5).changed("learn.anywhere", True)
    placed = cc.start_anywhere(cc.discover(cc.load("four-room"), "eigen", 8))
    expected = cc.learn(placed, goal="random", runs=6, seed=5, learner=study.learner)
    assert np.array_equal(trials.trained(Trial.of(study, "eigen"), 6).steps, expected.steps)


def test_only_settings_that_matter_change_a_trials_key():
    online = STUDY.changed("learn.discovery", "online")
    often = online.changed("learn.schedule.interval", 50)
    assert Trial.of(often, "none").key == Trial.of(STUDY, "eigen", 0).key
    keys = [Trial.of(study, "eigen").key for study in (STUDY, online, often)]
    assert len({*keys, Trial.of(STUDY.on(BuiltIn(name="grid")), "eigen").key}) == 4


def test_refusals_become_sentences():
    assert "only online" in trials.trained(Trial.of(STUDY, "ceo"), 2)
    assert "only online" in trials.swept(Trial.of(STUDY, "ceo").for_every_goal(), 2)


def test_the_map_of_goals_shows_what_choosing_that_goal_gives():
    trial = Trial.of(STUDY, "covering")
    placed, sweep = trials.swept(trial.for_every_goal(), 20)
    gain = trials.trained(trial, 20).gain_over(trials.trained(Trial.of(STUDY, "none"), 20))
    name, listed, _ = trials.goals_table(trial.world, sweep).rows[-1]
    assert name == "10,10"
    assert (listed.mean, listed.ci95) == pytest.approx((gain.mean, gain.ci95))
    signs = validated(runs.goal_map(placed, sweep, "return", ()))["data"][1]["marker"]["symbol"]
    assert signs[-1] == "triangle-up"
    helped, hurt = signs.count("triangle-up"), signs.count("triangle-down")
    assert f"for {helped} of 103 goals, and hurt for {hurt}" in trials.tally(sweep, "return")


@pytest.mark.parametrize("name", ["four-room", "taxi"])
def test_the_greedy_way_is_what_an_agent_that_never_explores_ends_up_walking(name):
    study = cc.Study(world=BuiltIn(name=name), learner=cc.Learner(epsilon=0, episodes=300))
    trial = Trial.of(study, "covering")
    for number in range(3):
        run = trials.inspected(trial, number, 299)
        assert trials.greedy_way(trial, run) == run.path.tolist()


def test_a_replay_is_the_episode_that_the_curves_count():
    trial = Trial.of(STUDY, "covering")
    lane = runs.episode_lane(trial, trials.inspected(trial, 2, 9))
    learning = trials.trained(trial, 4)
    assert unpacked(lane["steps"])[-1] == learning.steps[2, 9]
    assert lane["reached"] == (learning.returns[2, 9] > 0)
    assert abs(np.diff(unpacked(lane["trail"]).reshape(-1, 2), axis=0)).sum(axis=1).max() == 1


@pytest.mark.parametrize(
    "world",
    [
        BuiltIn(name="taxi"),
        BuiltIn(name="race-track"),
        *(source_of(cc.load(g)) for g in (nx.path_graph(2), nx.complete_graph(5), HOSTILE)),
    ],
)
def test_every_picture_of_a_run_can_be_drawn(world):
    study = STUDY.on(world).changed("learn.discovery", "sampled")
    trial = Trial.of(study, "covering")
    run = trials.inspected(trial, 0)
    pictures = [runs.visit_map(trial, run), runs.value_map(trial, run)]
    pictures.append(runs.known_map(trial, run.snapshots[0], None))
    bare = Trial.of(study, "none").for_every_goal()
    pictures.append(runs.goal_map(*trials.swept(bare, 2), "wait", ()))
    assert not any("<b>" in str(validated(picture)) for picture in pictures)
    assert runs.episode_lane(trial, run)["states"] == trial.world.states


@pytest.mark.parametrize(
    ("most", "counts"), [(2, [0, 2]), (6, [0, 2, 4, 6]), (32, [0, 2, 4, 8, 16, 32])]
)
def test_option_counts(most, counts):
    assert trials.option_counts(most) == counts
