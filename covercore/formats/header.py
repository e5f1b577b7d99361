"""Where a table begins, and whether its first row is a header."""

from collections.abc import Callable

from covercore.formats.answers import UnclearFile
from covercore.formats.labels import named_ends, names_ends
from covercore.formats.rows import TITLE_ROWS, Row, counts_up, filled_width, shown
from covercore.formats.text import is_number, is_word


def naming_row(head: list[Row]) -> int | None:
    """The row of the head that names an edge's ends, if all above it can be titles."""
    rows = [cells for _, cells in head]
    for top, cells in enumerate(rows[:TITLE_ROWS]):
        if names_ends(cells):
            above = {cell for row in rows[:top] if filled_width(row) > 1 for cell in row[:2]}
            below = {cell for row in rows[top:] for cell in row if is_word(cell)}
            alike = any(row != cells and names_ends(row) for row in rows[top + 1 : top + 2])
            return None if above & below or alike else top
    return None


def first_row(head: list[Row]) -> int:
    """The first row that is no title: it is shaped like later ones, or its names come up again."""
    rows = [cells for _, cells in head]
    widths = {filled_width(cells) for cells in rows[len(rows) // 2 :]}
    for top, cells in enumerate(rows[:TITLE_ROWS]):
        later = {cell for row in rows[top + 1 :] for cell in row[:200] if cell}
        width = filled_width(cells)
        shaped = width in widths or width == len(rows[-1])
        fits = shaped or later.intersection(cells[:2]) or not is_word(cells[0])
        if fits and sum(map(bool, cells)) > 1:
            return top
    return 0


def is_header(rows: list[Row], comes_again: Callable[[str], bool]) -> bool:
    """Whether the first of these rows is a header. `comes_again` looks through all the others.

    Unfamiliar words that never come again are a header. If that is wrong, they are an edge between
    two states that appear nowhere else, which would stay out of the world's component anyway.
    """
    (line, first), *later = rows
    if not later:
        return names_ends(first)
    below = [[row[at] for _, row in later if row[at : at + 1] > [""]] for at in range(200)]
    if not first[0] and all(map(is_number, below[0])):  # pandas and R number the rows
        return True
    if counts_up(first) and not any(map(comes_again, first)) and any(map(is_word, below[0])):
        return True
    over_numbers = any(
        is_word(cell) and cells and all(map(is_number, cells))
        for cell, cells in zip(first, below, strict=False)
    )
    named = named_ends(first)
    ends = [first[named[0].source], first[named[0].target]] if named else first[:2]
    fresh = not any(map(comes_again, ends))
    if fresh and all(is_word(cell) or not cell for cell in ends):
        unheard = all(is_word(cell) and not comes_again(cell) for cell in first)
        return bool(named) or over_numbers or (unheard and len(later) > 3)
    if naming_row(rows) == 0 or (over_numbers and (rows[2:] or fresh)):
        raise UnclearFile(
            f"Line {line} ({shown(first)}) may be a header or an edge.",
            [{"header": True}, {"header": False}],
        )
    return False
