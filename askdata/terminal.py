"""An answer in the terminal. Everything is `Text`, so that neither markup nor an escape code in a cell acts."""

import re
from collections.abc import Iterator

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from agents.answers import Answer
from askdata import presentation

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def blocks(answer: Answer) -> Iterator[RenderableType]:
    if finding := presentation.finding(answer):
        yield _text(finding, "bold")
    if answer.rows:
        yield _table(presentation.table(answer))
    for section in answer.explanation.sections if answer.explanation else ():
        yield _text(section.title, "underline")
        for statement in section.statements:
            yield _text(f"- {statement.text} {statement.code}".rstrip(), "yellow" if statement.is_warning else "")
    for note in answer.notes:
        yield _text(note, "yellow")
    if answer.trust:
        yield _text(presentation.trust_label(answer.trust), "green")
        yield _text(presentation.dates(answer), "dim")
    for card in answer.caliber_cards:
        yield _text(f"{card.label} ({presentation.level_label(card.level)}): {card.definition} {card.reason}", "dim")
    if answer.citations:
        yield _text(answer.from_documents)
    for citation in answer.citations:
        yield _text(f"[{citation.number}] {citation.place}", "dim")
    for option in answer.options:
        yield _text(f"  → {option.say}  {option.detail}".rstrip(), "cyan")


def _table(table: presentation.Table) -> Table:
    columns = [
        Column(_text(cell.text), justify="right" if cell.is_number else "left", overflow="fold") for cell in table.head
    ]
    drawn = Table(*columns, box=box.SIMPLE_HEAD)
    for row in table.rows:
        drawn.add_row(*(_text(cell.text) for cell in row))
    return drawn


def _text(text: str, style: str = "") -> Text:
    return Text(_CONTROLS.sub("\ufffd", text), style)
