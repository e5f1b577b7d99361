"""Formats with a signature, checked against what networkx and SciPy write."""

import io
import json
import pickle
from dataclasses import replace

import networkx as nx
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st

from covercore.base.errors import InputError
from covercore.formats.graphml_out import to_graphml
from covercore.formats.loading import load
from covercore.formats.reading import read


def matrix_market(graph):
    scipy.io.mmwrite(file := io.BytesIO(), nx.to_scipy_sparse_array(graph))
    return file.getvalue().decode()


WRITERS = {
    "graphml": lambda graph: "\n".join(nx.generate_graphml(graph)),
    "gexf": lambda graph: "\n".join(nx.generate_gexf(graph)),
    "gml": lambda graph: "\n".join(nx.generate_gml(graph)),
    "pajek": lambda graph: "\n".join(nx.generate_pajek(graph)),
    "node-link": lambda graph: json.dumps(nx.node_link_data(graph)),
    "cytoscape": lambda graph: json.dumps(nx.cytoscape_data(graph)),
    "mtx": matrix_market,
}


def sample(kind):
    graph = kind(nx.gnm_random_graph(12, 25, seed=1))
    graph.add_edges_from([(0, 0), (1, 2), (1, 2)])
    graph.add_edge(11, 12, weight=0.0)
    return nx.relabel_nodes(graph, lambda node: f"Zoë & {node}")


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph])
@pytest.mark.parametrize("format", WRITERS)
def test_stock_writers_read_back(format, kind):
    graph = sample(kind)
    reading = read(WRITERS[format](graph).encode())
    nodes = list(graph)
    assert format == "mtx" or list(reading.names) == nodes
    expected = {
        frozenset((a, b)) for a, b, size in graph.edges(data="weight") if a != b and size != 0
    }
    assert {frozenset((nodes[a], nodes[b])) for a, b in reading.pairs} == expected


@pytest.mark.parametrize("format", ["graphml", "gexf", "gml", "node-link", "mtx"])
def test_a_cut_off_file_is_refused(format):
    text = WRITERS[format](sample(nx.Graph))
    for end in range(len(text) // 4, len(text) - 12, 13):
        with pytest.raises(InputError, match="cut off"):
            read(text[:end])


@pytest.mark.parametrize(
    "text",
    [
        '*Network x\n*Vertices 3\n1 a\n2 "b" 0.1 0.2\n3 c\n*Matrix\n0 1 0\n0 0 -1\n0 0 0',
        "*Vertices 3 1\n1 b\n2 a\n3 c\n*Matrix\n1 1",
        "*Vertices 3\n1 a\n2 b\n3 c\n*Arcs\n1: 1 2\n2 3 1 c Blue\n"
        "*Partition p\n*Vertices 3\n1\n1\n2",
        'graph [ # note\nnode [ id 1 label "a" graphics [ id 9 ] ] node [ id "x" label "b" ]\n'
        'node [ id 3 label "c" ] edge [ source 1 target "x" ] edge [ source 3 target "x" ] ]',
        '\n<?xml version="1.0" encoding="UTF-16"?><graphml><graph><edge source="a" target="b"/>'
        '<edge source="c" target="b" directed="true"/></graph></graphml>',
        '{"nodes":[{"id":1,"label":"a"},{"id":2,"label":"b"},{"id":0,"label":"c"}],'
        '"edges":[{"from":1,"to":2},{"from":2,"to":0}]}',
        '{"graph":{"nodes":{"a":{},"b":{},"c":{}},"edges":[["a","b"],["b","c"]]}}',
        '[{"source":{"id":"a"},"target":{"id":"b"}},{"source":"b","target":"c"}]',
        '{"a":["b"],"b":["a","c"]}',
        '[["a","b"],["b","c"]]',
        '{"to":{"0":"b","1":"c"},"from":{"0":"a","1":"b"}}',
        '{"columns":["t","to","from"],"index":[0,1],"data":[[5,"b","a"],[6,"c","b"]]}',
        '{"obs":"a","action":0,"next_obs":"b"}\n{"obs":"b","action":1,"next_obs":"c"}\n',
        '{"a":{"b":{"weight":2},"c":{"weight":0}},"b":{"a":{"weight":2},"c":{}},"c":{"b":{}}}',
        "*Partition p\n*Vertices 3\n1\n1\n2\n*Network n\n*Vertices 3\n1 a\n2 b\n3 c\n"
        "*Edges\n1 2\n2 3",
        'graph [ node [ id 1 label "a" ] node [ id 2 label "b" ] node [ id 3 label "c" ]\n'
        "edge [ source 1 target 2 value 0 ] edge [ source 2 target 3 ] ]",
        "strict graph { a -- b -- c }",
        '/* x -> y */ digraph "G" { graph [rankdir=LR]; b -> {a; c} [label="]", weight=0] }',
        'digraph { 0 [label="a"]; 1 [label=b] 2 [label="c"]; 0:p:n->1; 2->1 [label=d] // x->y\n}',
        'graph { subgraph s { a } -- b; size="1,2"\n# x -- y\n "b" -- "" + "c" }',
        "graph { subgraph s { a c } b -- subgraph s {} }",
        "graph { a, c -- b; b [label=<<i>x</i>>] }",
    ],
)
def test_dialects(text):
    reading = read(text)
    found = sorted(sorted(reading.names[end] for end in pair) for pair in reading.pairs)
    assert found == [["a", "b"], ["b", "c"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("*Vertices 2\n*Edges\n1 3", "Line 3.*outside 1 to 2"),
        ("*Vertices 3\n*Edges\n1 2\n3", "Line 4.*cut off"),
        ("*Vertices 3\n*Matrix\n0 1 0\n1 0", "cut off"),
        ("graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", "no node's id"),
        ('<graphml><graph>\n<edge source="a"/></graph></graphml>', "Line 2.*target"),
        ("<gxl></gxl>", "not GraphML"),
        ("graph { a -- b", "brace open"),
        ("graph {\n a -- }", "Line 2.*stray"),
        ("EDGE_SE2 0 1 1 0 0\nEDGE_SE2 1 2 1", "Line 2.*cut off"),
        ('{"title": ["a"], "tags": ["b", "c"]}', "may not be states"),
        ('{"0": [1, 2], "1": [2, 3], "2": [3, 1], "3": [0, 0]}', "may not be states"),
        ('{"nodes":[{"id":"a"}],"links":[{"source":"a","target":"z"}]}', "Link 1 ends at 'z'"),
        ('{"version": 1}', "holds no graph"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 2", "square"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 5", "Line 3"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("data", "name"),
    [
        ("p edge 3 2\ne 1 2\ne 2 3", "DIMACS"),
        ("1 a\n2 b\n#\n1 2", "Trivial Graph Format"),
        ("graph TD\na --> b", "Mermaid"),
        ('(tlp "2.0"\n(nodes 0 1))', "Tulip"),
        ("[(0, 1), (1, 2)]", "Python"),
        ("{'a': ['b']}", "Python"),
        ('<?xml version="1.0"?><graph label="x"/>', "XGMML"),
        ("\n".join(nx.generate_multiline_adjlist(nx.path_graph(3))), "multiline adjacency"),
        (nx.to_graph6_bytes(nx.path_graph(3)), "graph6"),
        (pickle.dumps(nx.path_graph(3)), "pickle"),
        (b"\x93NUMPY\x01\x00", "NumPy"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_other_formats_are_refused_by_name(data, name):
    with pytest.raises(InputError, match=name) as refusal:
        read(data)
    assert "cut off" not in str(refusal.value)


@pytest.mark.parametrize("format", ["graphml", "gexf", "gml", "node-link", "cytoscape"])
def test_unused_attributes_and_directions_are_named(format):
    graph = nx.DiGraph([("a", "b", {"toll": 0}), ("b", "c", {"toll": 1})])
    graph.nodes["a"]["height"] = 3
    reading = read(WRITERS[format](graph))
    assert reading.edges == 2
    for word in ("'toll'", "'height'", "direction of 2"):
        assert word in " ".join(reading.notes)


@pytest.mark.parametrize("format", ["graphml", "gexf"])
@pytest.mark.parametrize("truth", [True, 1])
def test_start_and_goal_survive_networkx(format, truth):
    graph = nx.path_graph(4)
    graph.nodes[2]["goal"] = truth
    if format == "graphml":  # in GEXF, networkx takes `start` for a time
        graph.nodes[1]["start"] = truth
    world = read(WRITERS[format](graph)).world()
    assert (world.start, world.goal) == (int(format == "graphml"), (2,))


def test_graphml_defaults_and_declared_encoding():
    text = """<?xml version="1.0" encoding="ISO-8859-2"?><graphml>
    <key id="w" for="edge" attr.name="weight"><default>0</default></key>
    <key id="g" for="node" attr.name="goal"><default>true</default></key><graph>
    <node id="Łódź"><data key="g">false</data></node><node id="b"/>
    <edge source="Łódź" target="b"><data key="w">2</data></edge><edge source="b" target="c"/>
    </graph></graphml>"""
    reading = read(text.encode("iso-8859-2"))
    assert (reading.names, reading.edges, reading.goal) == (("Łódź", "b", "c"), 1, (1, 2))


def test_export_marks_option_edges():
    world = load("four-room")
    ends = (world.index("10,0"), world.index("0,10"))
    graph = nx.parse_graphml(to_graphml(world, [ends]))
    assert (len(graph), graph.number_of_edges()) == (104, 169)
    assert [{a, b} for a, b, option in graph.edges(data="option") if option] == [{"10,0", "0,10"}]


NAMES = st.text() | st.sampled_from(
    ["_x0041_", "_x005F_x0041_", "]]>", "a\r\nb", " a ", "\0", "'\""]
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(NAMES, min_size=4, max_size=4, unique=True))
def test_export_survives_any_name(names):
    world = replace(load("path", size=4), names=tuple(names), start=1, goal=(0, 2))
    again = read(to_graphml(world, [(0, 3)]).encode())
    assert (again.names, again.start, again.goal, again.edges) == (world.names, 1, (0, 2), 4)
