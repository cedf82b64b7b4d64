"""An answer laid out for a person. The chat and the terminal show the same words and cells."""

import re
from typing import NamedTuple

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from agents.answers import Answer, AnswerColumn, Status
from agents.replying.display import NUMBER_TYPES, show_cell, show_number, show_period, show_unit
from agents.replying.replies import level_name
from metadata.guard.restrict import limited_note
from metadata.language import capitalised, speaking
from metrics.definitions import Level
from metrics.figures import Figures

GROUP_ROLES = ("time", "dimension", "segment")
_MOST_HEADLINE_FIGURES = 4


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


def lead(answer: Answer) -> tuple[str, str]:
    """The finding's first sentence, where it tells of figures, and the rest."""
    text = finding(answer)
    if not answer.trust or answer.status != Status.ANSWERED:
        return "", text
    # A full stop inside a name, as in "Acme Inc. had", is followed by a small letter.
    end = re.search(r"。|\.(?= [^a-z(])|\n", text)
    return (text[: end.end()].rstrip(), text[end.end() :].strip()) if end else (text, "")


def is_headline(answer: Answer) -> bool:
    """Whether the result is a few figures alone, which are then set large above the words."""
    is_small = len(answer.rows) == 1 and len(answer.columns) <= _MOST_HEADLINE_FIGURES
    return (
        is_small
        and all(map(holds_numbers, answer.columns))
        and answer.rows[0][0] is not None
        and answer.trust != "exploratory"
    )


def is_blank(answer: Answer) -> bool:
    """Whether there is no cell to show. A total over no facts is one row of nothing."""
    is_total = all(column.role in ("value", "previous", "growth", "share") for column in answer.columns)
    return not answer.rows or (is_total and len(answer.rows) == 1 and set(answer.rows[0]) == {None})


def is_access_note(answer: Answer, note: str) -> bool:
    """Whether the note is the one that every answer to a limited asker has, and so no cause for alarm."""
    with speaking(answer.language):
        return note == limited_note()


def table(answer: Answer) -> Table:
    grain = answer.request.grain if answer.request else None
    with speaking(answer.language):
        head = [Cell(_heading(column), holds_numbers(column)) for column in answer.columns]
        rows = [
            [
                Cell(show_cell(cell, column, grain), heading.is_number, "" if cell is None else str(cell))
                for cell, column, heading in zip(row, answer.columns, head, strict=True)
            ]
            for row in answer.rows
        ]
    return Table(head, rows)


def headings(answer: Answer) -> list[Cell]:
    """As the chat sets them."""
    with speaking(answer.language):
        return [Cell(capitalised(_heading(column)), holds_numbers(column)) for column in answer.columns]


def holds_numbers(column: AnswerColumn) -> bool:
    return column.type in NUMBER_TYPES and column.role not in GROUP_ROLES


def dates(answer: Answer) -> str:
    period = show_period(answer.period)
    if answer.previous_period:
        return _("Dates: {period}, against {earlier}").format(
            period=period, earlier=show_period(answer.previous_period)
        )
    return _("Dates: {period}").format(period=period)


def freshness(answer: Answer) -> str:
    if not answer.data_through:
        return ""
    if answer.period and answer.data_through == answer.period.end:
        return _("Data reaches the end of the period")
    return _("Data through {day}").format(day=date_format(answer.data_through))


def steps(answer: Answer) -> list[str]:
    """How an answer with SQL came about. Its rung settles who did each step."""
    reading, writing = {
        2: (_("The question was matched with a query that its owner approved."), _("That query was used.")),
        3: (_("A model read the question, and its reading was checked."), _compiled()),
        4: (_("A model read the question and the descriptions of the tables."), _("The model wrote the SQL.")),
    }.get(answer.rung, (_("The request was understood by fixed rules, with no model."), _compiled()))
    return [
        reading,
        writing,
        _("The SQL was checked to be read-only and within your access."),
        _("It ran on {source}. Rows in the result: {count}.").format(
            source=answer.source, count=show_number(len(answer.rows)) + "+" * answer.truncated
        ),
    ]


def total(figures: Figures) -> str:
    """The one figure of a request that has no breakdown."""
    column = figures.columns[-1]
    return show_number(figures.rows[0][-1] if figures.rows else None, column.unit, kind=column.kind.value)


def level_label(level: str) -> str:
    return level_name(Level(level))


def _compiled() -> str:
    return _("The SQL was generated from the approved definitions.")


def _heading(column: AnswerColumn) -> str:
    has_unit = column.unit not in ("", "percent") and column.role not in ("growth", "share")
    return f"{column.label} ({show_unit(column.unit)})" if has_unit else column.label
