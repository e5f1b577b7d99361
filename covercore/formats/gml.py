"""GML. networkx's reader refuses repeated edges and labels, and is too slow near the limits."""

import html
import re

from covercore.base.errors import InputError
from covercore.base.progress import report
from covercore.formats.contents import Reading
from covercore.formats.network import Listing, unused_attributes
from covercore.formats.text import plain_name, quoted, weight_of

MAX_DEPTH = 100
# A comment, a key with its value or opening bracket, or any other single mark.
_ITEM = re.compile(r'#.*|([^\W\d][\w.-]*+)\s*+(\[|"[^"]*"|[^\s\[\]"]+)?|(\S)')
_WANTED = frozenset({"id", "label", "name", "source", "target", "weight", "directed"})


def looks_like_gml(text: str) -> bool:
    return re.search(r"(^|\s)graph\s*\[", text[:5_000], re.IGNORECASE) is not None


def read_gml(text: str) -> Reading:
    def fault(at: int, problem: str) -> InputError:
        line = text.count("\n", 0, at) + 1
        return InputError(f"Line {line:,} of the GML {problem}.")

    listing = Listing()
    labels: dict[str, str] = {}
    declared: set[str] = set()
    blocks: list[tuple[str, dict[str, str]]] = []
    fields: dict[str, str] = {}
    unused: dict[str, None] = {}  # of nodes and edges
    directed = False
    for item in _ITEM.finditer(text):
        key, value, mark = item.groups()
        if value == "[":
            if len(blocks) == MAX_DEPTH:
                raise fault(item.start(), f"is nested more than {MAX_DEPTH} deep")
            if len(blocks) == 2:
                unused[key] = None
            blocks.append((key.lower(), fields))
            fields = {}
        elif value:
            if key in _WANTED:
                fields[key] = value.strip('"')
            elif len(blocks) == 2:
                unused[key] = None
        elif mark == "]" and blocks:
            kind, outer = blocks.pop()
            try:
                if kind == "edge" and len(blocks) == 1:
                    listing.add(fields["source"], fields["target"], weight_of(fields.get("weight")))
                    if len(listing.weights) % 20_000 == 0:
                        report(item.end() / len(text))
                elif kind == "node" and len(blocks) == 1:
                    listing.number[fields["id"]]
                    declared.add(fields["id"])
                    if label := fields.get("label") or fields.get("name"):
                        labels[fields["id"]] = plain_name(html.unescape(label[:4000]))
                elif kind == "graph":
                    directed = fields.get("directed") == "1"
            except KeyError as missing:
                raise fault(item.start(), f"ends {kind} without its {missing.args[0]}") from None
            fields = outer
        elif key or mark:
            raise fault(item.start(), f"has a stray {quoted(key or mark)}; it may be cut off")
    if blocks:
        raise fault(len(text.rstrip()), "ends with a bracket still open; it may be cut off")
    if declared and (unknown := listing.number.keys() - declared):
        raise InputError(
            f"An edge of the GML ends at {quoted(min(unknown))}, which is no node's id."
        )
    return listing.reading("GML", labels, directed=directed, notes=unused_attributes(unused))
