"""Graphs for tests, and slow but plain ways to get the right answers."""

import functools

import networkx as nx
import numpy as np
import plotly.graph_objects as go
from hypothesis import strategies as st

from covercore.graph.graph import Graph
from covercore.study.command import apply
from covercore.study.model import Study
from covercore.study.workspace import Workspace
from covercore.worlds.build import from_edges


def validated(figure):
    """The figure as a dict, once Plotly has accepted every setting in it."""
    return go.Figure(vars(figure)).to_dict()


def graph_of(source):
    numbered = nx.convert_node_labels_to_integers(source)
    return Graph.from_edges(len(numbered), np.array(numbered.edges))


def world_from(source):
    numbered = nx.convert_node_labels_to_integers(source)
    return from_edges("Test", [str(node) for node in numbered], np.array(numbered.edges))


@st.composite
def connected_graphs(draw, least=2, most=12):
    """A random tree with some more edges."""
    states = draw(st.integers(least, most))
    graph = nx.empty_graph(states)
    graph.add_edges_from((state, draw(st.integers(0, state - 1))) for state in range(1, states))
    anywhere = st.integers(0, states - 1)
    extra = draw(st.lists(st.tuples(anywhere, anywhere), max_size=states))
    graph.add_edges_from((a, b) for a, b in extra if a != b)
    return graph


def dense_laplacian(graph, kind="combinatorial"):
    adjacency = graph.adjacency.toarray().astype(float)
    degrees = adjacency.sum(axis=1)
    matrix = np.diag(degrees) - adjacency
    return matrix / np.sqrt(np.outer(degrees, degrees)) if kind == "normalized" else matrix


def dense_eigenvalues(graph, kind="combinatorial"):
    return np.linalg.eigvalsh(dense_laplacian(graph, kind))


def agrees(estimate, truth, slack=0.0):
    """Within four standard errors, plus `slack`, the truth's own relative uncertainty."""
    return abs(estimate.mean - truth) <= 2 * estimate.ci95 + slack * truth


def after(*commands, study=None, workspace=None):
    """The workspace that these commands lead to."""
    start = workspace or Workspace().opening(study or Study())
    return functools.reduce(apply, commands, start)
