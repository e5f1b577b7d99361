"""Shared results cannot be written to."""

import pickle
from dataclasses import dataclass

import numpy as np
import pytest
import scipy.sparse as sp

import covercore as cc
from covercore.base.cache import cached

ARRAYS = {
    "values": lambda placed: placed.spectrum.values,
    "eigenspace": lambda placed: cc.spectrum(placed.graph, "normalized").eigenspace(1),
    "policy": lambda placed: placed.options[0].policy,
    "initiation": lambda placed: cc.start_anywhere(placed).options[0].initiation,
    "adjacency": lambda placed: placed.graph.adjacency.data,
    "neighbours": lambda placed: placed.graph.base.neighbours(0),
    "table": lambda placed: placed.world.outcome_state,
    "layout": lambda placed: placed.world.layout.cells,
    "bumps": lambda placed: placed.world.bumps,
    "dead ends": lambda placed: placed.world.dead_ends,
    "cover times": lambda placed: cc.exact_cover_times(placed.graph),
}


@pytest.mark.parametrize("pickled", [False, True])
@pytest.mark.parametrize("name", ARRAYS)
def test_the_librarys_arrays_are_read_only(name, pickled):
    placed = cc.discover(cc.load("grid", size=3), options=2)
    ARRAYS[name](placed)
    if pickled:
        placed = pickle.loads(pickle.dumps(placed, protocol=4))
    with pytest.raises(ValueError, match="read-only"):
        ARRAYS[name](placed)[0] = 0


def test_no_edge_can_be_written_into_a_shared_graph():
    graph = cc.discover(cc.load("path", size=4), "none").graph
    with pytest.raises(ValueError, match=r"read-only|WRITEBACKIFCOPY"):
        graph.adjacency[0, 1] = False
    assert graph.adjacency.toarray().sum() == 6


def test_the_cache_reaches_arrays_at_any_depth():
    @dataclass
    class Box:
        inside: object

    @cached
    def nested():
        return "name", {"key": [1, Box((np.ones(2), sp.eye_array(2, format="csr")))]}

    dense, sparse = nested()[1]["key"][1].inside
    assert not any(a.flags.writeable for a in (dense, sparse.data, sparse.indices, sparse.indptr))
