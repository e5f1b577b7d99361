"""A study as a versioned JSON file, and as the token in a link: the same JSON, compressed."""

import base64
import os
import re
import zlib
from pathlib import Path
from typing import Literal
from urllib.parse import parse_qs

from pydantic import BaseModel, ValidationError

from covercore.base.cache import cached
from covercore.base.errors import MAX_BYTES, MAX_STATES, InputError
from covercore.study.draft import Draft
from covercore.study.model import Study, first_problem
from covercore.study.sources import Source

VERSION = 1
FILE_NAME = "covercore-study.json"
LINK_PARAMETER = "s"
MAX_TOKEN = 8_000  # servers and chat programs cut longer addresses
_MAX_LINK_BYTES = 2_000_000
_MAX_PARTS = 4 * MAX_STATES  # a name, a comma and a goal mark for each state, and some to spare
_MAX_OTHER_PARTS = 50_000  # outside those two lists
_PART = re.compile(
    rb'(?P<states>"(?:names|goal)"\s*+:\s*+\[)|(?P<field>[:\[{])|,|"(?:[^"\\]++|\\.)*+"?', re.DOTALL
)
_USUAL = Study()


class _Header(BaseModel):
    format: Literal["covercore-study"]
    version: int


class _Saved(_Header):
    version: Literal[1]
    page: str = ""
    study: Study


def to_json(study: Study, page: str = "") -> str:
    """Every field is written out, so that the file says all that was on screen."""
    return _saved(study, page).model_dump_json(indent=1)


def from_json(data: str | bytes) -> tuple[Study, str]:
    """The study, and the page that it was saved from."""
    data = data.encode(errors="replace") if isinstance(data, str) else data
    data = data.removeprefix(b"\xef\xbb\xbf")  # Windows editors add this mark
    _check_bulk(data)
    try:
        version = _Header.model_validate_json(data).version
    except ValidationError as error:
        raise InputError(_not_a_study(data, error)) from None
    if version > VERSION:
        raise InputError(
            f"This study has format version {str(version)[:12]}, from a newer Covercore; "
            f"this one reads up to version {VERSION}. Please upgrade."
        )
    try:
        saved = _Saved.model_validate_json(data)
    except ValidationError as error:
        unknown = error.errors(include_input=False)[0]["type"] == "extra_forbidden"
        fault = "is from a newer Covercore, or damaged," if unknown else "is damaged"
        raise InputError(f"This study {fault} at {first_problem(error)}") from None
    return saved.study, saved.page


def to_token(study: Study) -> str | None:
    """None when the world is too large for a link. A draft that does not fit is left out."""
    if not world_fits_link(study.world):
        return None
    return _token(study) or _token(study.changed("draft", Draft()))


def draft_fits_link(study: Study) -> bool:
    return world_fits_link(study.world) and _token(study) is not None


@cached
def world_fits_link(source: Source) -> bool:
    return source.size <= _MAX_LINK_BYTES // 2 and _token(Study(world=source)) is not None


def from_token(token: str) -> Study:
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(base64.urlsafe_b64decode(token + "==="), _MAX_LINK_BYTES)
    except (ValueError, zlib.error):
        raise InputError("This link is damaged: some characters are wrong or missing.") from None
    if len(data) == _MAX_LINK_BYTES:
        raise InputError(f"This link expands past the limit of {_MAX_LINK_BYTES // 10**6} MB.")
    if not unpacker.eof:
        raise InputError("This link is damaged: its end is cut off.")
    return from_json(data)[0]


def open_study(source: str | os.PathLike[str]) -> Study:
    """The study in a saved file, or in a link, which is decoded and never fetched.

    This opens files, so never give it a name that came from a visitor.
    """
    if isinstance(source, str) and source.startswith(("http://", "https://")):
        query = parse_qs(source.partition("?")[2].partition("#")[0])
        if LINK_PARAMETER not in query:
            raise InputError("This address holds no study; copy the link from the Share menu.")
        return from_token(query[LINK_PARAMETER][0])
    try:
        with Path(source).open("rb") as file:
            return from_json(file.read(MAX_BYTES + 1))[0]
    except OSError as error:
        raise InputError(f"Cannot open {str(source)[:200]!r}: {error.strerror}.") from None


def save_study(study: Study, path: str | os.PathLike[str]) -> None:
    Path(path).write_text(to_json(study), encoding="utf-8")


def _saved(study: Study, page: str = "") -> _Saved:
    return _Saved(format="covercore-study", version=1, page=page, study=study)


def _token(study: Study) -> str | None:
    """Untouched parts are left out, for a coarse QR code. So defaults belong to the format."""
    untouched = {name for name, value in study if value == getattr(_USUAL, name)}
    text = _saved(study).model_dump_json(exclude={"page": True, "study": untouched})
    token = base64.urlsafe_b64encode(zlib.compress(text.encode())).rstrip(b"=").decode()
    return token if len(token) <= MAX_TOKEN else None


def _check_bulk(data: bytes) -> None:
    """Parsed, millions of tiny values would take a hundred times the file's size."""
    if len(data) > MAX_BYTES:
        raise InputError(f"A study file may be at most {MAX_BYTES // 10**6} MB.")
    others, inside = 0, None
    for parts, found in enumerate(_PART.finditer(data)):
        others += bool(found.lastgroup) or inside != "states"
        inside = found.lastgroup or inside
        if parts > _MAX_PARTS or others > _MAX_OTHER_PARTS:
            raise InputError(
                "This is not a Covercore study: it has too many values, or is nested too deeply."
            )


def _not_a_study(data: bytes, error: ValidationError) -> str:
    problem = first_problem(error)
    if not data.strip():
        return "This study file is empty."
    if "recursion limit" in problem:
        return "This is not a Covercore study: it is nested too deeply."
    if "EOF while parsing" in problem:
        return "This study is cut off: its end is missing."
    if problem.startswith("Invalid JSON") and b"covercore-study" in data[:200]:
        return f"This study is damaged. {problem}"
    return "This is not a Covercore study. To open a graph or a map, use the Build page."
