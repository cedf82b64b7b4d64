"""A cited passage, with its tables found again. Each row is stored as a line, with " | " between the cells."""

import re
from typing import NamedTuple

_BETWEEN_CELLS = re.compile(r"(?<![^ ])\|(?![^ ])")  # beside an empty cell at either end, the space has been trimmed


class Part(NamedTuple):
    text: str
    rows: list[list[str]]  # none, unless it is a table


def passage_parts(passage: str) -> list[Part]:
    """Rows of unequal length stay text, since a table could put a figure under the wrong heading."""
    parts = []
    for text in passage.split("\n\n"):
        rows = [[cell.strip() for cell in _BETWEEN_CELLS.split(line)] for line in text.split("\n")]
        is_table = len(rows) > 1 and len(rows[0]) > 1 and all(len(row) == len(rows[0]) for row in rows)
        parts.append(Part(text, rows if is_table else []))
    return parts
