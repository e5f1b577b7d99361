"""Edge lists and matrices, as people and programs write them."""

import gzip
import io

import networkx as nx
import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from covercore.base.errors import InputError
from covercore.formats.reading import UnclearFile, read


def edges(data, **choices):
    reading = read(data, **choices)
    pairs = (sorted(reading.names[end] for end in pair) for pair in reading.pairs)
    return " ".join(sorted(map("-".join, pairs)))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "a b\nb c",
        "# Nodes: 3 Edges: 4\na b\nb c",
        "a,b\rb,c\r",
        "```csv\na, b\nb, c\n```",
        "sep=;\na;b;1,5\nb;c;2\n;;",
        "Links\nExported,today\n\nweight,To,From\n1,b,a\n2,c,b\n0,a,c\n3,,Total",
        "source,target,tags\na,b,x;y\nb,c,y;z",
        "source,target\na,b\nsource,target\nb,c",
        "a,b,NA\nb,c,",
        ",0,1\n0,a,b\n1,b,c",
        "id,person,friend\n1,a,b\n2,b,c",
        "a b {}\nb c {'x': 1, 'weight': 2}\na c {'weight': 0}",
        "a -> b\nb -> c",
        "a likes b\nb knows c\nb knows a\nb likes c",
        "| from | to |\n|---|---|\n| a | b |\n| b | c |",
        "fromNodeId,hour,toNodeId\na,1,b\nb,2,c",
        "# t i j\n5 a b\n6 b c",
        ",a,b,c\na,0,2,inf\nb,2,0,1\nc,inf,1,0",
        "% note\n# another\na\tb\n\n \nb\tc",
        "a,b,c\n0,1,0\n1,0,1\n0,1,0",
        "a,0,1,0\nb,1,0,1\nc,0,1,0",
        '"a" "b" "c"\n"a" 0 1 NA\n"b" 1 0 1\n"c" 0 1 0',
        "Title\nname;C;B;A\na;0;0,5;0\nb;1;0;1\nc;0;1;0",
        "c,b,a,\n0,1,0,a\n1,0,1,b\n0,1,0,c",
        ",a,b,c\na,0\nb,1,0\nc,0,1,0",
        ",a,b,c,Total,Remark\na,0,1,0,1,ok\nb,1,0,1,2,ok\nc,0,1,0,1,ok\nTotal,1,2,1,4,",
    ],
)
def test_ways_to_write_a_named_path(text):
    assert edges(text) == "a-b b-c"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0 1 0\n1 0 1\n0 1 0", "0-1 1-2"),
        ("0,1,2\n0,1,0\n1,0,1\n0,1,0", "0-1 1-2"),
        ('"","V1","V2","V3"\n"1",0,1,0\n"2",1,0,1\n"3",0,1,0', "1-2 2-3"),
        ("1 2 1\n2 3 1\n3 4 1", "1-2 2-3 3-4"),
        (",0,1\n0,5,6\n1,6,7\n2,7,8", "5-6 6-7 7-8"),
        ("node1,node2\n1,2\n2,3", "1-2 2-3"),
        ("node1,node2\nnode2,node3", "node1-node2 node2-node3"),
        ("source,a\na,target\nsource,target", "a-source a-target source-target"),
        ("1\t2\n2 3\n3\t4", "1-2 2-3 3-4"),
        ("1.0,2.0\n2,3", "1-2 2-3"),
        ("1e+05,2\n100000,3\n3E+00,２", "100000-2 100000-3 2-3"),
        ("1E+10,2\n10000000000,3", "10000000000-2 10000000000-3"),
        ("from,to\n1,2\n2,3\nNA,1\n3,NA", "1-2 2-3"),
        ("from,to\nEU,NA\nNA,1\n1,2", "1-2 1-NA EU-NA"),
        ("from,to\n1.0,1.5\n1.5,2.0", "1.0-1.5 1.5-2.0"),
        ("a,b\nb,c\nsum,a", "a-b a-sum b-c"),
        ("1 2 0,5\n2 3 0,0", "1-2 2-3"),
        ("from to weight\n1 2 0,5\n2 3 0,0", "1-2"),
        ("a,b,0\nb,c,1\nc,d,0", "a-b b-c c-d"),
        ("from,to,layer\na,b,0\nb,c,1", "a-b b-c"),
        ("(0, 0) (0, 1) {}", "(0, 0)-(0, 1)"),
        ("#py,#js\n#js,#c", "#c-#js #js-#py"),
        ("% bip unweighted\n1 1\n2 1", "L1-R1 L2-R1"),
        ("Zoë,a\nZoe\u0308,b", "Zoë-a Zoë-b"),
        ("S,T\nT,W", "S-T T-W"),
        ("GATA,SOX", "GATA-SOX"),
    ],
)
def test_tables_that_mislead(text, expected):
    assert edges(text) == expected


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        ("# only a comment", "nothing to read"),
        (bytes(range(256)) * 4, "binary"),
        ("a,b\nb,c\nc", "Line 3.*cut off"),
        ("# Nodes: 9 Edges: 20\n1 2\n2 3", "declares 20 edges, but 2 follow.*cut off"),
        ('a,b\n"b,c\nc,d', "Line 2 opens a quot"),
        ("source,weight\na,1\nb,2", "may be no graph"),
        ("0,1,1,0\n1,0,1,0\n1,1,0,1", "line 3.*cut off"),
        (",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1", "Line 4"),
        (",a,b,c\na,,x,\nb,x,,x\nc,,x,", "Line 2 has 'x'"),
        ("name,e,f,g\np,1,0,1\nq,0,1,1\nr,1,1,0", "matrix or a maze"),
        (",a,b,c\na,0,1,0\nc,1,0,1\nd,0,1,0", "same names"),
        ("The quick brown fox\njumps over it.\nAnd so on and on", "No two columns stand out"),
        ("0: 1 2\n1: 2 3", "shape='neighbours'"),
        (workbook(links=[["a", "b"]])[:900], "cut off"),
        (gzip.compress(b"a b\nb c")[:15], "cut off"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_faults_are_named(data, message):
    with pytest.raises(InputError, match=message):
        read(data)


def test_an_ambiguous_table_stops_until_told():
    square = "1 2 3\n2 3 1\n3 1 2"
    with pytest.raises(InputError, match=r"line 1.*matrix or weighted edges"):
        read(square)
    assert edges(square, shape="edges") == "1-2 1-3 2-3"
    assert edges(square, shape="matrix") == "0-1 0-2 1-2"
    counts = "4 3\n1 2\n2 3\n3 4"
    with pytest.raises(InputError, match=r"Line 1.*counts"):
        read(counts)
    assert edges(counts, header=True) == "1-2 2-3 3-4"
    assert edges("from,to\nto,b", header=False) == "b-to from-to"


def test_notes_and_components():
    reading = read("Roads\nfrom,to,weight\n10,9,2\n9,10,1\n9,2,1\n9,2,1\n2,2,1\n2,10,0\nx,X,1")
    assert (reading.summary, reading.components) == ("Edge list: 5 states, 3 edges", (3, 2))
    assert reading.world().names == ("2", "9", "10")
    assert reading.world(1).names == ("X", "x")
    assert reading.world().notes == reading.notes
    said = " ".join(reading.notes)
    for part in ("line 1 as a title", "line 2 as the header", "1 edge of weight 0", "1 self-loop"):
        assert part in said
    for part in ("1 repeated", "two directions", "the weights", "look alike", "1 other component"):
        assert part in said
    with pytest.raises(InputError, match="from 0 to 1"):
        reading.world(2)
    assert "cut off" in " ".join(read("# Nodes: 9 Edges: 4\n1 2\n2 3").notes)


@pytest.mark.parametrize("mark", ["#", "%", "//"])
def test_a_name_may_begin_with_a_comment_mark(mark):
    assert edges(f"{mark} links\n{mark}a,b\nc,{mark}a") == f"{mark}a-b {mark}a-c"
    assert edges(f"{mark}a,b\nb,c") == "b-c"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_gzip(encoding):
    data = ("a,b\n" * 60_000 + "Zoë,José\n").encode(encoding)
    assert edges(gzip.compress(data)) == "José-Zoë a-b"


def test_workbooks():
    data = workbook(
        people=[["Id", "Label"], [1, "one"], [2, "two"], [3, "three"]],
        links=[[], [None, "source", "target"], [None, 1, 2.0], [None, "2", "Zoë"]],
        grid=[[None, "a", "b", "c"], ["a", None, 1], ["b", 1, None, 1], ["c", None, 1]],
    )
    with pytest.raises(UnclearFile) as asked:
        read(data)
    assert asked.value.readings == [{"sheet": "links"}, {"sheet": "grid"}]
    assert asked.value.preview.sheets == ("people", "links", "grid")
    assert edges(data, sheet="links") == "1-2 2-Zoë"
    assert edges(data, sheet="grid") == "a-b b-c"
    with pytest.raises(InputError, match="no sheet"):
        read(data, sheet="other")
    people, links = [["Id", "Label"], [1, "one"], [2, "two"]], [["a", "b"], ["b", "c"]]
    assert read(workbook(people=people, links=links)).preview.used["sheet"] == "links"


def test_merged_cells_keep_their_edges():
    book = openpyxl.Workbook()
    for row in (["Roads"], ["from", "to"], ["a", "b"], [None, "c"], [None, "d"], ["d", "e"]):
        book.active.append(row)
    book.active.merge_cells("A1:B1")
    book.active.merge_cells("A3:A5")
    book.save(file := io.BytesIO())
    assert edges(file.getvalue()) == "a-b a-c a-d d-e"


def test_a_formula_with_no_stored_value_is_refused():
    with pytest.raises(InputError, match=r"Cell A3.*formula with no stored value"):
        read(workbook(links=[["from", "to"], ["a", "b"], ["=B2", "c"]]))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.integers(5, 80), st.integers(0, 999), st.sampled_from(", \t;"), st.booleans())
def test_what_networkx_and_numpy_write_reads_back(size, seed, separator, weighted):
    graph = nx.gnm_random_graph(size, 2 * size, seed)
    for _, _, data in graph.edges(data=True):
        data["weight"] = 1 + weighted * (seed % 7) / 2
    expected = " ".join(sorted("-".join(sorted(map(str, edge))) for edge in graph.edges))
    lines = nx.generate_edgelist(graph, separator, ["weight"] if weighted else False)
    assert edges("\n".join(lines)) == expected
    np.savetxt(file := io.StringIO(), nx.to_numpy_array(graph), "%g", separator)
    assert edges(file.getvalue()) == expected
