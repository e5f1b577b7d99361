"""A table of results, as CSV for spreadsheets, HTML for pages and Markdown for the docs."""

import csv
import html
import io
from dataclasses import dataclass

from covercore.base.estimate import Estimate, significant

Cell = str | int | float | Estimate | None

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]

    def to_csv(self) -> str:
        """Full precision. An estimate becomes its mean, interval and, if any, lower bound."""
        columns = [
            part
            for place, name in enumerate(self.columns)
            for part in _csv_columns(name, [row[place] for row in self.rows])
        ]
        text = io.StringIO()
        csv.writer(text).writerows(zip(*(map(_inert, column) for column in columns), strict=True))
        return f"\ufeff{text.getvalue()}"  # without the mark, Excel garbles λ₂

    def to_html(self) -> str:
        head, *body = (
            "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row)
            for tag, row in (("th", self.columns), *(("td", row) for row in self.texts()))
        )
        rows = "".join(f"<tr>{row}</tr>" for row in body)
        return f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>"

    def to_markdown(self) -> str:
        """For our own text only: nothing is escaped."""
        rows = (self.columns, ["---"] * len(self.columns), *self.texts())
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def texts(self) -> list[list[str]]:
        return [[_text(cell) for cell in row] for row in self.rows]


def _text(cell: Cell) -> str:
    if isinstance(cell, float):
        return significant(cell, 4)
    if isinstance(cell, int):
        return f"{cell:,}"
    return "–" if cell is None else str(cell)


def _csv_columns(name: str, cells: list[Cell]) -> list[list[Cell]]:
    if not any(isinstance(cell, Estimate) for cell in cells):
        return [[name, *cells]]
    columns: list[list[Cell]] = [[name, *(c.mean if isinstance(c, Estimate) else c for c in cells)]]
    for field, label in (("ci95", "±95%"), ("lower_bound", "lower bound")):
        values = [getattr(cell, field, None) for cell in cells]
        if any(value is not None for value in values):
            columns.append([f"{name} {label}", *values])
    return columns


def _inert(cell: Cell) -> Cell:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
