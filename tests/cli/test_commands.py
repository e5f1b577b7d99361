import json
import os
import socket
import subprocess
import sys

import pytest

from covercore.base.cache import clear_cache
from covercore.cli.main import main


@pytest.fixture
def run(capsys):
    def run(line):
        code = main(line.split())
        out, err = capsys.readouterr()
        assert (code, err) == (0, "")
        return json.loads(out) if "--json" in line else out

    return run


def test_analyze_json(run):
    result = run("analyze four-room --method covering --options 8 --first-visit --json")
    assert (result["states"], result["edges"], len(result["options"])) == (104, 168, 8)
    first = result["options"][0]
    assert (
        (first["start"], first["end"])
        == ("0,10", "10,0")
        == (first["route"][0], first["route"][-1])
    )
    assert result["lambda2"] == pytest.approx(0.064643, abs=1e-6)
    assert 0 < result["lambda2_normalized"] < result["lambda2"]
    assert result["cover_time"]["walks"] == 10_000
    assert result["cover_time"]["mean"] == pytest.approx(1467, abs=2 * result["cover_time"]["ci95"])
    assert round(result["max_hitting_time"], 1) == 573.7
    assert round(result["paper_cover_time"], 1) == 672.0
    assert result["first_visit_steps"]["mean"] == pytest.approx(318, rel=0.03)


def test_analyze_prints_a_table_and_can_skip_walks(run):
    text = run("analyze grid --set size=2 --walks 0")
    assert "2×2 grid: 4 states, 4 edges" in text
    assert "Cover time" not in text
    assert "room for only 4 options" in text


@pytest.mark.parametrize("line", ["analyze grid --walks 0", "learn grid --runs 2"])
def test_fewer_options_than_the_budget_are_noted_once(run, line):
    assert run(f"{line} --method betweenness").count("Placed 1 of 8 options.") == 1


def test_walks_that_cannot_finish_give_a_bound(run):
    result = run("analyze parr --method none --max-steps 160000 --json")
    assert result["cover_time"]["mean"] is None
    assert result["cover_time"]["lower_bound"] == 10_000
    assert any("lower bound" in note for note in result["notes"])


def test_learn_json(run):
    result = run("learn four-room --runs 300 --no-primitive-updates --json")
    assert result["total_return"]["mean"] == pytest.approx(36.9, abs=0.3)
    assert sum(result["curve"]) == pytest.approx(result["total_return"]["mean"])
    assert result["total_steps"] >= 300 * 100 * 20
    assert "Steps to first reward" in run("learn hanoi --goal random --runs 5")


@pytest.mark.parametrize("line", ["analyze taxi --method random", "learn grid --set slip=0.1"])
def test_threads_do_not_change_the_output(run, line):
    one = run(f"{line} --seed 3 --threads 1 --json")
    clear_cache()
    assert run(f"{line} --seed 3 --threads 2 --json") == one
    assert run(f"{line} --seed 4 --json") != one


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("analyze four-room --options 7", "pairs"),
        ("analyze four-room --options 1000", "from 0 to 256"),
        ("analyze complete --options 2", "No pair is left"),
        ("analyze atlantis", "built-in world"),
        ("analyze grid --method magic", "no method"),
        ("analyze grid --walks -1", "negative"),
        ("analyze grid --walks many", "invalid int"),
        ("analyze grid --threads 0", "threads"),
        ("analyze grid --set size", "NAME=VALUE"),
        ("analyze grid --set size=nan", "size must be"),
        ("learn grid --goal 9,9", "no state named"),
        ("learn grid --goal 0,0", "cannot be the start"),
        ("learn grid --episodes 0", "--episodes"),
        ("learn grid --runs 0", "runs"),
        ("app --port 0", "port"),
        ("", "COMMAND"),
    ],
)
def test_bad_input_is_one_line_and_exit_code_2(capsys, line, cause):
    assert main(line.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


def test_a_busy_port_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["app", "--port", str(taken.getsockname()[1])]) == 2
    assert "in use" in capsys.readouterr().err


@pytest.mark.parametrize("page", ["cp1252", "cp437"])
@pytest.mark.parametrize(
    ("line", "text"),
    [("analyze grid --walks 0", "λ₂"), ("analyze --help", "…"), ("analyze λ", "λ")],
)
def test_redirected_output_is_utf8_whatever_the_code_page(page, line, text):
    command = [sys.executable, "-m", "covercore", *line.split()]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": page})
    assert text in (done.stdout + done.stderr).decode("utf-8")


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "covercore", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "analyze" in result.stdout
    assert "numpy" not in result.stderr
