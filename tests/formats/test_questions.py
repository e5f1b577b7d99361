"""A table is read right or asked about, and every reading can be corrected."""

import csv
import io
import json
import pickle
import random

import networkx as nx
import numpy as np
import pytest

from covercore.base.errors import InputError
from covercore.formats.reading import SHAPES, TableError, UnclearFile, read

GRAPHS = (
    lambda size, seed: nx.connected_watts_strogatz_graph(size, 4, 0.3, seed=seed),
    lambda size, seed: nx.barabasi_albert_graph(size, 2, seed),
    lambda size, seed: nx.random_labeled_tree(size, seed=seed),
    lambda size, seed: nx.grid_2d_graph(3, size // 3),
    lambda size, seed: nx.cycle_graph(size),
    lambda size, seed: nx.complete_bipartite_graph(4, size - 4),
    lambda size, seed: nx.star_graph(size),
)
NAMINGS = (str, lambda n: str(n + 1), lambda n: str(1000 + 7 * n), "n{}".format, "Zoë {} Li".format)
END_LABELS = (
    *[("source", "target"), ("From", "To"), ("state", "next_state"), ("i", "j"), ("u", "v")],
    *[("gene1", "gene2"), ("who", "whom"), ("Von", "Nach"), ("起点", "终点"), ("col 7", "zz")],
)
ODD_LABELS = ("foo", "Q", "n°", "data", "misc.", "k9", "info", "Spalte")
# Each kind of extra column: its usual labels, and its cells in row `at`.
EXTRAS = (
    (["id"], lambda rng, at: [at]),
    (["time"], lambda rng, at: [1000 + 20 * (at // 3)]),
    (["action"], lambda rng, at: [rng.randrange(4)]),
    (["reward"], lambda rng, at: [rng.choice([0, 0, 0, 1])]),
    (["weight"], lambda rng, at: [rng.randint(1, 12)]),
    (["cost"], lambda rng, at: [round(rng.random(), 2)]),
    (["kind"], lambda rng, at: [rng.choice(["road", "rail", "air"])]),
    (["layer"], lambda rng, at: [0]),
    (["remark"], lambda rng, at: [rng.choice(["", f"see {at}"])]),
    (["start", "end"], lambda rng, at: [rng.randint(2001, 2005), rng.randint(2003, 2008)]),
    (["team1", "team2"], lambda rng, at: rng.choices(["red", "green", "blue"], k=2)),
)


def edge_set(reading):
    return {frozenset(reading.names[end] for end in pair) for pair in reading.pairs}


def random_table(seed):
    """A table's text, its graph's edges, and the answers that are right for it."""
    rng = random.Random(seed)
    graph = nx.convert_node_labels_to_integers(rng.choice(GRAPHS)(rng.randint(9, 70), seed))
    links = list(nx.relabel_nodes(graph, rng.choice(NAMINGS)).edges)
    if rng.random() < 0.5:
        links = [rng.sample(link, 2) for link in rng.sample(links, len(links))]
    labels, rows = list(rng.choice(END_LABELS)), [list(link) for link in links]
    odd = rng.sample(ODD_LABELS, len(ODD_LABELS))
    for usual, cells in rng.sample(EXTRAS, rng.randint(0, 4)):
        labels += usual if rng.random() < 0.6 else [odd.pop() for _ in usual]
        for at, row in enumerate(rows):
            row += cells(rng, at)
    order, header = rng.sample(range(len(labels)), len(labels)), rng.random() < 0.7
    writer = csv.writer(file := io.StringIO(), delimiter=rng.choice(",;\t"))
    writer.writerows([row[at] for at in order] for row in [labels] * header + rows)
    answers = {"header": header, "source": order.index(0) + 1, "target": order.index(1) + 1}
    return file.getvalue(), set(map(frozenset, links)), answers


@pytest.mark.parametrize("batch", range(6))
def test_no_shuffled_table_is_misread(batch):
    unasked = 0
    for seed in range(250 * batch, 250 * (batch + 1)):
        text, expected, answers = random_table(seed)
        try:
            reading = read(text)
        except UnclearFile:
            reading = read(text, **answers, where=False)
        else:
            unasked += 1
        assert edge_set(reading) == expected, f"seed {seed}"
    assert unasked > 100  # always asking would be no reader


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("a,b,c,d\nb,e,f\nc,g", {"shape": "neighbours"}),
        ("a: b, c, d\nb: e, f\nc: g", {"shape": "neighbours"}),
        ("a -> b c d\nb -> e f\nc -> g", {"shape": "neighbours"}),
        ("node,near\na,\"['b', 'c', 'd']\"\nb,e;f\nc,g", {"shape": "neighbours"}),
        ("id,pal1,pal2,pal3,age\na,b,c,d,9\nb,e,f,NA,8\nc,g,,,9", {"shape": "neighbours"}),
        ("a pp b c d\nb pd e f\nc pp g", {"shape": "neighbours", "target": 3}),
        ("source,a,a,a,b,b,c\ntarget,b,c,d,e,f,g", {"shape": "two-rows"}),
        ("from,to,n\na,b,1\na,c,2\na,d,1\nb,e,1\nb,f,1\nc,g,3\nd,g,0", {"where": "n"}),
        ('{"p":["a","a","a","b","b","c"],"q":["b","c","d","e","f","g"]}', {"shape": "edges"}),
    ],
)
def test_a_question_offers_the_right_reading(text, answer):
    with pytest.raises(UnclearFile) as asked:
        read(text)
    assert answer in asked.value.readings
    expected = "ab ac ad be bf cg"
    assert edge_set(read(text, **answer)) == set(map(frozenset, expected.split()))


@pytest.mark.parametrize("gap", ["999", "-1"])
def test_a_number_that_stands_for_no_edge(gap):
    text = f",a,b,c\na,0,2,{gap}\nb,2,0,3\nc,{gap},3,0"
    with pytest.raises(UnclearFile) as asked:
        read(text)
    assert {"absent": gap} in asked.value.readings
    assert (read(text, absent=gap).edges, read(text, absent=0).edges) == (2, 3)


def test_evidence_beyond_the_first_rows():
    graph = nx.cycle_graph(90)
    pairs = "\n".join(f"s{a},s{b},{int(graph.has_edge(a, b))}" for a in graph for b in graph)
    with pytest.raises(UnclearFile, match="every pair"):
        read(pairs)
    assert read(pairs, where=3).edges == 90
    maze = np.zeros((90, 90), int)
    maze[70:80, 70:80] = 1
    with pytest.raises(UnclearFile, match="matrix or a maze"):
        read(json.dumps(maze.tolist()))
    assert read(json.dumps(maze.tolist()), wall=1).states == 8000


def test_the_preview_serves_pickers():
    text = "Trips\nfrom,via,to,km\na,b,c,1\nc,a,d,2\nd,c,a,3"
    with pytest.raises(UnclearFile) as asked:
        read(text)
    question = pickle.loads(pickle.dumps(asked.value))
    assert question.preview.columns == ("from", "via", "to", "km")
    assert question.preview.rows[0] == ("a", "b", "c", "1")
    assert question.preview.shapes == tuple(SHAPES)
    assert "source='from', target='to'" in str(question)
    reading = read(text, source="VIA", target=3)
    assert reading.preview.used == {"shape": "edges", "header": True, "source": 2, "target": 3}
    assert "Did not use the columns 'from' and 'km'." in reading.notes
    with pytest.raises(TableError, match="No one column is 'x'") as refused:
        read(text, source="x", target="to")
    assert refused.value.preview.rows == question.preview.rows


def test_any_reading_can_be_corrected():
    assert read("S.\n.G").preview.used == {"shape": "map"}
    assert read("S.,G.\nG.,..", shape="edges").names == ("..", "G.", "S.")
    assert read("user,film\n1,1\n2,1", shape="bipartite").names == ("L1", "L2", "R1")
    links = '{"nodes":["a","b","c"],"links":[{"source":"a","target":"b","via":"c"}]}'
    assert read(links).preview.columns == ("source", "target", "via")
    assert edge_set(read(links, source="source", target="via")) == {frozenset("ac")}
    assert "Li, Bo" in read('{"a": ["b", "Li, Bo"], "b": ["a"]}').names
    assert "Ignored source" in read("graph { a -- b }", source=1).notes[-1]


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"shape": "round"}, "shape must be one of edges"),
        ({"header": "maybe"}, "header must be"),
        ({"source": 1.5}, "source must be"),
        ({"source": 0, "target": 1}, "give 1 to 2"),
        ({"source": 1, "target": 1}, "two different columns"),
        ({"wall": 2}, "0 or 1"),
        ({"sauce": 1}, "no answer 'sauce'"),
    ],
)
def test_wrong_answers_are_named(answers, message):
    with pytest.raises(InputError, match=message):
        read("a,b\nb,c", **answers)
