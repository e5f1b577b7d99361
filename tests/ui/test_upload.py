import html
import io
import json
import re
from pathlib import Path

import openpyxl
import pytest

from covercore import InputError
from covercore.study.command import command_from_json
from covercore.study.upload import Upload
from covercore.ui.build import questions, reading
from covercore.ui.build.commands import AnswerOne, BringIn, ChooseComponent, RemoveUpload
from covercore.ui.build.reading import chosen_part, outcome_of
from tests.support import after

UNCLEAR = Path(__file__).parents[1] / "formats" / "unclear"
EXPECTED = json.loads((UNCLEAR / "expected.json").read_text())


@pytest.mark.parametrize("data", [b"p,q\nq,r\nr,s\nx,y\n", b"\x00\x01\x02\xff" * 9])
def test_a_file_is_read_once_even_if_it_is_bad(data, monkeypatch):
    calls, read = [], reading.read
    monkeypatch.setattr(reading, "read", lambda *a, **k: calls.append(a) or read(*a, **k))
    assert len({id(outcome_of(Upload(data, "once.csv", {}, at))) for at in (None, 0, 1)}) == 1
    assert len(calls) == 1


def test_components_and_answers_change_what_is_taken():
    text = "p,q\nq,r\nr,s\nx,y\n"
    assert chosen_part(Upload(text, "", {"header": False})).source.names == tuple("pqrs")
    assert chosen_part(Upload(text, "", {"header": True})).source.names == tuple("qrs")
    other = chosen_part(Upload(text, "", {"header": False}, 1))
    assert other.source.names == ("x", "y")
    assert "left out 1 other component with 4 states" in other.notes[-1]
    with pytest.raises(InputError, match="empty"):
        chosen_part(Upload(b"", "a.csv"))


def test_a_workbook_offers_its_sheets():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for title, names in (("One", "pqr"), ("Two", "uvw")):
        sheet = book.create_sheet(title)
        for row in (("source", "target"), names[:2], names[1:]):
            sheet.append(list(row))
    book.save(data)
    file = Upload(data.getvalue(), "book.xlsx")
    assert ">Two</option>" in questions.pickers(file, outcome_of(file))
    answer = AnswerOne(upload=file.content_key, word="sheet", value="Two")
    upload = after(BringIn(value=file.data, name=file.name), answer).upload
    assert chosen_part(upload).source.names == tuple("uvw")


def test_what_was_said_of_one_upload_never_lands_on_the_next():
    old = Upload(b"a,b\nc,d\n", "old.csv").content_key
    late = (
        AnswerOne(upload=old, word="header", value=True),
        ChooseComponent(upload=old, value=1),
        RemoveUpload(upload=old),
    )
    brought = (BringIn(value=b"a,b\nc,d\n", name="old.csv"), *late[:2], BringIn(value="1,2\n"))
    assert after(*brought, *late).upload == Upload("1,2\n")


def offered(workspace, depth=3):
    """The sizes of the graphs that the likely readings' buttons lead to."""
    outcome = outcome_of(workspace.upload)
    assert "<select" in questions.pickers(workspace.upload, outcome) or not outcome.likely
    if outcome.reading:
        return {chosen_part(workspace.upload).source.build().states}
    found = re.findall('data-command="(.*?)"', questions.likely_readings(workspace.upload, outcome))
    commands = [command_from_json(json.loads(html.unescape(one))) for one in found if depth]
    return {
        size for one in commands for size in offered(after(one, workspace=workspace), depth - 1)
    }


@pytest.mark.parametrize("name", [name for name in EXPECTED if "states" in EXPECTED[name]])
def test_the_buttons_lead_to_the_right_graph(name):
    workspace = after(BringIn(value=(UNCLEAR / name).read_bytes(), name=name))
    assert EXPECTED[name]["states"] in offered(workspace)
