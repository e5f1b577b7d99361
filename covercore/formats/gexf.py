"""GEXF, Gephi's format. A graph that changes over time is read with all the edges it ever has."""

import re

from covercore.formats.contents import Reading
from covercore.formats.network import unused_attributes
from covercore.formats.text import number, plain_name, weight_of
from covercore.formats.xml_document import XmlDocument

_USED = frozenset({"id", "label", "source", "target", "weight", "type"})


def looks_like_gexf(text: str) -> bool:
    prologue = r"(\s*(<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>))*+"
    return re.match(rf"{prologue}\s*<(\w+:)?gexf\b", text[:100_000], re.DOTALL) is not None


def read_gexf(text: str) -> Reading:
    document = _Gexf()
    document.parse(text)
    start, goal = document.marks["start"], document.marks["goal"]
    return document.listing.reading(
        "GEXF",
        document.labels,
        directed=document.directed,
        notes=unused_attributes(name for name in document.seen if name not in _USED),
        start=start[0] if start else None,
        goal=goal,
    )


class _Gexf(XmlDocument):
    format = "GEXF"

    def __init__(self) -> None:
        super().__init__()
        self.labels: dict[str, str] = {}
        self.titles: dict[tuple[str, str], str] = {}  # of each attribute, by owner and id
        self.marks: dict[str, list[int]] = {"start": [], "goal": []}
        self.seen: dict[str, str] = {}  # the names of all attributes
        self.edge_type = "undirected"

    def begin(self, tag: str, attributes: dict[str, str]) -> str:
        if tag == "edge":
            weight = weight_of(attributes.get("weight"))
            self.listing.add(attributes["source"], attributes["target"], weight)
            self.directed |= attributes.get("type", self.edge_type) == "directed"
            self.seen.update(attributes)
        elif tag == "node":
            self.listing.number[attributes["id"]]
            self.labels[attributes["id"]] = plain_name(attributes.get("label", ""))
            self.seen.update(attributes)
            return attributes["id"]
        elif tag == "attvalue" and len(self.open) > 1:
            self._value(attributes.get("for") or attributes["id"], attributes["value"])
        elif tag == "attributes":
            return attributes.get("class", "node")
        elif tag == "attribute" and self.open:
            self.titles[self.open[-1][1], attributes["id"]] = attributes.get("title", "")
        elif tag == "graph":
            self.edge_type = attributes.get("defaultedgetype", "undirected")
        elif tag in ("position", "color", "size", "thickness", "shape", "spells", "parents"):
            self.seen[tag] = ""
        return ""

    def _value(self, key: str, value: str) -> None:
        owner, node = self.open[-2]
        title = self.titles.get((owner, key)) or key
        if owner == "node" and title.lower() in self.marks and number(value) in (0, 1):
            if number(value):
                self.marks[title.lower()].append(self.listing.number[node])
        elif owner == "edge" and title.lower() == "weight":
            self.seen["weight over time"] = ""
        else:
            self.seen[title] = ""
