"""An uploaded or pasted file. It is read once for each way of reading it, even if that fails."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covercore.base.cache import cached, digest
from covercore.base.errors import InputError, or_reason
from covercore.base.progress import stage
from covercore.formats.reading import Reading, read
from covercore.formats.table import Shape
from covercore.formats.workbook import sheet_names
from covercore.study.sources import Source, source_of


@dataclass(frozen=True, eq=False)
class Upload:
    data: bytes | str
    name: str

    @cached_property
    def key(self) -> str:
        data = self.data if isinstance(self.data, str) else np.frombuffer(self.data, np.uint8)
        return digest(data, self.name)

    @cached_property
    def sheets(self) -> tuple[str, ...]:
        """A workbook's sheets; none for any other file."""
        try:
            return sheet_names(self.data) if isinstance(self.data, bytes) else ()
        except InputError:
            return ()


@dataclass(frozen=True)
class Hints:
    """What the visitor says about a table. None leaves it to the content."""

    header: bool | None = None
    shape: Shape | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Chosen:
    source: Source
    summary: str
    notes: tuple[str, ...]  # what was merged or left out


@cached
@or_reason
def reading_of(upload: Upload, hints: Hints) -> Reading:
    with stage(0, 1, "Reading the file"):
        return read(upload.data, upload.name, **vars(hints))


@cached
def chosen_part(upload: Upload, hints: Hints, component: int | None) -> Chosen:
    reading = reading_of(upload, hints)
    if isinstance(reading, str):
        raise InputError(reading)
    world = reading.world(component)
    return Chosen(source_of(world), f"{reading.title}. {reading.summary}.", world.notes)
