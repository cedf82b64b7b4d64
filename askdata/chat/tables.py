"""The rows of an answer's table as HTML. A template's loop would take several times as long over a thousand rows."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from django.utils.safestring import SafeString, mark_safe

from agents.answers import Answer, AnswerColumn, Cell
from agents.replying.display import NUMBER_TYPES, Scale, as_decimal, scale_for, show_cell, show_exact, show_scaled
from askdata.presentation import holds_numbers
from metadata.language import speaking
from metrics.periods.calendar import Grain


def table_rows(answer: Answer) -> SafeString:
    """A figure's `title` is its exact value. `data-order` is a cell's rank, where its text would sort wrongly."""
    grain = answer.request.grain if answer.request else None
    columns, scale = [], None
    with speaking(answer.language):
        for column, cells in zip(answer.columns, zip(*answer.rows, strict=True), strict=True):
            if column.role != "previous":  # which is read against the column before it
                is_amount = column.role == "value" and column.unit != "percent" and column.type in NUMBER_TYPES
                scale = scale_for(cells) if is_amount else None
            columns.append(list(_cells(column, cells, scale, grain)))
    rows = (f'<tr data-row="{place}">{"".join(row)}</tr>' for place, row in enumerate(zip(*columns, strict=True)))
    return mark_safe("".join(rows))


def _cells(column: AnswerColumn, cells: Sequence[Cell], scale: Scale | None, grain: Grain | None) -> Iterator[str]:
    is_figure = holds_numbers(column)
    unit = "percent" if column.is_fraction else ""
    for cell, order in zip(cells, _orders(column, cells), strict=True):
        text, marks = escape(show_cell(cell, column, grain)), ' class="number"' * is_figure
        if is_figure and unit and len(cells) > 1:
            text = _with_two_decimals(text)
        if is_figure and column.role != "detail" and (number := as_decimal(cell)) is not None:
            marks += f' title="{show_exact(number, unit)}"'
            if scale:
                text = f'<span aria-hidden="true">{show_scaled(number, scale)}</span><span class="unseen">{text}</span>'
        yield f"<td{marks}{order}>{text}</td>"


def _with_two_decimals(percentage: str) -> str:
    """So that a column's digits line up."""
    found = re.fullmatch(r"([-+\d,]+)\.?(\d?)%", percentage)
    return f"{found[1]}.{found[2]:0<2}%" if found else percentage


def _orders(column: AnswerColumn, cells: Sequence[Cell]) -> list[str]:
    """Ranked here, since a browser's numbers lose digits. A missing value has an empty rank, and always comes last."""
    missing = ' data-order=""'
    if column.role == "time":
        ranks = {day: rank for rank, day in enumerate(sorted(set(map(str, cells))))}
        return [missing if cell is None else f' data-order="{ranks[str(cell)]}"' for cell in cells]
    if column.type in NUMBER_TYPES and not column.value_labels:
        numbers = list(map(as_decimal, cells))
        places = {number: rank for rank, number in enumerate(sorted({each for each in numbers if each is not None}))}
        return [missing if number is None else f' data-order="{places[number]}"' for number in numbers]
    return [missing * (cell is None) for cell in cells]
