"""A study as versioned JSON.

Format 1 gave each step as a method's name or two states' names. `StepRecord` still reads those,
and every other field of format 2 is either unchanged or new.
"""

import re
from typing import Literal

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json as dumped

from covercore.base.errors import MAX_BYTES, MAX_STATES, InputError
from covercore.study.model import Study, first_problem

VERSION = 2
FILE_NAME = "covercore-study.json"
_FORMAT = {"format": "covercore-study", "version": VERSION}
_MAX_OTHER_PARTS = 300_000  # enough for 128 whole sets of options
_MAX_PARTS = 4 * MAX_STATES + _MAX_OTHER_PARTS  # with a name and a goal mark for each state
_PART = re.compile(
    rb'(?P<states>"(?:names|goal)"\s*+:\s*+\[)|(?P<field>[:\[{])|,|"(?:[^"\\]++|\\.)*+"?', re.DOTALL
)


class _Header(BaseModel):
    format: Literal["covercore-study"]
    version: int


class _Saved(_Header):
    version: Literal[1, 2]
    page: str = ""
    study: Study


def to_json(study: Study, page: str = "") -> str:
    """Every setting is written out, so that the file says all that was on screen."""
    fields = study.model_dump(mode="json")
    fields["steps"] = [step.model_dump(mode="json", exclude_defaults=True) for step in study.steps]
    return dumped({**_FORMAT, "page": page, "study": fields}, indent=1).decode()


def to_short_json(study: Study) -> str:
    """Without the fields that are at their defaults. So defaults belong to the format."""
    fields = study.model_dump(mode="json", exclude_defaults=True)
    if "world" in fields:
        fields["world"]["kind"] = study.world.kind
    return dumped({**_FORMAT, "study": fields}).decode()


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
