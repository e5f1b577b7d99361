"""GraphML, also as yEd writes it."""

import re

from covercore.base.errors import InputError
from covercore.formats.contents import Reading
from covercore.formats.network import unused_attributes
from covercore.formats.text import number, plain_name, quoted, weight_of
from covercore.formats.xml_document import XmlDocument

ESCAPE = re.compile(r"_x([0-9A-F]{4})_")  # stands for a character that XML cannot hold


def read_graphml(text: str) -> Reading:
    document = _GraphML()
    document.parse(text)
    return document.reading()


class _GraphML(XmlDocument):
    format = "GraphML"

    def __init__(self) -> None:
        super().__init__()
        self.meaning: dict[str, str] = {}  # of each key
        self.values: dict[str, dict[str, str]] = {
            name: {} for name in ("label", "name", "start", "goal")
        }
        self.defaults: dict[str, str] = {}  # by owner and meaning, such as "edge weight"
        self.default_weight = 1.0
        self.unused: dict[str, None] = {}
        self.text: list[str] = []
        self.graphs = 0

    def reading(self) -> Reading:
        start, goal = self._marked("start"), self._marked("goal")
        escaped = {
            node: ESCAPE.sub(lambda code: chr(int(code[1], 16)), node)
            for node in self.listing.number
            if "_x" in node
        }
        if self.values["name"] and self.values["label"]:
            self.unused["label"] = None
        notes = unused_attributes(self.unused)
        if self.graphs > 1:
            notes.append(f"Joined the file's {self.graphs:,} graphs into one.")
        if len(start) > 1:
            notes.append(f"The file marks {len(start):,} starts; took the first.")
        return self.listing.reading(
            "GraphML",
            self.values["name"] or self.values["label"] or escaped,
            directed=self.directed,
            notes=notes,
            start=start[0] if start else None,
            goal=goal,
        )

    def begin(self, tag: str, attributes: dict[str, str]) -> str:
        if not self.open and tag != "graphml":
            kind = "XGMML" if tag == "graph" else f"{quoted(tag)} XML"
            raise InputError(f"This is {kind}, not GraphML; export the graph as GraphML or GEXF.")
        if tag == "edge":
            self.listing.add(attributes["source"], attributes["target"], self.default_weight)
            self.directed |= attributes.get("directed") == "true"
        elif tag == "node":
            self.listing.number[attributes["id"]]
            return attributes["id"]
        elif tag in ("data", "NodeLabel", "default"):  # the second is yEd's
            self.text.clear()
            self.parser.CharacterDataHandler = self.text.append
            key = attributes.get("key", "label")
            return self.open[-1][1] if tag == "default" else self.meaning.get(key, key)
        elif tag == "key":
            key = attributes["id"]
            self.meaning[key] = attributes.get("attr.name", attributes.get("yfiles.type", key))
            return f"{attributes.get('for', 'all')} {self.meaning[key].lower()}"
        elif tag == "graph":
            self.graphs += len(self.open) == 1
            self.directed |= attributes.get("edgedefault") == "directed"
        elif tag == "hyperedge":
            raise self.fault("has a hyperedge; only edges between two states can be read")
        return ""

    def end(self, tag: str, detail: str) -> None:
        if tag not in ("data", "NodeLabel", "default"):
            return
        self.parser.CharacterDataHandler = None
        text, meaning = "".join(self.text), detail.lower()
        owner, node = next((e for e in reversed(self.open) if e[0] in ("node", "edge")), ("", ""))
        if tag == "default":
            self.defaults[meaning] = text
            if meaning in ("edge weight", "all weight"):
                self.default_weight = weight_of(text)
        elif owner == "edge" and meaning == "weight":
            self.listing.weights[-1] = weight_of(text)
        elif owner == "node" and meaning in self.values:
            self.values[meaning].setdefault(node, plain_name(text))
        else:
            self.unused[detail] = None

    def _marked(self, mark: str) -> list[int]:
        """The states whose mark is true, which networkx writes as True and igraph as 1."""
        values = self.values[mark]
        default = self.defaults.get(f"node {mark}", self.defaults.get(f"all {mark}", "false"))
        if any(number(value) not in (0, 1) for value in values.values() if value):
            self.unused[mark] = None  # a date, say
            return []
        states = self.listing.number.items()
        return [state for node, state in states if number(values.get(node, default)) == 1]
