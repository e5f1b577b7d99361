"""Commands against a plain model, and the promise that no edit loses work."""

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import covercore as cc
from covercore.study import storage
from covercore.study.command import apply, command_from_json
from covercore.study.commands import (
    Allow,
    ChooseWorld,
    Dismiss,
    Halt,
    MoveGoal,
    OpenAddress,
    OpenFile,
    Redo,
    ReshapeWorld,
    Restore,
    SetField,
    Undo,
)
from covercore.study.links import address_of
from covercore.study.saving import to_json
from covercore.study.sources import BuiltIn, source_of
from covercore.study.upload import Upload
from covercore.study.workspace import MOST_OWN_WORLDS, Workspace
from covercore.ui.build.commands import ExploreGraph, ResizeBoard, StartFrom, TypeMap, UndoDrawing
from covercore.ui.explore.commands import (
    AddPair,
    GoToStep,
    JoinByName,
    PickState,
    PlayOn,
    PlayOrPause,
    StepBack,
    StepForward,
)
from tests.study.plain_model import PlainModel
from tests.support import after

ROOMS = cc.load("four-room")
ADD = AddPair()
COMMANDS = {
    "add": ADD,
    "undo": Undo(),
    "redo": Redo(),
    "reset": GoToStep(value=0),
    "forward": StepForward(),
    "back": StepBack(),
    "escape": Dismiss(),
}
STATES = [0, 1, 25, 60, 103]  # the first two are neighbours


def command_for(action):
    if isinstance(action, int):
        return PickState(world=BuiltIn().key, value=action)
    return COMMANDS.get(action) or SetField(path="explore.method", value=action)


def choices(study):
    return [step.hand_pair or step.method for step in study.steps]


def size(value):
    return ReshapeWorld(world="four-room", parameter="size", value=value)


def join(a, b):
    return JoinByName(value=(a, b))


def opening(study):
    return OpenFile(data=to_json(study).encode())


def stored(workspace):
    index, makers = storage.to_store(workspace)
    return {storage.INDEX: index, **{name: make() for name, make in makers.items()}}


def reloaded(workspace):
    return after(Restore(stored=stored(workspace)), OpenAddress(query=address_of(workspace.study)))


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*COMMANDS, "add", "covering", "eigen", *STATES]), max_size=30))
def test_stepping_follows_a_plain_model(actions):
    model, workspace = PlainModel(ROOMS), Workspace()
    for action in actions:
        command = command_from_json(command_for(action).as_json())
        before, workspace = workspace, apply(workspace, command)
        assert apply(before, command) == workspace
        model.do(action)
        study = workspace.study
        assert (choices(study), study.position) == (model.steps, model.position)
        assert workspace.selected == model.selected
    assert cc.placement_of(workspace.study).graph.added == model.placed().graph.added
    assert after(OpenAddress(query=address_of(workspace.study))).study == workspace.study


EDITS = [
    *map(size, (7, 9, 11)),
    *(ReshapeWorld(world="four-room", parameter="slip", value=slip) for slip in (0, 0.1)),
    *(SetField(path="laplacian", value=kind) for kind in ("combinatorial", "normalized")),
    *(ChooseWorld(value=name) for name in ("four-room", "grid", "complete")),
    SetField(path="seed", value=1),
]
WORK = [ADD, join("0,1", "10,9"), join("0,2", "6,6"), MoveGoal(value="9,9"), StepBack()]


@settings(max_examples=80)
@given(st.lists(st.sampled_from(EDITS + WORK), max_size=8), st.sampled_from(EDITS))
def test_any_edit_can_be_undone_and_redone_and_outlives_a_reload(history, edit):
    before = after(*history)
    edited = apply(before, edit)
    if edited.study != before.study:
        undone = apply(edited, Undo())
        if edited.edits[-1].dropped and before.edits and before.edits[-1].dropped:
            assert undone.study in (before.study, apply(before, Undo()).study)
        else:
            assert undone.study == before.study
        assert apply(undone, Redo()).study == edited.study
    same_world = edited.study.world.identity == before.study.world.identity
    if same_world and len(edited.study.steps) < len(before.study.steps):
        assert "Dropped" in edited.notice.text
    again = reloaded(edited)
    assert again.study == edited.study
    assert apply(again, Undo()).study == apply(edited, Undo()).study
    for study in edited.left:
        back = ChooseWorld(value=study.world.identity)
        assert apply(again, back).study == apply(edited, back).study


def test_a_new_method_steps_on_after_a_reset():
    eigen = SetField(path="explore.method", value="eigen")
    for onward in (StepForward(), PlayOrPause()):
        study = after(*[ADD] * 4, GoToStep(value=0), eigen, onward).study
        assert (choices(study), study.position) == (["eigen"], 1)


def test_steps_are_taken_again_on_another_size():
    study = after(ADD, join("0,1", "9,9"), ADD, size(12)).study
    expected = cc.discover(cc.load("four-room", size=12), "covering", 2)
    expected = cc.add_step(cc.add_pair(expected, "0,1", "9,9"), "covering")
    assert cc.placement_of(study).graph.added == expected.graph.added


def test_what_no_longer_fits_is_named_and_comes_back_with_the_size():
    before = after(ADD, join("0,1", "10,9"), ADD, MoveGoal(value="9,9"))
    small = after(size(9), workspace=before)
    assert choices(small.study) == ["covering", "covering"]
    assert "Dropped step 2 (0,1 to 10,9)" in small.notice.text
    assert "goal cannot be 9,9" in small.notice.text
    assert after(size(7), size(11), workspace=small).study == before.study
    assert after(size(8), size(7), Undo(), workspace=small).study == before.study


def test_a_world_comes_back_as_it_was_left_and_its_settings_stay_behind():
    limit = SetField(path="learner.steps", value=40)
    before = after(size(13), ADD, join("0,1", "9,9"), MoveGoal(value="2,2"), limit)
    hanoi = after(ChooseWorld(value="hanoi"), workspace=before)
    assert (hanoi.study.position, choices(hanoi.study)) == (0, ["covering"])
    assert (hanoi.study.goal.state, hanoi.study.learner.steps) == ("", None)
    assert after(Redo(), ChooseWorld(value="four-room"), workspace=hanoi).study == before.study


def test_late_clicks_on_another_world_change_nothing():
    hanoi = after(ChooseWorld(value="hanoi"))
    assert after(command_for(3), size(9), PlayOn(position=0), workspace=hanoi) == hanoi


def test_play_stops_at_eight_and_each_tick_counts_once():
    ticks = [PlayOn(position=position) for position in range(1, 12) for _ in range(2)]
    ended = after(PlayOrPause(), *ticks)
    assert (ended.study.position, ended.playing) == (8, False)
    assert after(PlayOrPause(), PlayOrPause(), *ticks).study.position == 1


def test_slow_work_is_asked_for_anew_when_its_inputs_change():
    asked = after(Allow(names=("explore: more samples", "paper: all")))
    assert after(SetField(path="explore.curve", value="steps"), workspace=asked).study.allowed
    assert after(OpenAddress(query=address_of(asked.study))).study.allowed == asked.study.allowed
    assert after(Halt(page="paper"), workspace=asked).study.allowed == ("explore: more samples",)
    assert not after(ADD, workspace=asked).study.allowed


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"do": "SetField", "path": "learner.alpha", "value": 7}, "Rate α should be less than"),
        (
            {"do": "SetField", "path": "explore.walks", "value": None},
            "Walks should be a whole number",
        ),
        ({"do": "SetField", "path": "steps", "value": []}, "not a setting"),
        ({"do": "SetField", "path": "seed.real", "value": 1}, "no setting"),
        (size(1).as_json(), "Cells per side must be a whole number"),
        (size(9.5).as_json(), "Cells per side must be a whole number"),
        ({"do": "ChooseWorld", "value": "../x"}, "no world named"),
        ({"do": "GoToStep", "value": "x"}, "That value should be a whole number"),
        ({"do": "Explode"}, "reload"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_the_work(fields, cause):
    before = after(ADD)
    refused = apply(before, command_from_json(fields))
    assert refused.study == before.study
    assert cause in refused.notice.text


def test_a_reload_keeps_a_world_too_large_for_a_link_and_an_upload():
    large = cc.Study(world=source_of(cc.load("random-regular", size=3000)))
    workspace = after(ADD, opening(large), ADD)
    upload = Upload("a,λ\n", "", {"header": False}, 1)
    again = reloaded(Workspace(**{**vars(workspace), "upload": upload}))
    assert (again.study, again.upload) == (workspace.study, upload)
    assert after(ChooseWorld(value="four-room"), workspace=again).study.position == 1
    assert after(OpenAddress(query=address_of(large)), workspace=again).study == large
    stranger = after(OpenAddress(query=address_of(workspace.study)))
    assert "too large for a link" in stranger.notice.text


def test_opening_a_saved_study_can_be_undone():
    mine = after(join("0,1", "9,9"), StartFrom(value="Maze"), SetField(path="seed", value=3))
    opened = after(opening(cc.Study(steps=("eigen",))), workspace=mine)
    assert "replaced yours" in opened.notice.text
    assert after(Undo(), workspace=opened).study == mine.study


def test_a_drawing_outlives_cropping_and_its_undo_a_reload():
    board = cc.Study().draft.board
    sizes = [ResizeBoard(side="columns", value=n) for n in (18, 17, 16, 15, 14, 15, 17, 19)]
    assert after(*sizes).study.draft.board == board
    cleared = reloaded(after(TypeMap(value="S.\n."), StartFrom(value="Empty floor")))
    assert after(UndoDrawing(), workspace=cleared).study.draft == cc.Study().draft


def test_the_gallery_follows_a_size_set_on_explore():
    resized = after(
        ExploreGraph(), ADD, ReshapeWorld(world="barbell", parameter="clique", value=13)
    )
    assert after(ExploreGraph(), workspace=resized).study == resized.study


def test_damaged_storage_is_passed_over():
    texts = stored(after(ADD, ChooseWorld(value="hanoi")))
    for name in texts:
        assert after(Restore(stored={**texts, name: texts[name][:-9]})).study == cc.Study()


def test_only_the_latest_own_worlds_are_kept():
    studies = [cc.Study(world=source_of(cc.load(nx.path_graph(n)))) for n in range(3, 27)]
    workspace = after(*map(opening, studies))
    assert workspace.left == tuple(studies[-1 - MOST_OWN_WORLDS : -1])
    assert "has forgotten" in workspace.notice.text
