"""Show a slide at every setting of its controls, and read its words and figures back."""

import base64
import re
from dataclasses import dataclass, field
from itertools import product

import networkx as nx
import numpy as np

from covercore.base.estimate import significant
from covercore.ui.lessons.choices import Choices
from covercore.ui.lessons.course import slide_at
from covercore.ui.lessons.outline import Place

_MOST_COMBINATIONS = 250


@dataclass
class _Recording(Choices):
    offered: dict = field(default_factory=dict)
    used: dict = field(default_factory=dict)

    def value(self, name, offered, default):
        self.offered[name] = list(offered)
        self.used[name] = super().value(name, offered, default)
        return self.used[name]


class Shown:
    """A slide, named as in "3.4", as its reader sees it."""

    def __init__(self, slide, values=None, revealed=True):
        self.choices = _Recording(slide, values or {}, revealed)
        self.scene = slide_at(Place(*map(int, slide.split(".")))).scene(self.choices)
        self.chosen = self.choices.used
        self.text = " ".join(self.scene.text.replace("*", "").split())
        self.cards = [card.value for card in self.scene.numbers]
        self.figures = list(self.scene.figures.values())

    def read(self, sentence):
        """The numbers that the text has where `sentence` has a #."""
        found = re.search(
            re.escape(sentence).replace(r"\#", r"([−+]?\d[\d,]*(?:\.\d+)?)"), self.text
        )
        assert found, (sentence, self.text)
        numbers = [number(text) for text in found.groups()]
        return numbers[0] if len(numbers) == 1 else numbers


def every_setting(slide, fixed=None):
    """All combinations of the controls, or where those are too many, each control on its own."""
    fixed = fixed or {}
    offered = Shown(slide, fixed).choices.offered
    offered = {name: values for name, values in offered.items() if name not in fixed}
    settings = [dict(zip(offered, values, strict=True)) for values in product(*offered.values())]
    if len(settings) > _MOST_COMBINATIONS:
        settings = [{name: value} for name, values in offered.items() for value in values]
    return [Shown(slide, fixed | setting) for setting in settings]


def number(text):
    return float(text.replace(",", "").replace("−", "-").lstrip("×").rstrip("%"))


def rounded(value, digits=3):
    return number(significant(value, digits))


def array(packed):
    if not isinstance(packed, dict):
        return np.asarray(packed)
    values = np.frombuffer(base64.b64decode(packed["bdata"]), packed["dtype"])
    return values.reshape([int(size) for size in packed.get("shape", "-1").split(",")])


def shades(figure):
    """Each state's value on a map or a drawing."""
    trace = next(trace for trace in figure.data if "hovertemplate" in trace)
    if "z" not in trace:
        return array(trace["marker"]["color"])
    x, y = places(figure).T
    return array(trace["z"])[y, x]


def places(figure):
    return np.column_stack([array(figure.layout["meta"][axis]) for axis in "xy"])


def points(trace):
    return np.column_stack([array(trace["x"]), array(trace["y"])])


def states_at(figure, xy):
    return [int(np.linalg.norm(places(figure) - point, axis=1).argmin()) for point in xy]


def arcs(figure):
    """The two ends of each option drawn on a map."""
    routes = figure.layout["meta"]["routes"]
    return [tuple(states_at(figure, [route["arc"][0], route["arc"][-1]])) for route in routes]


def network(placed, added=()):
    """The world's own graph, with these edges too."""
    graph = nx.empty_graph(placed.world.states)
    graph.add_edges_from([*placed.graph.base.edge_list().tolist(), *added])
    return graph


def laplacian(graph):
    return nx.laplacian_matrix(graph, sorted(graph)).toarray().astype(float)


def eigen(graph):
    return np.linalg.eigh(laplacian(graph))


def hitting(graph, target):
    """From each state, by a dense solve."""
    others = np.arange(len(graph)) != target
    matrix, times = laplacian(graph), np.zeros(len(graph))
    times[others] = np.linalg.solve(matrix[np.ix_(others, others)], matrix.diagonal()[others])
    return times
