"""`load`: any source of a world, by name, from a file or from another library."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from covercore.base.errors import MAX_BYTES, InputError, check_size
from covercore.formats.answers import ANSWER_NAMES
from covercore.formats.contents import Reading, check_component
from covercore.formats.environments import from_environment
from covercore.formats.matrix import read_array
from covercore.formats.network import Listing, unused_attributes
from covercore.formats.reading import read
from covercore.formats.text import quoted, weight_of
from covercore.worlds.registry import WORLDS
from covercore.worlds.world import World

_FILE_PARAMETERS = ("slip", *ANSWER_NAMES)


def load(source: Any, /, *, component: int | None = None, **parameters: Any) -> World:
    """A world from a built-in name, a path, a networkx graph, a matrix or a Gymnasium environment.

    `component` picks one by size, from 0 for the largest. Built-in worlds take their own
    parameters; files take `slip` (maps) and `read`'s answers, such as `source` and `target`.
    This opens files, so never give it a name that came from a visitor.
    """
    if isinstance(source, str) and source in WORLDS:
        check_component(component, 1, 0)
        return WORLDS[source].build(**parameters)
    if isinstance(source, str | os.PathLike):
        data = _contents(source)
        for name in parameters.keys() - _FILE_PARAMETERS:
            takes = ", ".join(_FILE_PARAMETERS)
            raise InputError(f"A file has no parameter {quoted(name)}; it takes {takes}.")
        slip = parameters.pop("slip", 0.0)
        return read(data, Path(source).name, **parameters).world(component, slip=slip)
    if parameters:
        raise InputError(f"Only names and files take parameters such as {min(parameters)}.")
    if isinstance(source, World):
        check_component(component, 1, 0)
        return source
    if isinstance(source, np.ndarray) or sp.issparse(source):
        return read_array(source).world(component)
    # Whoever holds a networkx graph has imported networkx already.
    if "networkx" in sys.modules and isinstance(source, sys.modules["networkx"].Graph):
        return _read_networkx(source).world(component)
    if hasattr(source, "unwrapped"):
        return from_environment(source, component)
    raise InputError(
        f"Cannot load a {type(source).__name__}; give a name, a path, a networkx graph, "
        "a NumPy or SciPy matrix, or a tabular Gymnasium environment."
    )


def _contents(source: Any) -> bytes:
    try:
        with Path(source).expanduser().open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except (IsADirectoryError, PermissionError) as error:
        raise InputError(f"Cannot open {quoted(source)}: {error.strerror}.") from None
    except (OSError, ValueError, RuntimeError):
        raise InputError(
            f"{quoted(source)} is neither a file nor a built-in world; "
            f"the built-in worlds are {', '.join(WORLDS)}."
        ) from None


def _read_networkx(graph: Any) -> Reading:
    check_size(states=len(graph))
    listing = Listing()
    listing.number.update((node, position) for position, node in enumerate(graph))
    attributes = {name: None for _, data in graph.nodes(data=True) for name in data}
    for source, target, data in graph.edges(data=True):
        listing.add(source, target, weight_of(data.get("weight")))
        attributes.update(data)
    notes = unused_attributes(name for name in attributes if name != "weight")
    reading = listing.reading("networkx graph", {}, directed=graph.is_directed(), notes=notes)
    return replace(reading, title=str(graph.name)) if graph.name else reading
