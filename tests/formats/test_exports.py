"""Known graphs as tools and people write them. Each is read right, or asked about."""

import json
import random

import networkx as nx
import pandas as pd
import pytest

from covercore.base.errors import InputError
from covercore.formats.reading import UnclearFile, read


class Sample:
    """A graph, and the ways to write it. Its states are numbers from 0, or words."""

    def __init__(self, size, worded, seed=1, regular=False):
        self.rng = random.Random(seed)
        make = nx.random_regular_graph(3, size, seed) if regular else None
        graph = make or nx.connected_watts_strogatz_graph(size, 4, 0.4, seed=seed)
        self.numbered = nx.Graph(sorted(graph.edges))
        self.name = "n{}x".format if worded else int
        self.graph = nx.relabel_nodes(self.numbered, self.name)
        self.states = list(map(self.name, range(size)))
        self.near = {state: list(self.graph[state]) for state in self.states}
        self.links = list(self.graph.edges)

    def cell(self, kind, at, a, b):
        rng = self.rng
        return {
            "a": lambda: a,
            "b": lambda: b,
            "row": lambda: at,
            "row1": lambda: at + 1,
            "act": lambda: rng.randrange(4),
            "move": lambda: rng.choice(["up", "down", "left", "right"]),
            "flag": lambda: rng.choice([0, 0, 0, 1]),
            "bool": lambda: rng.random() < 0.2,
            "int": lambda: rng.randint(1, len(self.states)),
            "real": lambda: round(rng.uniform(0.01, 0.99), 3),
            "time": lambda: 1_300_000 + 20 * (at // 3),
            "year": lambda: rng.randint(2001, 2012),
            "ga": lambda: f"class{len(self.near[a])}",
            "gb": lambda: f"class{len(self.near[b])}",
            "la": lambda: f"Name {a}",
            "lb": lambda: f"Name {b}",
            "linked": lambda: int(self.graph.has_edge(a, b)),
            "yes": lambda: self.graph.has_edge(a, b),
            "chance": lambda: 0.25 * self.graph.has_edge(a, b),
        }.get(kind, lambda: kind)()

    def table(self, header, kinds, links=None, mark=","):
        rows = [
            mark.join(str(self.cell(kind, at, *link)) for kind in kinds.split())
            for at, link in enumerate(links or self.links)
        ]
        return "\n".join([header] * bool(header) + rows)

    def log(self, header, kinds, mark=","):
        both = [(a, b) for a in self.near for b in self.near[a]]
        return self.table(header, kinds, both + [(a, a) for a in self.states[::3]], mark)

    def all_pairs(self, header, kinds):
        return self.table(header, kinds, [(a, b) for a in self.states for b in self.states])

    def nodes(self, header, kinds, mark=","):
        return self.table(header, kinds, [(a, a) for a in self.states], mark)

    def lists(self, form, mark, header=""):
        rows = [form.format(a, mark.join(map(str, near))) for a, near in self.near.items()]
        return "\n".join([header] * bool(header) + rows)

    def frame(self, *columns):
        return pd.DataFrame(self.links, columns=columns or None)

    def matrix(self):
        return nx.to_pandas_adjacency(self.graph, self.states, dtype=int)

    def rows(self, low=0):
        return [[b + low for b in self.numbered[a]] for a in sorted(self.numbered)]


def lines(rows, mark=" "):
    return "\n".join(mark.join(map(str, row)) for row in rows)


def objects(sample, entry):
    return json.dumps({a: entry(near) for a, near in sample.near.items()})


CLEAN = {
    "two columns": lambda s: s.table("", "a b", mark=" "),
    "two columns, own words": lambda s: s.table("who,whom", "a b"),
    "fractional weights": lambda s: s.table("", "a b real", mark="\t"),
    "decimal commas": lambda s: s.table("", "a b real", mark=";").replace(".", ","),
    "named weights": lambda s: s.table("who,whom,weight", "a b int"),
    "pandas index": lambda s: s.frame("source", "target").to_csv(),
    "pandas unnamed": lambda s: s.frame().to_csv(),
    "pandas twice": lambda s: s.table(",Unnamed: 0,u,v", "row row a b"),
    "Markdown": lambda s: "|from|to|\n|:--|--:|\n" + "\n".join(f"|{a}|{b}|" for a, b in s.links),
    "R csv": lambda s: s.table('"","V1","V2"', "row1 a b"),
    "Gephi": lambda s: s.table("Source,Target,Type,Id,Label,Weight", "a b Directed row move 1"),
    "Gephi dynamic": lambda s: s.table("Source,Target,Start,End", "a b year year"),
    "ids and labels": lambda s: s.table("from_id,from_name,to_id,to_name", "a la b lb"),
    "roads": lambda s: s.table("from,to,road,lanes", "a b move act"),
    "STRING": lambda s: s.table("protein1 protein2 combined_score", "a b year", mark=" "),
    "SNAP": lambda s: s.table("# Graph\n# FromNodeId\tToNodeId", "a b", mark="\t"),
    "KONECT": lambda s: s.table("% sym positive", "a b int time", mark=" "),
    "contacts": lambda s: s.table("t,i,j", "time a b"),
    "log": lambda s: s.log("state,action,next_state", "a act b"),
    "log, short": lambda s: s.log("s,a,r,s'", "a act flag b"),
    "log, prime": lambda s: s.log("a,s_prime,s", "move b a"),
    "log, obs": lambda s: s.log(
        "episode,step,obs,act,rew,next_obs,done", "act row a act flag b bool"
    ),
    "log, camel": lambda s: s.log("Action,State,NextState,Reward", "act a b flag"),
    "log, new": lambda s: s.log("old_state,action,new_state", "a act b"),
    "named matrix": lambda s: s.matrix().rename(index=str, columns=str).to_csv(),
    "networkx data": lambda s: "\n".join(nx.generate_edgelist(s.graph)),
    "records": lambda s: s.frame("src", "dst").to_json(orient="records"),
    "columns": lambda s: s.frame("src", "dst").to_json(),
    "split": lambda s: s.frame("src", "dst").to_json(orient="split"),
    "by index": lambda s: s.frame("src", "dst").to_json(orient="index"),
    "JSON Lines": lambda s: s.frame("src", "dst").to_json(orient="records", lines=True),
    "dict of lists": lambda s: json.dumps(s.near),
    "dict of dicts": lambda s: json.dumps(nx.to_dict_of_dicts(s.graph)),
}
UNCLEAR = {
    "whole weights": lambda s: s.table("", "a b int", mark=" "),
    "numbered rows": lambda s: s.table("", "row a b"),
    "weight first": lambda s: s.table("", "real a b"),
    "R table": lambda s: s.table("from to", "row1 a b", mark=" "),
    "pandas print": lambda s: s.frame("from", "to").to_string(),
    "Cytoscape": lambda s: s.table("SUID,node,interaction,partner", "time a pp b"),
    "SocioPatterns": lambda s: s.table("", "time a b ga gb", mark="\t"),
    "SocioPatterns, named": lambda s: s.table("t i j Ci Cj", "time a b ga gb", mark=" "),
    "SNAP temporal": lambda s: s.table("", "a b act time"),
    "years": lambda s: s.table("who,whom,from,to", "a b year year"),
    "steps": lambda s: s.table("who,whom,start,end", "a b int int"),
    "matches": lambda s: s.table("home,away,score1,score2", "a b act act"),
    "goals": lambda s: s.table("home,away,goals1,goals2", "a b act act"),
    "triples": lambda s: s.table("head,relation,tail", "a move b"),
    "bare log": lambda s: s.log("", "a act b"),
    "bare log, words": lambda s: s.log("", "a move b", " "),
    "bare log, action first": lambda s: s.log("", "act a b real"),
    "bare log, rewards": lambda s: s.log("", "a act real b bool"),
    "bare log, episodes": lambda s: s.log("", "0 row a act b"),
    "log, s2": lambda s: s.log("s,a,s2,r", "a act b flag"),
    "log, sp": lambda s: s.log("s,a,sp", "a act b"),
    "log, t+1": lambda s: s.log("s_t,a_t,r_t,s_t+1", "a act flag b"),
    "log, SARSA": lambda s: s.log("s,a,r,s2,a2", "a act flag b act"),
    "log, next action": lambda s: s.log("s,a,sp,next_a", "a act b act"),
    "log, numbered": lambda s: s.log("s0,a0,s1,a1", "a act b act"),
    "log, successor": lambda s: s.log("state,action,successor", "a act b"),
    "log, German": lambda s: s.log("Zustand;Aktion;Folgezustand", "a act b", ";"),
    "log, pandas": lambda s: s.log(",0,1,2", "row a act b"),
    "all pairs": lambda s: s.all_pairs("", "a b linked"),
    "all pairs, true": lambda s: s.all_pairs("from,to,friends", "a b yes"),
    "all pairs, chances": lambda s: s.all_pairs("state,action,next_state,p", "a act b chance"),
    "all pairs, melted": lambda s: s.all_pairs('"","Var1","Var2","value"', "row1 a b linked"),
    "all pairs, 999": lambda s: s.all_pairs("from,to,km", "a b yes").replace("False", "999"),
    "JSON nodes and a log": lambda s: json.dumps(
        {"nodes": s.states, "edges": [[a, s.rng.randrange(4), b] for a, b in s.numbered.edges]}
    ),
    "JSON nodes and two rows": lambda s: json.dumps(
        {"nodes": s.states, "edge_index": list(zip(*s.links, strict=True))}
    ),
    "JSON with a title": lambda s: json.dumps({"name": "roads", "data": s.links}),
    "adjlist": lambda s: "\n".join(nx.generate_adjlist(s.graph)),
    "full lists": lambda s: s.lists("{} {}", " "),
    "colon lists": lambda s: s.lists("{}: {}", ", "),
    "colon lists, spaced": lambda s: s.lists("{}: {}", " "),
    "tight colon lists": lambda s: s.lists("{}:{}", ","),
    "arrow lists": lambda s: s.lists("{} -> {}", ", "),
    "mixed lists": lambda s: s.lists("{},{}", ";"),
    "mixed lists, reversed": lambda s: s.lists("{};{}", ","),
    "bar lists": lambda s: s.lists("{},{}", "|"),
    "tab lists": lambda s: s.lists("{}\t{}", ","),
    "tab and space lists": lambda s: s.lists("{}\t{}", " "),
    "named lists": lambda s: s.lists('{},"[{}]"', ", ", "node,neighbors"),
    "lists under ends": lambda s: s.lists("{},{}", ";", "source,target"),
    "METIS": lambda s: lines([[len(s.states), len(s.links)], *s.rows(1)]),
    "counts first": lambda s: lines([[len(s.states), len(s.links)], *s.numbered.edges]),
    "edge_index": lambda s: lines(zip(*s.links, strict=True), ","),
    "bare matrix": lambda s: s.matrix().to_csv(header=False, index=False),
    "matrix, names on top": lambda s: s.matrix().to_csv(index=False),
    "matrix of 999": lambda s: s.matrix().replace(0, 999).to_csv(),
    "matrix of chances": lambda s: lines((s.matrix() / s.matrix().sum()).to_numpy().T),
    "JSON pairs": lambda s: json.dumps(s.links),
    "JSON log": lambda s: json.dumps([[a, s.rng.randrange(4), b] for a, b in s.links]),
    "JSON rows": lambda s: json.dumps(s.rows()),
    "JSON edge_index": lambda s: json.dumps({"edge_index": list(zip(*s.links, strict=True))}),
    "JSON own columns": lambda s: json.dumps(s.frame("who", "whom").to_dict("list")),
    "JSON matrix": lambda s: json.dumps({"matrix": s.matrix().to_numpy().tolist()}),
    "JSON pandas matrix": lambda s: s.matrix().to_json(),
    "JSON split matrix": lambda s: s.matrix().to_json(orient="split"),
    "JSON named matrix": lambda s: json.dumps({a: r.tolist() for a, r in s.matrix().iterrows()}),
    "JSON weights": lambda s: objects(s, lambda near: {b: s.rng.randint(1, 9) for b in near}),
    "JSON weighted pairs": lambda s: objects(s, lambda ns: [[b, s.rng.randint(1, 9)] for b in ns]),
    "JSON moves": lambda s: objects(s, lambda near: dict(enumerate(near))),
    "JSON named moves": lambda s: objects(s, lambda ns: dict(zip("NESWUDLRAB", ns, strict=False))),
    "JSON fields": lambda s: objects(s, lambda near: {"colour": "red", "links": near}),
    "JSON node list": lambda s: json.dumps([{"id": a, "near": n} for a, n in s.near.items()]),
    "JSON adjacency": lambda s: json.dumps(nx.adjacency_data(s.graph)),
    "JSON Gymnasium": lambda s: objects(
        s, lambda near: {act: [[1.0, b, 0, False]] for act, b in enumerate(near)}
    ),
}
NO_GRAPH = {
    "Gephi nodes": lambda s: s.nodes("Id,Label,modularity_class", "a la act"),
    "labels": lambda s: s.nodes("", "a la"),
    "clubs": lambda s: s.nodes("node,club", "a flag"),
    "departments": lambda s: s.nodes("", "a flag", " "),
    "features": lambda s: s.nodes("id,height,rooms", "a int act"),
    "places": lambda s: s.nodes("name,lat,lon", "a real real"),
    "places with a zone": lambda s: s.nodes("", "a real real act", " "),
    "grid points": lambda s: s.nodes("x,y", "int int"),
    "cloud": lambda s: s.table("", "real real real", mark=" "),
    "coloured cloud": lambda s: s.table("", "real real real int int int", mark=" "),
    "labelled cloud": lambda s: s.table("", "real real act flag"),
    "samples": lambda s: s.table("x1,x2,label", "real real flag"),
    "measurements": lambda s: s.table("feature1,feature2,target", "real real flag"),
    "intervals": lambda s: s.table("chrom,start,end", "chr1 time year"),
    "jobs": lambda s: s.nodes("name,from,to", "la year year"),
    "languages": lambda s: s.nodes("name,language1,language2", "la move move"),
    "addresses": lambda s: s.nodes("name,address1,address2", "a la time"),
    "no next state": lambda s: s.log("s,a,r", "a move real"),
    "policy": lambda s: s.nodes("state,action", "a act"),
    "returns": lambda s: s.table("episode,return", "row int"),
    "JSON places": lambda s: objects(s, lambda _: [s.rng.random(), s.rng.random()]),
    "JSON cells": lambda s: objects(s, lambda _: [s.rng.randrange(5), s.rng.randrange(5)]),
    "JSON nodes": lambda s: json.dumps([{"id": a, "group": s.rng.randrange(3)} for a in s.states]),
    "JSON attributes": lambda s: objects(s, lambda near: {"size": len(near), "colour": "red"}),
    "JSON groups": lambda s: json.dumps({"red": s.states[:3], "blue": s.states[3:]}),
    "JSON numbered groups": lambda s: json.dumps({0: s.states[:3], 1: s.states[3:]}),
    "JSON history": lambda s: json.dumps({"loss": [0.5, 0.4, 0.3], "epoch": [1, 2, 3]}),
}
SAMPLES = [(12, False), (12, True), (70, False), (70, True), (14, False, 2, True)]


def form(graph):
    """The same for the same graph, whatever its states are called."""
    return sorted(
        (sorted(graph.degree[b] for b in graph[a]), nx.triangles(graph, a)) for a in graph
    )


def offered(text, depth=3, **answers):
    """The graph that is read, or else those that the likely readings lead to."""
    try:
        return [form(nx.Graph(read(text, **answers).pairs.tolist()))]
    except UnclearFile as question:
        readings = question.readings if depth else []
        return [graph for words in readings for graph in offered(text, depth - 1, **words)]


@pytest.mark.parametrize("kind", CLEAN)
def test_a_clean_file_needs_no_answer(kind):
    for sample in (Sample(*settings) for settings in SAMPLES):
        assert offered(CLEAN[kind](sample), depth=0) == [form(sample.graph)]


@pytest.mark.parametrize("kind", UNCLEAR)
def test_the_right_graph_is_read_or_offered(kind):
    for sample in (Sample(*settings) for settings in SAMPLES):
        assert form(sample.graph) in offered(UNCLEAR[kind](sample))


@pytest.mark.parametrize("kind", NO_GRAPH)
def test_a_table_with_no_graph_is_not_read(kind):
    for sample in (Sample(*settings) for settings in SAMPLES):
        with pytest.raises(InputError):
            read(NO_GRAPH[kind](sample))


@pytest.mark.parametrize(
    ("header", "kinds"),
    [
        ("", "a b act time"),
        ("user,item,rating", "a b real"),
        ("userId,movieId", "a b"),
        ("userId,movieId,rating,timestamp", "a b act time"),
    ],
)
def test_users_and_films_with_the_same_numbers_are_kept_apart(header, kinds):
    sample = Sample(30, False)
    truth = nx.Graph((a, f"film {b}") for a, b in sample.links)
    assert form(truth) in offered(sample.table(header, kinds))
