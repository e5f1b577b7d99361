"""What a column's name says: that it is one of an edge's ends, or that it is something else."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from covercore.formats.text import is_word

# How the names of two ends differ. Anything can be numbered or have a start, so those are vague.
_SURE = (
    "source:target source:destination source:dest src:dst src:dest src:tgt src:trg from:to "
    "origin:destination origin:dest orig:dest tail:head parent:child sender:receiver ego:alter "
    "sender:recipient :next current:next prev: previous: prev:next :' :prime"
)
_VAGUE = "start:end 1:2 0:1 a:b i:j u:v :2 :new old:new"
_IS_SURE = dict.fromkeys(_SURE.split(), True) | dict.fromkeys(_VAGUE.split(), False)
_FILLERS = frozenset({"node", "vertex", "name", "id", "state", "s"})
_WORD = re.compile(r"(?i:from|to|next|source|target)(?=node|state|id\b)|[A-Z]?[a-z]+|[A-Z]+|\d+|'")
_AMOUNT_WORDS = (
    "weight weights value w n count freq frequency strength prob probability connected linked "
    "adjacent exists"
)
_OTHER_WORDS = (
    "cost length distance time t timestamp date year step episode action reward done x y z lat lon "
    "type kind class group community cluster degree rating score age"
)
_AMOUNTS = frozenset(_AMOUNT_WORDS.split())
_OTHER_THINGS = _AMOUNTS.union(_OTHER_WORDS.split())


class NamedEnds(NamedTuple):
    is_sure: bool
    source: int
    target: int


def named_ends(labels: Sequence[str]) -> list[NamedEnds]:
    """Columns whose names differ as an edge's ends do, like `from_id` and `to_id`. Surest first."""
    words = {at: _words(label) for at, label in enumerate(labels[:60]) if is_word(label)}
    found = {}
    for source, target in permutations(words, 2):
        first, second = words[source], words[target]
        stem = (first & second) - _FILLERS
        marks = [" ".join(sorted(side - stem - _FILLERS)) for side in (first, second)]
        is_sure = _IS_SURE.get(":".join(marks))
        shorter, longer = sorted((first, second), key=len)
        unlike = "" in marks and len(longer) > 1 and not shorter <= longer  # `id` and `next_state`
        if is_sure is not None and not unlike and not stem & _OTHER_THINGS:
            found[NamedEnds(is_sure, source, target)] = not is_sure, len(stem), len(first ^ second)
    return sorted(found, key=found.__getitem__)


def names_ends(labels: Sequence[str]) -> bool:
    """Whether these cells name ends so plainly that they must be a header."""
    return any(ends.is_sure for ends in named_ends(labels))


def series(labels: Sequence[str], column: int) -> list[int]:
    """The columns whose names are this one's but for a number: friend1, friend2, friend3."""
    stems = [re.sub(r"[\W_]*\d+", "", label[:60]) for label in labels]
    return [at for at, stem in enumerate(stems) if stem and stem in stems[column : column + 1]]


def is_other_thing(label: str) -> bool:
    """Whether a name says that its column holds no states, but times, actions or the like."""
    return bool(_words(label) & _OTHER_THINGS)


def is_weight(label: str) -> bool:
    return _words(label) - {"edge"} in ({"weight"}, {"weights"})


def is_amount(label: str) -> bool:
    """Whether a name suggests that a 0 in its column means no edge."""
    return bool(_words(label)) and _words(label) <= _AMOUNTS | {"edge", "is"}


def is_index(label: str) -> bool:
    return label.lower() in ("", "#", "index", "no", "no.", "unnamed: 0")


def are_kinds(labels: Sequence[str]) -> bool:
    """Whether the first two columns may hold two kinds of thing, as a table of ratings does."""
    return all("id" in _words(label) for label in labels[:2]) or not all(map(is_weight, labels[2:]))


@lru_cache(4096)
def _words(label: str) -> frozenset[str]:
    text = label[:60].strip(' "\n')
    words = _WORD.findall(text) + re.findall(r"[^\W\x00-\x7f]+", text)
    return frozenset(word.lower() for word in words)
