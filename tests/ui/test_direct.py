import json
from copy import deepcopy

import pytest

from covercore.study.model import Study
from covercore.study.sources import BuiltIn, world_of
from covercore.ui.explore.first_frame import first_frame
from covercore.ui.shell import direct
from covercore.ui.shell.session import Session


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    monkeypatch.setattr(direct, "_MOST_SECONDS", 600)
    monkeypatch.setattr(direct.st, "session_state", {})


def asked(visitor, *events):
    direct.publish(visitor)
    return direct.answer(visitor.name, json.dumps(list(enumerate(events, 1))))


def test_the_answer_is_the_reruns_frame_and_changes_no_session():
    visitor = Session()
    before = deepcopy(visitor)
    frame = asked(visitor, "add", "add", "undo", 3, 50)
    pair = tuple(world_of(BuiltIn()).named([3, 50]))
    assert frame == first_frame(Study(steps=("covering", pair)), None)
    assert visitor == before
    assert direct.answer(visitor.name, "[]") == first_frame(Study(), None)


def test_events_that_the_session_has_heard_count_once():
    visitor = Session(Study(steps=("covering",)), last_events={"keys": 1})
    assert "0.0508" in asked(visitor, "add", "add")["lambda2"]


@pytest.mark.parametrize("events", ["", "{}", "[1]", '[[1, {"a": 1}]]', "[" * 9_999])
def test_nonsense_gets_no_answer(events):
    direct.publish(visitor := Session())
    assert direct.answer(visitor.name, events) == {}
    assert direct.answer("nobody", "[]") == {}


def test_refusals_large_worlds_and_slow_steps_are_left_to_the_rerun(monkeypatch):
    assert asked(Session(), 0, 1) == {}  # neighbours are joined already
    assert asked(Session(Study(world=BuiltIn(parameters={"size": 99}))), "add") == {}
    monkeypatch.setattr(direct, "_MOST_SECONDS", -1)
    assert asked(Session(Study(seed=77).changed("explore.method", "refined")), "add") == {}
