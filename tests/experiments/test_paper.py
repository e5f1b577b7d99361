import csv
import json
import re
import subprocess
import sys
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import covercore as cc
from covercore.base.estimate import Estimate
from covercore.base.progress import watching
from covercore.cli.main import main
from covercore.experiments.paper import (
    claim_html,
    fig1,
    fig4,
    fig5,
    fig6,
    scores,
    theorem2,
    theorems,
    verdicts,
)
from covercore.experiments.paper.claim import Finding
from covercore.experiments.paper.control import random_control
from covercore.experiments.paper.headline import headline
from covercore.experiments.paper.registry import EXPERIMENTS
from covercore.experiments.paper.table1 import table1
from covercore.experiments.paper.verdicts import Check
from covercore.graph.graph import state_graph
from covercore.learning.experiment import train
from covercore.learning.result import Learning
from covercore.learning.settings import Schedule
from covercore.learning.task import plan_runs

HOLDS, FAILS, OPEN = "holds", "does not hold", "inconclusive"
SWING = np.resize([1.0, -1.0], 100)


def column(table, name):
    return [row[table.columns.index(name)] for row in table.rows]


def network(world):
    return nx.from_scipy_sparse_array(state_graph(world).adjacency.astype(float))


def dense_hitting_times(graph):
    """Starts by goals, from one linear system per goal."""
    chance = nx.to_numpy_array(graph)
    chance /= chance.sum(axis=1, keepdims=True)
    times = np.zeros(chance.shape)
    for goal in graph:
        rest = np.arange(len(graph)) != goal
        system = np.eye(rest.sum()) - chance[rest][:, rest]
        times[rest, goal] = np.linalg.solve(system, np.ones(rest.sum()))
    return times


def learning(steps, rewarded, runs=20):
    """Runs of 10 episodes that all go the same way."""
    shape = (runs, 10)
    return Learning.of(np.full(shape, steps), np.full(shape, rewarded), 0.95, np.ones((runs, 1)))


@pytest.mark.parametrize(
    ("parts", "expected"),
    [([HOLDS, HOLDS], HOLDS), ([HOLDS, OPEN], OPEN), ([OPEN, FAILS, HOLDS], FAILS), ([], OPEN)],
)
def test_a_claim_is_as_weak_as_its_weakest_check(parts, expected):
    assert verdicts.overall(Check("", verdict, "") for verdict in parts) == expected


@pytest.mark.parametrize(
    ("gap", "noise", "beats", "on_par"),
    [
        (2, 1, HOLDS, HOLDS),
        (0, 1, OPEN, HOLDS),
        (0, 0, FAILS, HOLDS),
        (-4, 1, FAILS, HOLDS),
        (-5, 1, FAILS, OPEN),
        (-6, 1, FAILS, FAILS),
        (0, 60, OPEN, OPEN),  # equal means, but too noisy to call on par
    ],
)
def test_beating_and_being_on_par(gap, noise, beats, on_par):
    rival = np.full(100, 100.0)
    ours = rival + gap + noise * SWING
    assert verdicts.beats("", ours, rival).verdict == beats
    assert verdicts.on_par("", ours, rival).verdict == on_par


def test_pairing_cancels_the_luck_that_runs_share():
    rival = 100 + 50 * SWING
    assert verdicts.beats("", rival + 1, rival).verdict == HOLDS
    assert verdicts.beats("", rival[::-1] + 1, rival).verdict == OPEN


@given(st.integers(0, 10**6), st.floats(-1, 1))
def test_beating_agrees_with_the_paired_t_test(seed, gap):
    ours, rival = np.random.default_rng(seed).normal([[10 + gap], [10]], 1, (2, 30))
    low, high = stats.ttest_rel(ours, rival).confidence_interval()
    expected = HOLDS if low > 0 else FAILS if high < 0 else OPEN
    assert verdicts.beats("", ours, rival).verdict == expected


@given(st.integers(0, 60))
def test_shares_agree_with_the_exact_binomial_interval(count):
    low, high = stats.binomtest(count, 60).proportion_ci()
    found = np.arange(60) < count
    assert verdicts.reliably("", found).verdict == (
        HOLDS if low > 0.9 else FAILS if high < 0.9 else OPEN
    )
    assert verdicts.hardly_ever("", found).verdict == (
        HOLDS if high < 0.1 else FAILS if low > 0.1 else OPEN
    )


def test_five_runs_cannot_show_reliability_but_ours_can():
    assert verdicts.reliably("", np.ones(5, bool)).verdict == OPEN
    assert verdicts.reliably("", np.ones(fig6.MAZE_RUNS, bool)).verdict == HOLDS


def test_correlations_need_the_right_sign_and_enough_evidence():
    x = np.arange(100.0) // 3
    y = x + np.random.default_rng(0).normal(0, 10, 100)
    rising = verdicts.correlated("", x, y, 1)
    assert rising.verdict == HOLDS
    assert f"{stats.spearmanr(x, y).statistic:.2f}," in rising.evidence
    assert verdicts.correlated("", x, y, -1).verdict == FAILS
    assert verdicts.correlated("", x, -x, -1).verdict == HOLDS
    assert verdicts.correlated("", x, SWING, 1).verdict == OPEN


def test_exact_and_independent_checks():
    cases = [np.array(one, bool) for one in ([1, 1], [1, 0], [])]
    assert [verdicts.always("", one, "cases").verdict for one in cases] == [HOLDS, FAILS, OPEN]
    rivals = [Estimate(16, 4), Estimate(14, 4), Estimate(4, 4), Estimate.of([99, 99], censored=1)]
    found = [verdicts.smaller("", Estimate(10, 3), rival).verdict for rival in rivals]
    assert found == [HOLDS, OPEN, FAILS, OPEN]


def test_a_goal_that_is_never_reached_is_said_plainly():
    results = dict.fromkeys(("none", "covering", "eigen", "random"), learning(50, False))
    found = scores.judged(results, fig4.rule, ())
    assert found.verdict == OPEN
    assert "covering options never" in found.measured
    assert "too few to compare" in found.checks[0].evidence
    assert all(wait.mean is None for wait in column(found.summary, "Steps to first reward"))
    assert "20 of 20 runs never reached the goal" in found.notes[0]


def test_measures_that_disagree_are_both_reported():
    detours = {
        "none": learning(50, False),
        "random": learning(50, False),
        "covering": learning(40, True),
    }
    found = scores.judged({**detours, "eigen": learning(10, True)}, fig4.rule, ())
    assert found.verdict == HOLDS
    assert "By discounted return the verdict would be “does not hold”" in found.measured


def test_sampling_that_finds_too_few_states_is_said_plainly():
    brief = Schedule(trajectories=1, trajectory_steps=1)
    results = {
        method: train(cc.load("grid"), method, discovery="sampled", runs=12, schedule=brief)
        for method in ("none", "covering", "eigen", "random")
    }
    found = scores.judged(results, fig4.rule, ())
    assert found.verdict != HOLDS
    assert any("8 options could not be placed" in note for note in found.notes)


def test_table1_matches_the_paper_and_is_not_a_cover_time():
    found = table1(0, walks=2_000)
    assert found.verdict == HOLDS
    ours = column(found.data, "Paper’s column, ours")
    assert np.delete(ours, 4) == pytest.approx([672.0, 695.9, 1094.8, 258.6, 460.5], abs=0.05)
    assert column(found.data, "λ₂, ours")[5] == pytest.approx(2 - 2 * np.cos(np.pi / 9))
    covers = [one.mean for one in column(found.data, "Sampled cover time")]
    assert np.delete(covers, 4) == pytest.approx([1467, 1562, 2103, 756, 961], rel=0.04)


@given(st.integers(0, 10**6), st.integers(0, 99))
def test_random_graphs_follow_the_recipe(seed, number):
    world = fig1.random_world(seed, number)
    graph = network(world)
    assert (len(graph), graph.size(), nx.is_connected(graph)) == (10, 14, True)
    assert world.start not in world.goal


def test_fig1_and_its_theorems_against_dense_algebra():
    table = fig1.fig1b(3, graphs=8, walks=4_000).data
    first, bounds = theorems.theorem1(3, graphs=8), theorems.eq11(3, graphs=8)
    assert (first.verdict, bounds.verdict) == (HOLDS, HOLDS)
    for number, (_, plain, normalized, cover, exact, cost, mean_cost) in enumerate(table.rows):
        world = fig1.random_world(3, number)
        graph = network(world)
        times = dense_hitting_times(graph)
        assert plain == pytest.approx(nx.laplacian_spectrum(graph)[1])
        assert normalized == pytest.approx(nx.normalized_laplacian_spectrum(graph)[1])
        assert cost == pytest.approx(times[world.start, world.goal[0]])
        assert mean_cost == pytest.approx(times.sum() / 90)
        assert abs(cover.mean - exact) < 2 * cover.ci95
        assert first.data.rows[number][2] == pytest.approx(times.max())
        assert bounds.data.rows[number][3] == pytest.approx(100 * np.log(10) / normalized)


def case_of(name, pairs):
    return theorem2.Case(name, state_graph(cc.load(name)), pairs)


@pytest.mark.parametrize(
    ("laplacian", "unit"), [("combinatorial", False), ("normalized", False), ("normalized", True)]
)
def test_theorem2_gains_against_dense_algebra(laplacian, unit):
    graph = network(cc.load("four-room"))
    matrix = nx.laplacian_matrix if laplacian == "combinatorial" else nx.normalized_laplacian_matrix
    steps = theorem2.gains(case_of("four-room", 4), laplacian, unit)
    assert len(steps) == 4
    for step in steps:
        values, vectors = np.linalg.eigh(matrix(graph).toarray())
        fiedler = placed_on = vectors[:, 1]
        if laplacian == "normalized" and not unit:
            placed_on = fiedler / np.sqrt([degree for _, degree in graph.degree])
        a, b = placed_on.argmin(), placed_on.argmax()
        graph.add_edge(a, b)
        promised = (fiedler[a] - fiedler[b]) ** 2 / (6 / (values[2] - values[1]) + 1.5)
        assert step.promised == pytest.approx(promised)
        assert step.real == pytest.approx(
            np.linalg.eigvalsh(matrix(graph).toarray())[1] - values[1]
        )


def test_a_repeated_lambda2_gains_nothing():
    on_grid = theorem2.gains(case_of("grid", 4))
    assert [step.multiplicity for step in on_grid] == [2, 1, 2, 1]
    assert [abs(step.real) < 1e-12 for step in on_grid] == [True, False, True, False]


def test_theorem2_as_printed_has_a_counterexample_that_networkx_confirms():
    found = theorem2.as_printed(0, graphs=3)
    assert [check.verdict for check in found.checks] == [FAILS, FAILS, HOLDS]
    *edges, pair = (tuple(map(int, e)) for e in re.findall(r"(\d)–(\d)", found.notes[-1]))
    graph = nx.Graph(edges)
    values, vectors = np.linalg.eigh(nx.normalized_laplacian_matrix(graph, sorted(graph)).toarray())
    assert values[2] > values[1] + 1e-6
    assert np.ptp(vectors[pair, 1]) == pytest.approx(np.ptp(vectors[:, 1]))
    assert nx.normalized_laplacian_spectrum(nx.Graph([*edges, pair]))[1] < values[1]


def test_theorem2s_true_form_would_fail_if_it_promised_too_much(monkeypatch):
    assert theorem2.combinatorial(0, graphs=3).verdict == HOLDS
    monkeypatch.setattr(theorem2, "guaranteed_gain", lambda *_: 1.0)
    assert theorem2.combinatorial(0, graphs=3).verdict == FAILS


def test_steps_tell_apart_methods_that_always_reach_the_goal():
    others = {"none": learning(50, False), "random": learning(45, True)}
    results = {**others, "covering": learning(40, True), "eigen": learning(10, True)}
    assert fig4.rule(scores.totals(results, scores.GOALS))[0].verdict == HOLDS
    assert [check.verdict for check in fig4.rule_by_steps(results)] == [FAILS, HOLDS, HOLDS]


def test_a_failed_control_leaves_a_claim_unproven():
    control = Check("", FAILS, "", control=True)
    assert verdicts.overall([Check("", HOLDS, ""), control]) == OPEN
    assert verdicts.overall([Check("", FAILS, ""), control]) == FAILS


@given(st.integers(0, 10**6), st.floats(-1, 1))
def test_costing_less_agrees_with_the_paired_t_test(seed, gap):
    ours, rival = np.random.default_rng(seed).normal([[10.5 + gap], [10]], 1, (2, 30))
    low, high = stats.ttest_rel(1.05 * rival[:20], ours[:20]).confidence_interval()
    expected = HOLDS if low > 0 else FAILS if high < 0 else OPEN
    assert verdicts.cheaper("", ours, rival[:20], 0.05).verdict == expected


def test_each_run_of_the_control_has_its_own_pairs_and_the_others_seed():
    world, learner = cc.load("grid"), cc.Learner(episodes=5)
    control = random_control(world, 8, learner, 3, 7, anywhere=False)
    for run, seed in enumerate(plan_runs(world, None, 3, 7, learner).seeds.tolist()):
        placed = cc.discover(world, "random", 8, seed=seed)
        alone = cc.learn(placed, runs=3, seed=7, learner=learner)
        assert control.steps[run].tolist() == alone.steps[run].tolist()


def panel(eigen, betweenness):
    """Covering options take 1,000 steps, and all methods reach every goal or nearly."""
    steps = {"covering": 1_000, "eigen": eigen, "betweenness": betweenness}
    by_measure = {
        scores.STEPS: {name: count + SWING for name, count in steps.items()},
        scores.GOALS: {name: 100 - count / 1_000 + 0 * SWING for name, count in steps.items()},
    }
    return Finding("", (), (), None, scores=by_measure)


@pytest.mark.parametrize(
    ("third", "second", "expected"),
    [((990, 2_000), 2_000, HOLDS), ((2_000, 900), 2_000, FAILS), ((990, 2_000), 990, FAILS)],
)
def test_the_headline_needs_two_leads_and_no_clear_loss(third, second, expected):
    panels = {"A": panel(2_000, 2_000), "B": panel(second, 2_000), "C": panel(*third)}
    found = headline(panels)
    assert found.verdict == expected
    assert ("behind betweenness options (C)" in found.measured) == (third[1] == 900)


def test_our_own_checks_are_counted_and_labelled_apart():
    claims = cc.reproduce(["fig2", "fig3", "eq11"])
    theirs, ours = claim_html.tally(claims).split("Our own checks")
    assert [re.findall(r"<b>(\d)</b>", part) for part in (theirs, ours)] == [[*"200"], [*"100"]]
    said, checked = claim_html.heading("", claims[0].paper, claims[0]).split("We check")
    assert "no conclusion" in said
    assert "different sets" in checked
    assert EXPERIMENTS["fig5b"].ours and EXPERIMENTS["fig5c"].ours


def test_fig4_curves_add_up_the_learners_own_episodes():
    found = fig4.offline("four-room", 5, runs=200)
    plain = train(cc.load("four-room"), "none", runs=200, seed=5)
    method, episode, goals, returns = found.data.rows[99]
    assert (method, episode, len(found.data.rows)) == ("No options", 100, 500)
    # An episode that stops early has reached the goal; a full one rarely does, on its last step.
    assert 0 <= goals.mean - (plain.steps < 500).sum() / 200 < 0.2
    assert returns.mean == pytest.approx(15.0, abs=0.6)
    best = 100 * 0.95**19
    assert 0.95 * best < found.data.rows[199][3].mean <= best
    assert found.verdict == HOLDS


def test_options_that_lead_nowhere_would_not_pass(monkeypatch):
    monkeypatch.setattr(scores, "train", lambda world, _, *a, **k: train(world, "none", *a, **k))
    assert fig4.offline("grid", 0, runs=30).verdict == FAILS


def test_fig5_shares_its_baseline_with_fig4_but_not_its_options():
    point, wide = fig4.offline("four-room", 1, runs=50), fig5.anywhere("four-room", 1, runs=50)
    sweep = fig5.sweep(1, runs=50)
    assert point.summary.rows[0] == wide.summary.rows[0]
    assert point.summary.rows[1] != wide.summary.rows[1]
    assert sweep.summary.rows[fig5.COUNTS.index(8)][1:] == point.summary.rows[1][1:]


def test_results_follow_the_seed_and_not_the_threads():
    def run(seed, threads):
        with cc.workers(threads):
            return replace(fig6.online("hanoi", seed, runs=4), figures=())

    assert run(0, 1) == run(0, 3) != run(1, 3)


def test_every_panel_has_a_claim():
    panels = {"1": "ab", "4": "abcdef", "5": "abc", "6": "abc"}
    wanted = {f"fig{number}{letter}" for number, letters in panels.items() for letter in letters}
    assert wanted | {"table1", "fig2", "fig3", "theorem1", "eq11", "theorem2"} <= set(EXPERIMENTS)


def test_reproducing_can_be_cancelled():
    def listen(done, label):
        if done > 0:
            raise KeyboardInterrupt

    with watching(listen), pytest.raises(KeyboardInterrupt):
        cc.reproduce(["fig6a"], seed=77)


def test_the_command_writes_nothing_unless_asked(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["reproduce", "--only", "fig2", "fig3", "--json"]) == 0
    claims = json.loads(capsys.readouterr().out)["claims"]
    assert [(one["id"], one["verdict"]) for one in claims] == [("fig2", HOLDS), ("fig3", HOLDS)]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--out", "file"], "it is a file"),
        (["--out", "file/below"], "Cannot write to file/below"),
        (["--only", "fig9"], "no claim named 'fig9'"),
        (["--threads", "0", "--out", "new"], "threads"),
    ],
)
def test_bad_input_is_refused_before_any_work(flags, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("covercore.cli.reproduce.reproduce", lambda *a, **k: pytest.fail("ran"))
    (tmp_path / "file").touch()
    assert main(["reproduce", *flags]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.mark.slow
def test_the_whole_paper(tmp_path):
    """The one full run."""
    command = [sys.executable, "-m", "covercore", "reproduce", "--out", str(tmp_path), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    claims = {claim["id"]: claim for claim in json.loads(done.stdout)["claims"]}
    assert list(claims) == list(EXPERIMENTS)
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    for name, claim in claims.items():
        assert claim["paper"] and claim["measured"] and "nan" not in claim["measured"]
        assert claim["verdict"] == verdicts.overall(Check(**one) for one in claim["checks"])
        assert f'<section id="{name}">' in report
        with (tmp_path / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            head, *rows = csv.reader(file)
        assert rows and all(len(row) == len(head) for row in rows)
    assert {
        claims[name]["verdict"] for name in ("table1", "theorem1", "theorem2-combinatorial")
    } == {HOLDS}
    assert (claims["theorem2"]["verdict"], claims["theorem2"]["source"]) == (FAILS, "paper")
    assert "Eigenoptions reach the first reward sooner" in claims["fig4b"]["measured"]
    assert len(claims["headline"]["checks"]) == 13
    # The command's processes and the library's threads agree.
    assert claims["fig4b"]["measured"] == cc.reproduce(["fig4b"])[0].measured
