"""An answer laid out for a person. The chat and the terminal show the same words and cells."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from agents.answers import Answer, AnswerColumn
from agents.display import NUMBER_TYPES, show_cell, show_number, show_period, show_unit
from agents.replies import level_name
from metadata.language import speaking
from metrics.definitions import Level
from metrics.figures import Figures

GROUP_ROLES = ("time", "dimension", "segment")


class Cell(NamedTuple):
    text: str
    is_number: bool
    exact: str = ""


class Table(NamedTuple):
    head: list[Cell]
    rows: list[list[Cell]]


def finding(answer: Answer) -> str:
    """The answer's text without the documents' part and the notes at its end, which are shown apart."""
    text = answer.text
    for note in reversed(answer.notes):
        text = text.rstrip().removesuffix(note)
    return text.rstrip().removesuffix(answer.from_documents).rstrip()


def table(answer: Answer) -> Table:
    grain = answer.request.grain if answer.request else None
    with speaking(answer.language):
        head = [Cell(_heading(c), c.type in NUMBER_TYPES and c.role not in GROUP_ROLES) for c in answer.columns]
        rows = [
            [
                Cell(show_cell(cell, column, grain), heading.is_number, "" if cell is None else str(cell))
                for cell, column, heading in zip(row, answer.columns, head, strict=True)
            ]
            for row in answer.rows
        ]
    return Table(head, rows)


def dates(answer: Answer) -> str:
    period = show_period(answer.period)
    if answer.previous_period:
        return _("Dates: {period}, against {earlier}").format(
            period=period, earlier=show_period(answer.previous_period)
        )
    return _("Dates: {period}").format(period=period)


def trust_label(trust: str) -> str:
    return {
        "governed": _("Computed from approved definitions"),
        "verified": _("From a query that its owner approved"),
        "exploratory": _("Written by a model and not approved. Check it before you rely on it."),
    }[trust]


def total(figures: Figures) -> str:
    """The one figure of a request that has no breakdown."""
    column = figures.columns[-1]
    return show_number(figures.rows[0][-1] if figures.rows else None, column.unit, kind=column.kind.value)


def level_label(level: str) -> str:
    return level_name(Level(level))


def _heading(column: AnswerColumn) -> str:
    has_unit = column.unit not in ("", "percent") and column.role not in ("growth", "share")
    return f"{column.label} ({show_unit(column.unit)})" if has_unit else column.label
