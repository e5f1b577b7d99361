import base64
import json
import subprocess
import sys
import zlib
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import covercore as cc
from covercore.study.links import link_to, study_at
from covercore.study.replay import checked, goal_of
from covercore.study.saving import from_json, to_json
from covercore.study.sources import BuiltIn, source_of

FIXTURES = Path(__file__).parents[1] / "fixtures"
GOOD = (FIXTURES / "v1-built-in.json").read_text()


def token_of(data):
    return base64.urlsafe_b64encode(zlib.compress(data)).decode()


def to_token(study):
    link = link_to(study)
    return link and link.query.removeprefix("s=")


def from_token(token):
    return study_at(f"s={token}")[0]


def with_world(world):
    return json.dumps({"format": "covercore-study", "version": 1, "study": {"world": world}})


def drawn_lambda2():
    graph = nx.grid_2d_graph(3, 7)
    graph.remove_nodes_from([(0, 3), (2, 3)])
    graph.add_edge((0, 0), (2, 6))
    return nx.laplacian_spectrum(graph)[1]


@pytest.mark.parametrize(
    ("name", "page", "states", "options", "lambda2"),
    [
        ("built-in", "explore", 104, 6, 0.054646),  # three covering pairs, the second by hand
        ("drawn", "build", 19, 2, drawn_lambda2()),
        ("uploaded", "explore", 6, 2, 1.0),  # a path, closed into a 6-cycle
    ],
)
def test_version_1_files_and_links_still_open(name, page, states, options, lambda2):
    study, saved_page = from_json((FIXTURES / f"v1-{name}.json").read_bytes())
    placed = checked(study)
    assert (saved_page, placed.world.states, len(placed.options)) == (page, states, options)
    assert placed.lambda2 == pytest.approx(lambda2, abs=1e-6)
    # The file spells out the defaults that the link leaves out, so this fails if one changes.
    assert cc.open_study((FIXTURES / f"v1-{name}.link").read_text().strip()) == study


def test_the_defaults_that_links_leave_out_are_still_those_of_version_1():
    assert cc.open_study(FIXTURES / "v1-defaults.json") == cc.Study()


def test_version_1_keeps_its_settings():
    built_in, drawn = (cc.open_study(FIXTURES / f"v1-{n}.json") for n in ("built-in", "drawn"))
    assert (built_in.seed, [step.method for step in built_in.waiting]) == (7, ["eigen"])
    world = checked(drawn).world
    assert not world.deterministic
    assert world.named(goal_of(drawn)) == ["0,6"]
    assert drawn.draft.board == drawn.world.text


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text(max_size=12), min_size=3, max_size=8, unique=True), st.integers(0, 999))
def test_any_names_survive_a_file_and_a_link(names, seed):
    source = cc.GraphSource(title=names[0], names=names, edges="0 1 1 2")
    study = cc.Study(world=source, steps=((names[0], names[2]),), seed=seed)
    assert from_json(to_json(study, "build")) == (study, "build")
    assert from_token(to_token(study)) == study


def test_library_saves_and_opens(tmp_path):
    study = cc.Study(steps=("covering",) * 4)
    cc.save_study(study, tmp_path / "a.json")
    assert cc.placement_of(cc.open_study(tmp_path / "a.json")).lambda2 == pytest.approx(
        0.064643, 1e-4
    )
    with pytest.raises(cc.InputError, match="Cannot open"):
        cc.open_study(tmp_path / "b.json")


def test_a_study_saved_again_by_notepad_opens():
    assert from_json(GOOD.replace("\n", "\r\n").encode("utf-8-sig")) == from_json(GOOD)


def test_a_source_can_be_edited_after_it_was_used():
    study = cc.Study(world=cc.MapSource(text="S..G\n"))
    checked(study)
    assert not checked(study.changed("world.slip", 0.1)).world.deterministic


def test_half_a_surrogate_pair_in_a_name_can_be_saved():
    source = source_of(cc.load(nx.path_graph(["a", "\ud800", "b"])))
    assert from_json(to_json(cc.Study(world=source)))[0].world.build().states == 3


def test_a_large_world_has_a_file_but_no_link():
    study = cc.Study(world=source_of(cc.load("random-regular", size=3000)))
    assert to_token(study) is None
    assert from_json(to_json(study))[0] == study


def test_a_large_draft_does_not_cost_the_study_its_link():
    noise = np.random.default_rng(0).choice(list("#.G"), (200, 200))
    study = cc.Study(seed=3).changed("draft.board", "".join("".join(row) + "\n" for row in noise))
    assert link_to(study).left_out == ("the drawing on the Build page",)
    assert from_token(to_token(study)) == cc.Study(seed=3)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "empty"),
        (GOOD[:200], "cut off"),
        (b"\x80\x04\x95\x00", "not a Covercore study"),
        ('{"nodes": [], "links": []}', "Build page"),
        ("[" * 1_000, "nested too deeply"),
        (GOOD.replace('"seed": 7,', '"seed": 7'), r"damaged.*line \d+"),
        (GOOD.replace('"version": 1', '"version": 3'), "version 3, from a newer"),
        (GOOD.replace('"seed"', '"weather"'), "newer Covercore, or damaged, at study.weather"),
        (GOOD.replace('"seed": 7', '"seed": -1'), "damaged at study.seed"),
        (GOOD.replace('"barbell"', '"taxi"'), "no graph named 'taxi'"),
        (GOOD.replace('"S.....#', '"S#'), "rectangle"),
        (with_world({"kind": "built-in", "parameters": {"self": 1}}), "no parameter 'self'"),
        (
            with_world({"kind": "built-in", "name": "grid", "parameters": {"size": 10**9}}),
            "2 to 500",
        ),
        (with_world({"kind": "graph", "names": ["a", "b"], "edges": "0 2"}), "does not list"),
        (with_world({"kind": "graph", "names": ["a", "b"], "edges": "0 1", "goal": [0]}), "start"),
        (with_world({"kind": "map", "text": "S.#G"}), "cannot be reached"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_study_names_its_fault(data, cause):
    with pytest.raises(cc.InputError, match=cause):
        checked(from_json(data)[0])


def test_a_cut_or_altered_link_never_opens_another_study():
    study = from_json(GOOD)[0]
    token = to_token(study)
    for at in range(len(token) - 1):
        other = "A" if token[at] != "A" else "B"
        for damaged in (token[:at], token[:at] + other + token[at + 1 :], token[:at] + "é"):
            try:
                assert from_token(damaged) == study  # deflate leaves a few bits unused
            except cc.InputError as error:
                assert "link is damaged" in str(error)


def test_a_study_never_opens_a_file(tmp_path):
    path = tmp_path / "edges.csv"
    path.write_text("a,b\nb,c\n")
    assert cc.load(path).states == 3
    for world in (
        {"kind": "built-in", "name": str(path)},
        {"kind": "map", "text": str(path)},
        {"kind": "map", "text": "S.G", "path": str(path)},
        {"kind": "file", "path": str(path)},
        str(path),
    ):
        with pytest.raises(cc.InputError):
            checked(from_token(token_of(with_world(world).encode())))
    with pytest.raises(cc.InputError, match="no world named"):
        BuiltIn(name=str(path)).build()


CAPPED = """
import base64, resource, zlib, psutil
from covercore import InputError
from covercore.study.links import unpack
from covercore.study.saving import from_json
cap = psutil.Process().memory_info().vms + 500_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
head = b'{"format":"covercore-study","version":1,"study":{'
packer = zlib.compressobj(1)
bomb = b"".join(packer.compress(bytes(10**6)) for _ in range(520)) + packer.flush()
for attempt in (
    lambda: unpack(base64.urlsafe_b64encode(bomb).decode()),
    lambda: from_json(head + b'"steps":[' + b"[]," * 16_000_000 + b"[]]}}"),
    lambda: from_json(b'{"a":' * 9_000_000),
    lambda: from_json(b" " * 50_000_001),
    lambda: from_json(b'"' + b'\\\\"' * 20_000_000),
    lambda: from_json(head + b",".join(b'"%d":0' % n for n in range(600_000)) + b"}}"),
    lambda: from_json(head + b'"steps":[' + b"0," * 990_000 + b"0]}}"),
    lambda: from_json(head + b'"world":{"kind":"graph","names":[' + b"0," * 990_000 + b"0]}}}"),
):
    try:
        attempt()
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
def test_huge_links_and_files_are_refused_under_a_memory_cap():
    run = subprocess.run([sys.executable, "-c", CAPPED], capture_output=True, text=True)
    causes = [
        "expands past",
        "too many",
        "nested",
        "50 MB",
        "cut off",
        "too many",
        "too many",
        "names.0",
    ]
    for cause, message in zip(causes, run.stdout.splitlines(), strict=False):
        assert cause in message
    assert (run.returncode, len(run.stdout.splitlines())) == (0, len(causes)), run.stderr


def test_a_version_2_file_and_its_link_open_whole():
    study = cc.open_study(FIXTURES / "v2-everything.json")
    assert cc.open_study((FIXTURES / "v2-everything.link").read_text().strip()) == study
    placed = checked(study)
    laplacian = placed.graph.laplacian().toarray()
    assert [step.method for step in placed.steps] == ["explorer", "eigenpurpose", "hand"]
    assert (len(placed.options), study.undone, study.allowed) == (6, 1, ("explore: more samples",))
    assert (study.lessons.lesson, study.lessons.step, study.challenge.pairs) == (
        3,
        4,
        (("1,1", "9,9"),),
    )
    assert placed.lambda2 == pytest.approx(np.linalg.eigvalsh(laplacian)[1])
    assert placed.graph.added == ((19, 94), (1, 8), (9, 94), (1, 92))


def test_the_manuals_study_opens():
    manual = (FIXTURES.parents[1] / "docs" / "sharing.md").read_text(encoding="utf-8")
    study, _ = from_json(manual.split("```json")[1].split("```")[0])
    assert checked(study).graph.added == cc.discover(cc.load("four-room"), options=2).graph.added
