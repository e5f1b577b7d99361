"""A workspace as texts for the browser to keep, so that a reload or a restart loses nothing.

Each text is named by its content. A large world therefore travels once, and not with each click.
"""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from pydantic import BaseModel, ValidationError

from covercore.base.cache import cached
from covercore.base.errors import MAX_BYTES, InputError
from covercore.study.links import pack, unpack
from covercore.study.model import Study
from covercore.study.saving import from_json, to_short_json
from covercore.study.sources import BuiltIn, Source
from covercore.study.upload import Upload
from covercore.study.workspace import Workspace

INDEX = "index"
MOST_CHARACTERS = 5_300_000  # no browser gives a tab more room


class _StoredUpload(BaseModel):
    content: str
    name: str
    pasted: bool
    answers: dict
    component: int | None


class _Index(BaseModel):
    studies: list[tuple[str, str]]  # the names of a study and of its world; the open one is last
    upload: _StoredUpload | None = None


def to_store(workspace: Workspace) -> tuple[str, dict[str, Callable[[], str]]]:
    """The index, and a way to make each text that it names, the most needed first."""
    texts: dict[str, Callable[[], str]] = {}
    index = _Index(studies=[])
    for study in (workspace.study, *reversed(workspace.left)):
        texts[study.key] = partial(_study_text, study)
        texts[study.world.key] = partial(_world_text, study.world)
        index.studies.insert(0, (study.key, study.world.key))
        if (upload := workspace.upload) and not index.upload:
            texts[upload.content_key] = partial(_upload_text, upload)
            index.upload = _StoredUpload(
                content=upload.content_key,
                name=upload.name,
                pasted=isinstance(upload.data, str),
                answers=upload.answers,
                component=upload.component,
            )
    return index.model_dump_json(), texts


def restored(stored: Mapping[str, str]) -> tuple[list[Study], Upload | None]:
    """Whatever can be read back. A text is absent where the browser had no room for it."""
    try:
        index = _Index.model_validate_json(stored.get(INDEX, ""))
    except ValidationError:
        return [], None
    studies, upload = [], None
    for names in index.studies[-100:]:
        with suppress(KeyError, InputError):
            study, place = (from_json(unpack(stored[name], MAX_BYTES + 1))[0] for name in names)
            studies.append(study.changed("world", place.world))
    if kept := index.upload:
        with suppress(KeyError, InputError, ValueError):
            data = unpack(stored[kept.content], MAX_BYTES + 1)
            content = json.loads(data) if kept.pasted else data
            upload = Upload(content, kept.name, kept.answers, kept.component)
    return studies, upload


def _study_text(study: Study) -> str:
    return pack(to_short_json(study.changed("world", BuiltIn())).encode())


@cached
def _world_text(source: Source) -> str:
    return pack(to_short_json(Study(world=source)).encode(), level=3)


def _upload_text(upload: Upload) -> str:
    data = upload.data
    return pack(json.dumps(data).encode() if isinstance(data, str) else data, level=3)
