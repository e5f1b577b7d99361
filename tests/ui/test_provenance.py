import pytest

import covercore as cc
from covercore.base.table import Table
from covercore.study.sources import BuiltIn, MapSource
from covercore.ui.common.provenance import with_provenance

TABLE = Table(("Method",), (("a",), ("b",)))


@pytest.mark.parametrize(
    ("world", "name"),
    [
        (BuiltIn(), "Four-room"),
        (BuiltIn(parameters={"slip": 0.0}), "Four-room"),
        (BuiltIn(parameters={"slip": 0.1}), "Four-room (slip probability 0.1)"),
        (MapSource(text="S..\n..G", slip=0.25), "Your map (slip probability 0.25)"),
    ],
)
def test_every_row_names_its_world_seed_and_laplacian(world, name):
    table = with_provenance(TABLE, cc.Study(world=world, seed=7, laplacian="normalized"))
    assert table.columns == ("Method", "World", "Seed", "Laplacian")
    assert table.rows == (("a", name, 7, "normalized"), ("b", name, 7, "normalized"))
