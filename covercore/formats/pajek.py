"""Pajek. networkx's reader lacks the list sections, repeated sections and unlisted vertices."""

import re

from covercore.base.errors import InputError, check_size
from covercore.formats.contents import Reading
from covercore.formats.network import Listing, check_entries
from covercore.formats.text import lines_of, plain_name, quoted, weight_of

MAX_LINE = 5_000_000
_SECTIONS = ("*vertices", "*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix")
_LISTS = ("*partition", "*vector", "*permutation", "*hierarchy")  # a project's other parts
_LABEL = re.compile(r'\s*\S+\s+(?:"([^"]*)"|(\S+))')


def looks_like_pajek(text: str) -> bool:
    return re.search(r"^[ \t]*\*vertices[ \t]+\d", text[:100_000], re.I | re.M) is not None


def read_pajek(text: str) -> Reading:
    listing = Listing()
    labels: dict[int, str] = {}
    notes = []
    drawn = False  # whether there are coordinates, shapes or colours
    section, directed = "", False
    states = first_side = matrix_cells = 0

    def vertex(word: str) -> int:
        if not 1 <= abs(int(word)) <= states:  # in lists, a minus marks a negative tie
            raise InputError(f"Line {at:,} names vertex {quoted(word)}, outside 1 to {states:,}.")
        return abs(int(word))

    for at, line in enumerate(lines_of(text), 1):
        if len(line) > MAX_LINE:
            raise InputError(f"Line {at:,} is longer than the limit of {MAX_LINE:,} characters.")
        words = line.split()
        if not words or words[0][0] in "%#":
            continue
        try:
            if words[0][0] == "*":
                previous, section = section, words[0].lower().partition(":")[0]
                if not states and previous in _LISTS and section == "*vertices":
                    notes.append(f"Did not use the {previous[1:]} on line {at:,} and below.")
                    section = "*skipped"  # its vertices are its own
                if states and (section == "*vertices" or section not in _SECTIONS):
                    notes.append(f"Read the first network only, up to line {at:,}.")
                    break
                if section == "*vertices":
                    states = int(words[1])
                    first_side = int(words[2]) if words[2:] and words[2].isdigit() else 0
                    check_size(states=states)
                    listing.number.update((state + 1, state) for state in range(states))
            elif section == "*vertices":
                label = _LABEL.match(line)
                labels[vertex(words[0])] = plain_name(label[1] or label[2] or "") if label else ""
                drawn |= bool(label and line[label.end() :].strip())
            elif section in ("*edges", "*arcs"):
                if words[0].endswith(":"):  # the number of a relation
                    del words[0]
                weight = weight_of(words[2]) if words[2:] else 1.0
                listing.add(vertex(words[0]), vertex(words[1]), weight)
                directed |= section == "*arcs"
                drawn |= len(words) > 3
            elif section in ("*edgeslist", "*arcslist"):
                source = vertex(words[0])
                for word in words[1:]:
                    listing.add(source, vertex(word))
                check_entries(len(listing.weights))
                directed |= section == "*arcslist"
            elif section == "*matrix":
                # In a two-mode matrix, the rows are one side and the columns the other.
                rows, columns = first_side or states, states - first_side
                for position, word in enumerate(words, matrix_cells):
                    if word != "0" and (weight := float(word)):
                        row, column = divmod(position % (rows * columns), columns)
                        listing.add(row + 1, first_side + column + 1, weight)
                matrix_cells += len(words)
                check_entries(len(listing.weights))
                directed = True
        except InputError:
            raise
        except (ValueError, IndexError, ZeroDivisionError):
            raise InputError(
                f"Line {at:,} ({quoted(line.strip())}) does not fit {section}; it may be cut off."
            ) from None
    if matrix_cells and matrix_cells % max(1, rows * columns):
        raise InputError(
            f"The *matrix does not fill {rows:,} rows of {columns:,}; it may be cut off."
        )
    if drawn:
        notes.append("Did not use the coordinates and styles of vertices and lines.")
    return listing.reading("Pajek", labels, directed=directed, notes=notes)
