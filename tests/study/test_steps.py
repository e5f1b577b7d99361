"""A saved step holds its options, whatever becomes of the method that chose them."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import covercore as cc
from covercore.base.cache import clear_cache
from covercore.options.registry import METHODS
from covercore.study.commands import OpenAddress, OpenFile, ReshapeWorld, SetField
from covercore.study.links import link_to
from covercore.study.replay import with_options_recorded
from covercore.study.saving import from_json, to_json
from covercore.study.sources import BuiltIn
from covercore.study.steps import _pack, record_of, step_of
from covercore.ui.explore.commands import AddPair
from covercore.ui.explore.first_frame import first_frame
from tests.support import after

# Links, and the options that they opened with, as the release of format 1 wrote them.
RELEASED = json.loads((Path(__file__).parents[1] / "fixtures/v1-options.expected").read_text())


def described(placed):
    def fingerprint(option):
        parts = (option.policy.tolist(), option.initiation.tolist(), list(map(int, option.route)))
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:8]

    return [f"{option.start} {option.end} {fingerprint(option)}" for option in placed.options]


def saved(*steps, **settings):
    return to_json(with_options_recorded(cc.Study(steps=steps, **settings)))


@pytest.mark.parametrize("name", RELEASED)
def test_version_1_links_open_with_the_options_that_they_had(name):
    study = cc.open_study(RELEASED[name]["link"])
    assert described(cc.placement_of(study)) == RELEASED[name]["options"]


def test_a_version_1_link_with_more_betweenness_steps_than_subgoals_still_opens():
    query = (
        "s=eJyrVkrLL8pNLFGyUkrOL0stSs4vStUtLilNqVTSUQLyizPz85SsDHWUIGJW1UBGakGxklW0UlJqSXlqal5eanEx"
        "UC01eLG1tQCBZTPZ"
    )
    with pytest.warns(UserWarning, match="Dropped step"):
        placed = cc.placement_of(cc.open_study(f"http://localhost:8501/?{query}"))
    assert described(placed) == described(cc.discover(placed.world, "betweenness", 12))
    opened = after(OpenAddress(query=query))
    assert described(cc.placement_of(opened.study)) == described(placed)
    assert "Dropped step" in opened.notice.text


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("name", "parameters"), [("four-room", {"slip": 0.1}), ("taxi", {})])
def test_every_methods_options_come_back_without_it(method, name, parameters, monkeypatch):
    world = BuiltIn(name=name, parameters=parameters)
    expected = cc.add_step(cc.discover(world.build(), "none"), method)
    text = saved(method, world=world)
    monkeypatch.delitem(METHODS, method)
    placed = cc.placement_of(from_json(text)[0])
    assert described(placed) == described(expected)
    assert placed.steps[0].reason == expected.steps[0].reason


def test_a_retuned_method_leaves_saved_steps_alone(monkeypatch):
    text = saved("covering", "covering")
    clear_cache()
    retuned = replace(METHODS["covering"], propose=METHODS["random"].propose)
    monkeypatch.setitem(METHODS, "covering", retuned)
    try:
        study = after(OpenFile(data=text.encode())).study
        assert cc.placement_of(study).lambda2 == pytest.approx(0.050787, abs=1e-6)
    finally:
        clear_cache()


def test_a_study_by_a_missing_method_can_be_worked_on():
    text = saved("covering").replace('"method": "covering"', '"method": "mine"')
    opened = after(OpenFile(data=text.encode()))
    assert opened.notice is None
    assert "mine (not installed)" in first_frame(opened)["toolbar"]
    assert "no method named 'mine'" in after(AddPair(), workspace=opened).notice.text
    slip = ReshapeWorld(world="four-room", parameter="slip", value=0.1)
    eigen = SetField(path="explore.method", value="eigen")
    study = after(slip, eigen, AddPair(), workspace=opened).study
    assert [step.method for step in study.taken] == ["mine", "eigen"]


@pytest.mark.parametrize(
    "damage",
    [
        {"policy": _pack(np.zeros(104, int))},  # never stops
        {"policy": _pack(np.full(104, 9))},
        {"policy": _pack(np.full(104, -1))},
        {"policy": _pack(np.full(50, -1))},
        {"route": _pack(np.array([5, 6]))},
        {"route": "%%%"},
        {"initiation": _pack(np.array([104]))},
        {"initiation": _pack(np.zeros(10**6, int))},
        {"end": "nowhere"},
    ],
    ids=lambda damage: next(iter(damage)),
)
def test_damaged_options_are_refused(damage):
    world = cc.load("four-room")
    record = record_of(world, cc.discover(world, "covering", 2).steps[0])
    options = (record.options[0].model_copy(update=damage),)
    with pytest.raises(cc.InputError, match=r"do not fit|no state named"):
        step_of(world, record.model_copy(update={"options": options}))


def test_a_link_with_no_room_for_the_options_names_their_methods():
    study = cc.Study(world=BuiltIn(name="parr"), steps=("eigenpurpose",) * 14)
    link = link_to(with_options_recorded(study))
    assert "the options themselves" in link.left_out[0]
    assert cc.open_study(f"http://localhost/?{link.query}") == study
