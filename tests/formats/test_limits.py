"""Files past the limits are refused within a cap on memory. Run as a script, this reads them."""

import gzip
import io
import json
import os
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from covercore.base.errors import InputError
from covercore.formats.reading import read

ROOM = 700_000_000  # bytes, on top of what the imports take
BANNER = "%%MatrixMarket matrix "
ENTITIES = '<!DOCTYPE x [<!ENTITY e0 "ha">{}]>'.format(
    "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
)


def workbook(rows, prologue=""):
    openpyxl.Workbook().save(plain := io.BytesIO())
    sheet = (
        f'{prologue}<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
        f'<dimension ref="A1:XFD1048576"/><sheetData>{rows}</sheetData></worksheet>'
    )
    source = zipfile.ZipFile(plain)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            archive.writestr(name, sheet if name.endswith("sheet1.xml") else source.read(name))
    return file.getvalue()


def far_cells():
    return "".join(f'<row r="{n}"><c r="XFD{n}"/></row>' for n in range(1, 9000))


def numbers(count):
    return " ".join(map(str, range(count)))


CASES = {
    "51 MB": (lambda: b"a" * 51_000_000, "50 MB"),
    "many lines": (lambda: "a b" + "\n" * 40_000_000, "lines"),
    "one long line": (lambda: "1," * 20_000_000, "limit"),
    "many states": (lambda: "".join(f"a{n} b{n}\n" for n in range(130_000)), "250,000 states"),
    "many edges": (lambda: ("1," * 2099 + "1\n") * 2100, "2,000,000 edges"),
    "wide matrix": (lambda: "0," * 300_000 + "1\n", "250,000"),
    "much floor": (lambda: ("." * 600 + "\n") * 600, "250,000"),
    "much wall": (lambda: ("#" * 3000 + "\n") * 3000, "limit"),
    "ragged map": (lambda: "." * 100_000 + "\n." * 100_000, "Line 1"),
    "declared map": (lambda: "type octile\nheight 999999\nwidth 999999\nmap\n..", "declares"),
    "declared vertices": (lambda: "*Vertices 9999999999\n*Edges\n1 2", "250,000"),
    "declared rows": (lambda: BANNER + "coordinate real general\n9999999999 9999999999 1", "limit"),
    "declared entries": (lambda: BANNER + "coordinate real general\n9 9 9999999999", "limit"),
    "declared array": (lambda: BANNER + "array real general\n200000 200000\n1", "cut off"),
    "nested JSON": (lambda: "[" * 1_000_000, "nested"),
    "JSON of nothings": (lambda: "[" + "[]," * 15_000_000 + "[]]", "limits"),
    "nested GML": (lambda: "graph [ " * 1_000_000, "nested"),
    "nested XML": (lambda: "<graphml>" + "<a>" * 1_000_000, "nested"),
    "entities": (lambda: ENTITIES + "<graphml>&e10;</graphml>", "entities"),
    "nested DOT": (lambda: "graph " + "{" * 1_000_000, "nested"),
    "DOT product": (lambda: "graph {" + "--".join(["{" + numbers(9000) + "}"] * 2) + "}", "edges"),
    "nested GEXF": (lambda: "<gexf>" + "<a>" * 1_000_000, "nested"),
    "gzip": (lambda: gzip.compress(b"0" * 10_000_000) * 500, "50 MB"),
    "zip": (lambda: workbook("<a>" * 12_000_000), "unpacks"),
    "sheet entities": (lambda: workbook("<row><c><v>&e10;</v></c></row>", ENTITIES), "damaged"),
    "far row": (lambda: workbook('<row r="4000000000"><c><v>1</v></c></row>'), "rows"),
    "far cells": (lambda: workbook(far_cells()), "cells"),
}


@pytest.fixture(scope="module")
def messages():
    if sys.platform != "linux":
        pytest.skip("the memory cap needs Linux")
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return json.loads(subprocess.check_output([sys.executable, __file__], env=environment))


@pytest.mark.parametrize("name", CASES)
def test_refused_within_a_memory_cap(messages, name):
    assert CASES[name][1] in messages[name]


def refusal(data):
    try:
        return repr(read(data).world())
    except InputError as error:
        return str(error)


if __name__ == "__main__":
    import resource
    from pathlib import Path

    held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (held + ROOM, held + ROOM))
    print(json.dumps({name: refusal(make()) for name, (make, _) in CASES.items()}))
