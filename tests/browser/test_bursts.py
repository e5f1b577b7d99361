"""Random bursts at a lecturer's pace, on busy cores. No step waits for the page to answer."""

import os
import random
import subprocess
import sys

import pytest
from playwright.sync_api import expect

import covercore as cc
from covercore.base.estimate import significant
from tests.browser.harness import address, button, choose, settled, state_point
from tests.study.plain_model import PlainModel

ROOMS = cc.load("four-room")
BUTTONS = {"add": "Add pair", "undo": "Undo", "redo": "Redo", "reset": "Reset"}
KEYS = {"forward": ("ArrowRight", "PageDown"), "back": ("ArrowLeft", "PageUp")}
METHODS = {"covering": "Covering options", "eigen": "Eigenoptions"}
WEIGHTS = {"add": 6, "undo": 3, "redo": 2, "reset": 1, "forward": 4, "back": 2, "pair": 3}
WEIGHTS |= dict.fromkeys(METHODS, 1)
REPORTED = "add add add add undo undo redo undo redo redo undo reset redo redo add add"
BURSTS = int(os.environ.get("COVERCORE_BURSTS", 3))


@pytest.fixture
def _busy_cores():
    spin = "import time\nend = time.time() + 1800\nwhile time.time() < end: pass"
    hogs = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(os.cpu_count())]
    yield
    for hog in hogs:
        hog.kill()
        hog.wait()


def centre(control):
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def burst(page, model, actions, chance):
    places = {name: centre(button(page, label)) for name, label in BUTTONS.items()}
    places |= {state: state_point(page, "map", state) for state in set(actions) & {*range(104)}}
    for action in actions:
        if action in places:
            page.mouse.click(*places[action])
        elif action in KEYS:
            page.keyboard.press(chance.choice(KEYS[action]))
        else:
            choose(page, "Method", METHODS[action])
        model.do(action)
        page.wait_for_timeout(chance.uniform(50, 500))


def expect_agreement(page, model):
    settled(page)
    study, placed = cc.open_study(page.url), model.placed()
    assert [step.hand_pair or step.method for step in study.steps] == model.steps
    assert study.position == model.position
    assert page.locator(".cc-stepping .readout").inner_text() == f"step {model.position}"
    assert page.locator(".cc-figure .value").first.inner_text().strip() == significant(
        placed.lambda2
    )
    arcs = page.locator(".st-key-map .cc-chart").evaluate("({ states }) => states.routes.length")
    points = page.locator(".st-key-trend .point").count()
    assert (arcs, points) == (model.position, 2 * (model.position + 1))
    expect(page.get_by_role("dialog")).to_have_count(0)


@pytest.mark.usefixtures("_busy_cores")
@pytest.mark.parametrize("seed", range(3))
def test_after_each_burst_the_step_the_screen_and_the_address_agree(server, page, seed):
    chance, model = random.Random(seed), PlainModel(ROOMS)
    page.goto(address(server, cc.Study(seed=seed + 1)))
    settled(page)
    burst(page, model, REPORTED.split(), chance)
    expect_agreement(page, model)
    for _ in range(BURSTS):
        actions = []
        for action in chance.choices(list(WEIGHTS), list(WEIGHTS.values()), k=12):
            actions += chance.sample(range(ROOMS.states), 2) if action == "pair" else [action]
        burst(page, model, actions, chance)
        expect_agreement(page, model)
