"""An answer laid out to stand beside another, with what differs marked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from agents.answers import Answer
from agents.replying.display import show_value
from evaluation.comparing import Rows
from evaluation.runs.layouts import counterparts

MOST_ROWS = 10
_GROUPS = ("time", "dimension", "segment")


class Marked(NamedTuple):
    text: str
    differs: bool = False


@dataclass(frozen=True, slots=True)
class Side:
    """Cells are shown as stored, since rounding could hide the difference."""

    sql: list[Marked]
    rows: list[list[Marked]]
    rows_left_out: int
    head: Sequence[str] = ()
    text: str = ""
    trace_id: str = ""


def side_of(answer: Answer, other: Answer | None = None) -> Side:
    other = other if other and other.sql else answer
    return Side(
        sql=_pieces(answer.sql or "", other.sql or ""),
        rows=_first(list(_marked(answer, other))),
        rows_left_out=max(len(answer.rows) - MOST_ROWS, 0),
        head=[column.label for column in answer.columns],
        text=answer.text,
        trace_id=answer.trace_id,
    )


def reference_side(sql: str, rows: Rows, error: str) -> Side:
    shown = [[Marked(show_value(cell)) for cell in row] for row in rows[:MOST_ROWS]]
    return Side(_pieces(sql, sql), shown, max(len(rows) - MOST_ROWS, 0), text=error)


def _pieces(sql: str, other: str) -> list[Marked]:
    """Compared word by word, since one more condition can break the lines anew."""
    if sql == other:
        return [Marked(sql)] if sql else []
    words = re.findall(r"\S+\s*", sql)
    blocks = SequenceMatcher(None, sql.split(), other.split()).get_matching_blocks()
    same = {at for block in blocks for at in range(block.a, block.a + block.size)}
    runs = groupby(range(len(words)), lambda at: at not in same)
    return [Marked("".join(words[at] for at in run), differs) for differs, run in runs]


def _marked(answer: Answer, other: Answer) -> Iterator[list[Marked]]:
    """A cell differs unless the other answer has it too, in the same column and for the same group."""
    theirs = counterparts(answer.columns, other.columns)
    groups = [at for at in theirs if answer.columns[at].role in _GROUPS]
    known = {
        (tuple(row[theirs[group]] for group in groups), at, show_value(row[theirs[at]]))
        for row in other.rows
        for at in theirs
    }
    for row in answer.rows:
        key = tuple(row[group] for group in groups)
        yield [Marked(text, (key, at, text) not in known) for at, text in enumerate(map(show_value, row))]


def _first(marked: list[list[Marked]]) -> list[list[Marked]]:
    """Where there are too many to show, those that differ come first."""
    if len(marked) > MOST_ROWS:
        marked.sort(key=lambda row: not any(cell.differs for cell in row))
    return marked[:MOST_ROWS]
