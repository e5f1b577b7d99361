"""Files whose states, edges and λ₂ are known."""

import json
import os
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from scipy.sparse.csgraph import laplacian
from scipy.sparse.linalg import eigsh

from covercore.base.errors import InputError
from covercore.formats.loading import load
from covercore.formats.reading import UnclearFile, read

CASES = Path(__file__).parent / "cases"
UNCLEAR = Path(__file__).parent / "unclear"
PUBLIC = os.environ.get("COVERCORE_PUBLIC")


def listed(folder):
    expected = json.loads((Path(folder) / "expected.json").read_text("utf-8"))
    return [pytest.param(Path(folder, name), facts, id=name) for name, facts in expected.items()]


UNSET = pytest.param(None, None, marks=pytest.mark.skip(reason="COVERCORE_PUBLIC is not set"))
OTHERS = listed(PUBLIC) + listed(Path(PUBLIC).parent / "networks") if PUBLIC else [UNSET]
# The first reading offered for each unclear file that is asked about. The rest need no answer.
ANSWERS = {
    "r-melt-matrix.csv": {"where": "Freq"},
    "time-first.txt": {"source": 2, "target": 3},
    "gephi-adjacency-list.csv": {"shape": "neighbours"},
    "nx-adjlist.adjlist": {"shape": "neighbours"},
    "nominations.csv": {"shape": "neighbours"},
    "metis.graph": {"shape": "lists"},
    "list-of-neighbour-lists.json": {"shape": "lists"},
    "edge-index-two-rows.txt": {"shape": "two-rows"},
    "edge-index-two-rows.json": {"shape": "two-rows"},
    "maze-zeros-ones.csv": {"shape": "maze", "wall": 1},
}


def second_eigenvalue(matrix):
    if matrix.shape[0] < 1000:
        return np.linalg.eigvalsh(matrix.toarray())[1]
    return max(eigsh(matrix.tocsc(), 2, sigma=-1e-6, return_eigenvectors=False))


def check_values(world, facts):
    adjacency = (world.moves() > 0).astype(float)
    adjacency.setdiag(0)
    adjacency.eliminate_zeros()
    assert (world.states, adjacency.nnz // 2) == (facts["states"], facts["edges"])
    for key, normed in (("lambda2", False), ("lambda2_normalized", True)):
        if key in facts:
            found = second_eigenvalue(laplacian(adjacency, normed=normed))
            assert found == pytest.approx(facts[key], rel=1e-7)


@pytest.mark.parametrize(("path", "facts"), listed(CASES) + OTHERS)
def test_file_gives_its_known_values(path, facts):
    world = load(path)
    check_values(world, facts)
    unnamed = read(path.read_bytes())
    assert unnamed.world().key == world.key
    components = facts.get("components_in_file", 1)
    if path.suffix == ".gexf":  # the listed count leaves out nodes with no edge
        components = nx.number_connected_components(nx.read_gexf(path))
    assert len(unnamed.components) == components


@pytest.mark.parametrize(("path", "facts"), listed(UNCLEAR))
def test_an_unclear_file_is_read_right_or_asked_about(path, facts):
    answer = ANSWERS.get(path.name, {})
    if answer or "refuse" in facts:
        with pytest.raises(UnclearFile) as asked:
            load(path)
        assert asked.value.preview.rows
        if "refuse" in facts:
            return
        assert asked.value.readings[0] == answer
    check_values(load(path, **answer), facts)
    reading = read(path.read_bytes(), path.name, **answer)
    check_values(load(path, **json.loads(json.dumps(reading.preview.used))), facts)


@pytest.mark.parametrize(
    ("name", "states"),
    [
        ("semicolons-title-decimal-comma.csv", {"Zoë", "José", "Ana"}),
        ("excel-unicode-text.txt", {"north gate", "main hall", "lab"}),
        ("no-header-bom.csv", {"a", "b", "c"}),
        ("awkward-names.csv", {"C#", "NA", "null", "007", "7"}),
        ("markup-names.csv", {"<a href=x>one</a>", "=1+1", "**bold** $x$"}),
    ],
)
def test_names_come_out_as_written(name, states):
    assert set(load(CASES / name).names) == states


@pytest.mark.parametrize(("path", "facts"), listed(CASES) + listed(UNCLEAR))
def test_damage_never_crashes(path, facts):
    data = path.read_bytes()
    rng = np.random.default_rng(0)
    damaged = [data[:end] for end in range(min(len(data), 200))]
    for at in rng.integers(len(data), size=60):
        damaged.append(data[:at] + bytes([rng.choice(list(b'\0\n ,"[]{*-09x'))]) + data[at + 1 :])
    for sample in damaged:
        try:
            assert read(sample, **ANSWERS.get(path.name, {})).world().states > 1
        except InputError as error:
            assert "\n" not in str(error)
