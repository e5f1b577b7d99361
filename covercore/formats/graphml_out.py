"""The augmented graph as GraphML, for Gephi, Cytoscape, igraph and networkx."""

import re
from collections.abc import Iterable, Sequence
from xml.sax.saxutils import quoteattr

import numpy as np
import scipy.sparse as sp

from covercore.worlds.build import simple_adjacency
from covercore.worlds.world import World

_UNWRITABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-F]{4})")
_FLAGS = (("start", "node"), ("goal", "node"), ("option", "edge"), ("both_ways", "edge"))
_ENDS = ("option_from", "option_to")


def to_graphml(world: World, added_edges: Iterable[Sequence[int]] = ()) -> str:
    """Node ids are the states' names. `added_edges`, pairs of state numbers, have `option` true.

    Each pair is an option's start and end, and becomes the edge's source and target. The graph is
    undirected, so `option_from` and `option_to` repeat them. `both_ways` marks a pair of options.
    A character that XML cannot hold is written as `_x0001_`, as spreadsheets do.
    """
    ids = [
        quoteattr(_UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", name))
        for name in world.names
    ]
    moves = np.column_stack([world.outcome_origin(), world.outcome_state])
    tails, heads = sp.triu(simple_adjacency(world.states, moves)).coords
    options = dict.fromkeys((int(start), int(end)) for start, end in added_edges)
    added: dict[tuple[int, int], str] = {}
    for start, end in options:
        data = _flag("option") + "".join(
            f'<data key="{key}">{ids[state][1:-1]}</data>'
            for key, state in zip(_ENDS, (start, end), strict=True)
        )
        data += _flag("both_ways") if (end, start) in options else ""
        edge = f"<edge source={ids[start]} target={ids[end]}>{data}</edge>"
        added.setdefault((min(start, end), max(start, end)), edge)
    marks = dict.fromkeys(world.goal, _flag("goal"))
    marks[world.start] = _flag("start") + marks.get(world.start, "")
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *(
            f'<key id="{key}" for="{owner}" attr.name="{key}" attr.type="boolean">'
            "<default>false</default></key>"
            for key, owner in _FLAGS
        ),
        *(f'<key id="{key}" for="edge" attr.name="{key}" attr.type="string"/>' for key in _ENDS),
        '<graph edgedefault="undirected">',
        *(f"<node id={name}>{marks.get(state, '')}</node>" for state, name in enumerate(ids)),
        *(
            f"<edge source={ids[tail]} target={ids[head]}/>"
            for tail, head in zip(tails.tolist(), heads.tolist(), strict=True)
            if (tail, head) not in added
        ),
        *added.values(),
        "</graph>",
        "</graphml>\n",
    ]
    return "\n".join(lines)


def _flag(key: str) -> str:
    return f'<data key="{key}">true</data>'
