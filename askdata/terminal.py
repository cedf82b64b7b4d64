"""An answer in the terminal. Everything is `Text`, so that neither markup nor an escape code in a cell acts."""

import json
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import IO

from django.utils import translation
from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from agents.answers import Answer
from agents.replying.replies import trust_label
from askdata import presentation
from metadata.language import speaking
from metadata.problems import Refusal

# With the marks that reorder or break a line, by which a cell could pass for its neighbour.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_UNLIMITED = 100_000  # columns


class Screen:
    """For a person. Answers go to `out`, and whatever else is said to `aside`."""

    def __init__(self, out: IO[str], aside: IO[str]) -> None:
        self._out, self._aside = Console(file=out), Console(file=aside)

    def answer(self, answer: Answer) -> None:
        with speaking(answer.language), translation.override("zh-hans" if answer.language == "zh" else "en"):
            for block in _blocks(answer, self._out):
                # The terminal wraps prose itself, which suits Chinese, and a copied line stays whole.
                self._out.print(block, soft_wrap=isinstance(block, Text), crop=False)
        self._out.line()

    def refusal(self, refusal: Refusal) -> None:
        self._aside.print(_text(str(refusal), "red"), soft_wrap=True)

    def remark(self, text: str) -> None:
        self._aside.print(_text(text), soft_wrap=True)

    def waiting(self, text: str) -> AbstractContextManager[object]:
        return self._aside.status(_text(text, "dim"))


class JsonLines(Screen):
    """For a program: one object for each question, and nothing else, on `out`."""

    def answer(self, answer: Answer) -> None:
        self._line(answer.model_dump_json())

    def refusal(self, refusal: Refusal) -> None:
        error = {"code": refusal.problem.code, "message": str(refusal)}
        self._line(json.dumps({"status": "failed", "text": str(refusal), "error": error}, ensure_ascii=False))

    def _line(self, text: str) -> None:
        self._out.file.write(_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + "\n")
        self._out.file.flush()


def _blocks(answer: Answer, console: Console) -> Iterator[RenderableType]:
    if finding := presentation.finding(answer):
        yield _text(finding, "bold")
    if answer.rows:
        yield _table(presentation.table(answer), console)
    for section in answer.explanation.sections if answer.explanation else ():
        yield _text(section.title, "underline")
        for statement in section.statements:
            yield _text(f"- {statement.text} {statement.code}".rstrip(), "yellow" if statement.is_warning else "")
    for note in answer.notes:
        yield _text(note, "yellow")
    yield from _provenance(answer)
    for number, option in enumerate(answer.options, 1):
        detail = _text(f"  {option.detail}" if option.detail else "", "dim")
        yield Text.assemble(_text(f"  {number}. {option.label}", "cyan"), detail)


def _provenance(answer: Answer) -> Iterator[Text]:
    if answer.trust:
        yield _text(trust_label(answer.trust), "bold yellow" if answer.trust == "exploratory" else "green")
        yield _text(" · ".join(filter(None, [presentation.dates(answer), presentation.freshness(answer)])), "dim")
    for card in answer.caliber_cards:
        yield _text(f"{card.label} ({presentation.level_label(card.level)}): {card.definition} {card.reason}", "dim")
    if answer.citations:
        yield _text(answer.from_documents)
    for citation in answer.citations:
        yield _text(f"[{citation.number}] {citation.place}", "dim")


def _table(table: presentation.Table, console: Console) -> RenderableType:
    """A number is never cut or folded: where the columns do not fit, each row is listed down the screen."""
    head = [_text(cell.text) for cell in table.head]
    rows = [[_text(cell.text) for cell in row] for row in table.rows]
    columns = (
        Column(text, justify="right" if cell.is_number else "left") for text, cell in zip(head, table.head, strict=True)
    )
    drawn = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        drawn.add_row(*row)
    drawn.width = console.measure(drawn, options=console.options.update_width(_UNLIMITED)).maximum
    if drawn.width <= console.width:
        return Padding(drawn, (1, 0), expand=False)
    listed = ("\n".join(f"{name}: {cell}" for name, cell in zip(head, row, strict=True)) for row in rows)
    return Text("\n{}\n".format("\n\n".join(listed)))


def _text(text: str, style: str = "") -> Text:
    return Text(_CONTROLS.sub("\ufffd", text), style)
