import io

import openpyxl
import pytest

from covercore import InputError
from covercore.study import upload
from covercore.study.upload import Hints, Upload, chosen_part, reading_of


@pytest.mark.parametrize("data", [b"p,q\nq,r\nr,s\nx,y\n", b"\x00\x01\x02\xff" * 9])
def test_a_file_is_read_once_even_if_it_is_bad(data, monkeypatch):
    calls, read = [], upload.read
    monkeypatch.setattr(upload, "read", lambda *a, **k: calls.append(a) or read(*a, **k))
    assert len({id(reading_of(Upload(data, "once.csv"), Hints())) for _ in range(3)}) == 1
    assert len(calls) == 1


def test_components_and_hints_change_what_is_taken():
    text = Upload("p,q\nq,r\nr,s\nx,y\n", "")
    assert chosen_part(text, Hints(header=False), None).source.names == tuple("pqrs")
    assert chosen_part(text, Hints(header=True), None).source.names == tuple("qrs")
    other = chosen_part(text, Hints(header=False), 1)
    assert other.source.names == ("x", "y")
    assert "left out 1 other component with 4 states" in other.notes[-1]
    with pytest.raises(InputError, match="empty"):
        chosen_part(Upload(b"", "a.csv"), Hints(), None)


def test_a_workbook_offers_its_sheets():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for title, names in (("One", "pqr"), ("Two", "uvw")):
        sheet = book.create_sheet(title)
        for row in (("source", "target"), names[:2], names[1:]):
            sheet.append(list(row))
    book.save(data)
    file = Upload(data.getvalue(), "book.xlsx")
    assert file.sheets == ("Sheet", "One", "Two")
    assert chosen_part(file, Hints(sheet="Two"), None).source.names == tuple("uvw")
    assert Upload("p,q", "").sheets == Upload(b"p,q", "a.csv").sheets == ()
