"""The lessons compute their numbers, but their prose makes claims. These tests hold it to them."""

import re
from pathlib import Path

import numpy as np
import pytest

import covercore as cc
from covercore.figures.style import Figure
from covercore.study.replay import checked
from covercore.study.saving import from_token, to_token
from covercore.ui.lessons.course import LESSONS, PLACES, Progress
from covercore.ui.lessons.parts import Hand, built, covering
from covercore.ui.lessons.samples import return_gained, with_and_without
from tests.support import validated


def step_at(place):
    return Progress(place).step


def said(place, **values):
    scene = step_at(place).scene(Hand(values=values, revealed=True))
    return " ".join([*scene.text.split(), *(number.value for number in scene.numbers)])


@pytest.mark.parametrize("place", PLACES, ids=str)
def test_a_step_works_at_the_ends_of_every_control(place):
    hand = Hand(revealed=True)
    scene = step_at(place).scene(hand)
    assert scene.figures
    assert all(validated(one)["data"] for one in scene.figures.values() if isinstance(one, Figure))
    assert scene.formula.count("$$") == 2
    if scene.example:
        checked(from_token(to_token(scene.example)))
    for control in hand.controls:
        given = control.keywords
        options = given.get("options") or [given.get("min_value"), given.get("max_value")]
        for value in options if len(options) < 12 else [options[0], options[-1]]:
            if value is not None:
                assert not re.search(r"\b(nan|inf)\b", said(place, **{control.args[1]: value}))


def test_the_right_answers():
    asked = {place: step_at(place).question() for place in PLACES if step_at(place).question}
    assert {place: one.answers[one.right] for place, one in asked.items()} == {
        (1, 2): "1,000",
        (2, 4): "2",
        (3, 3): "Through a room",
        (4, 2): "At doors",
        (5, 4): "It stays put",
        (6, 1): "Longer",
        (6, 3): "Longer",
        (7, 4): "Lower",
    }


@pytest.mark.parametrize(
    ("place", "figures"),
    [
        ((1, 2), ["931 steps"]),
        ((2, 5), [f"{(5 - 17**0.5) / 2:.3f}"]),
        ((3, 4), ["**2 edges**", f"{2 / 104:.4f}"]),
        ((5, 5), ["0.121 to 0.193"]),
        ((6, 1), ["25.0 → 30.4", "0.268 → 0.325"]),
        ((6, 2), ["28.00 → 28.47"]),
        ((7, 2), ["from 621"]),
    ],
)
def test_known_figures_appear(place, figures):
    assert [figure for figure in figures if figure not in said(place)] == []


@pytest.mark.parametrize("place", [(5, 1), (5, 2), (5, 3), (5, 4), (7, 1)])
@pytest.mark.parametrize("other", ["0,0", "0,1"])
def test_a_pair_that_is_no_new_edge_adds_none(place, other):
    assert re.search("–|0.121 0.121", said(place, From="0,0", To=other))


def test_options_lead_then_trail_on_random_goals_unless_learning_on_the_way():
    rooms = built("four-room", covering())
    without, with_options = with_and_without(rooms, "random", False).values()
    lead = (with_options.returns - without.returns).mean(axis=0)
    assert lead[:5].sum() > 0 > lead[-50:].max()
    change = return_gained(with_and_without(rooms, "random", True))
    assert change.mean + change.ci95 > 0


def test_later_pairs_gain_less_than_the_first_four():
    none, four, twelve = (
        cc.first_visit_steps(built("four-room", covering(pairs))).mean for pairs in (0, 4, 12)
    )
    assert 0 < four - twelve < none - four


def test_opposite_rooms_share_the_sign_of_v4():
    rooms = built("four-room")
    corners = [rooms.world.index(name) for name in ("0,0", "10,10", "0,10", "10,0")]
    signs = np.sign(rooms.spectrum.vectors[corners, 3])
    assert (signs * signs[0]).tolist() == [1, 1, -1, -1]


def test_forward_reveals_each_question_before_it_moves_on():
    progress, presses = Progress(), 0
    while progress.place != PLACES[-1]:
        progress.forward()
        presses += 1
    assert presses == len(PLACES) - 1 + len(progress.guesses)
    assert {lesson for lesson, _ in progress.guesses} == set(range(1, len(LESSONS) + 1))


@pytest.mark.parametrize("step", ["0", "99", "-1", "²", "", "1" * 5_000])
def test_a_bad_step_opens_its_lesson_and_says_why(step):
    progress = Progress()
    with pytest.raises(cc.InputError, match="from 1 to 5"):
        progress.follow({"lesson": "3", "step": step})
    assert progress.place == (3, 1)


def test_the_guide_links_only_to_steps_that_exist():
    guide = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
    links = re.findall(r"lesson=(\d+)(?:&step=(\d+))?", guide)
    assert links
    assert {(int(lesson), int(step or 1)) for lesson, step in links} <= set(PLACES)
