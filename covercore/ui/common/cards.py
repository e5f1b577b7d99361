"""The HTML that Compare and Learn share: a card's title, and a table of results."""

from collections.abc import Sequence
from html import escape

from covercore.base.table import Table
from covercore.ui.common.budget_figures import look_of


def title_html(method: str, detail: str = "", title: str = "") -> str:
    """In the method's colour, and by default its name."""
    style = look_of(method)
    return (
        f'<p class="cc-card" style="--cc-colour:{style.colour}">'
        f"<b>{escape(title or style.label)}</b><span>{escape(detail)}</span></p>"
    )


def table_html(table: Table, groups: Sequence[object] = ()) -> str:
    """With a group for each row, a heavy rule sets the groups apart."""
    opening, head, *rows = table.to_html().split("<tr>")
    starts = {at for at in range(1, len(groups)) if groups[at] != groups[at - 1]}
    body = "".join(
        ('<tr class="cc-group">' if at in starts else "<tr>") + row for at, row in enumerate(rows)
    )
    return f'<div class="cc-table" tabindex="0">{opening}<tr>{head}{body}</div>'
