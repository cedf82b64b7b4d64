"""What every format is read into: a run of headings, paragraphs and tables."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    level: int  # a heading stands under the nearest one before it with a lower level
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Paragraph:
    """Also a list, with an item a line."""

    text: str
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Table:
    rows: tuple[tuple[str, ...], ...]  # the first is the header
    page: int | None = None


Block = Heading | Paragraph | Table


@dataclass(frozen=True, slots=True)
class Content:
    blocks: tuple[Block, ...]
    title: str = ""  # where the document opens with one
    pages_without_text: tuple[int, ...] = ()
