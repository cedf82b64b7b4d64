"""Blocks to passages. A passage stays within one section and one page, and a table's header goes with its rows.

Heading("Returns", 1), Heading("Limits", 2), Paragraph("Seven days."), Paragraph("Food is excluded.")
-> Chunk("Returns › Limits", None, "Seven days.\\n\\nFood is excluded.")
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from agents.documents.blocks import Block, Heading, Paragraph, Table

# In bytes of UTF-8, which follow tokens more evenly than characters do: 1,500 letters, or 500 Chinese characters.
PASSAGE_SIZE = 1500
HEADING_LENGTH = 120
# Where to cut a text that is too long, best first: after lines, sentences, clauses and words, and then anywhere.
CUTS = [
    re.compile(r"(?<=\n)"),
    re.compile(r"(?<=[。！？])(?![。！？”’」）])|(?<=[。！？][”’」）])|(?<=[.!?] )(?![a-z0-9])|(?<=[.!?][\"”’)] )"),
    re.compile(r"(?<=[；，、])|(?<=[;,] )"),
    re.compile(r"(?<= )"),
    re.compile(r"(.{1,100})", re.DOTALL),
]


@dataclass(frozen=True, slots=True)
class Chunk:
    heading: str
    page: int | None
    text: str


def chunked(blocks: Sequence[Block]) -> list[Chunk]:
    return [
        Chunk(heading, page, text)
        for (heading, page), run in groupby(_placed(blocks), lambda placed: (placed[0], placed[1].page))
        for text in _packed((piece for _heading, block in run for piece in _pieces(block)), "\n\n", PASSAGE_SIZE)
    ]


def _placed(blocks: Sequence[Block]) -> Iterator[tuple[str, Paragraph | Table]]:
    """Each block with the headings above it."""
    above: list[Heading] = []
    path = ""
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if not isinstance(block, Heading):
            yield path, block
            continue
        above = [heading for heading in above if heading.level < block.level]
        # A heading that heads nothing, or is too long for a path, says something itself: it must not be lost.
        if following is None or (isinstance(following, Heading) and following.level <= block.level):
            yield _path(above), Paragraph(block.text, block.page)
        elif len(block.text) > HEADING_LENGTH:
            yield _path([*above, block]), Paragraph(block.text, block.page)
        above.append(block)
        path = _path(above)


def _path(headings: list[Heading]) -> str:
    return " › ".join(heading.text[:HEADING_LENGTH] for heading in headings)


def _pieces(block: Paragraph | Table) -> Iterable[str]:
    if isinstance(block, Paragraph):
        return _split(block.text, PASSAGE_SIZE)
    header, *rows = (" | ".join(row) for row in block.rows)
    room = PASSAGE_SIZE - _size(header) - 1
    if not rows or room < PASSAGE_SIZE / 3:  # so long a first row is no header
        return _split("\n".join([header, *rows]), PASSAGE_SIZE)
    return [f"{header}\n{part}" for part in _split("\n".join(rows), room)]


def _split(text: str, size: int, cut: int = 0) -> Iterator[str]:
    if _size(text) <= size:
        yield text
        return
    for part in _packed(CUTS[cut].split(text), "", size):
        yield from _split(part, size, cut + 1)


def _packed(pieces: Iterable[str], joint: str, size: int) -> Iterator[str]:
    """Neighbours joined, as many as fit. A piece that is too large stands alone."""
    run: list[str] = []
    used = 0
    for piece in pieces:
        needed = _size(piece)
        if used + needed > size:
            if text := joint.join(run).strip():
                yield text
            run, used = [], 0
        run.append(piece)
        used += needed + len(joint)
    if text := joint.join(run).strip():
        yield text


def _size(text: str) -> int:
    return len(text.encode())
