"""Finds the headings that only their numbering marks, as in regulations and plain text.

Paragraph("第二章 退款\\n第五条 七日内可以退款。")
-> Heading("第二章 退款"), Heading("第五条"), Paragraph("七日内可以退款。")
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from agents.documents.blocks import Block, Heading, Paragraph

_NUMBER = r"[〇零一二三四五六七八九十百千\d]+"
_APART = r"(?=[\s:：、【（(]|$)"  # "第五条规定的…" and "Article 5 says…" only refer to one
_NAMED = r" [\dIVX]+(?:\.\d+)*(?:[.:](?!\d)|(?= [^a-z])|$)"
_WORD = r"(?=[A-Z\u4e00-\u9fff])"
TITLE_SIZE = 80  # bytes of UTF-8
SENTENCE = re.compile(r"[。；！，]|[.;!,:：]$")


@dataclass(frozen=True, slots=True)
class Numbering:
    pattern: re.Pattern[str]
    level: int  # below every heading that the format marks itself
    also_lists: bool = False
    may_run_in: bool = True  # whether the section's text can follow on the same line


ARTICLES = Numbering(re.compile(rf"第{_NUMBER}[条條](?:之{_NUMBER})?{_APART}|Article{_NAMED}"), 23)
ENUMERATED = Numbering(re.compile(r"[一二三四五六七八九十]+、"), 24, also_lists=True)
IN_WORDS = (
    Numbering(re.compile(rf"第{_NUMBER}(?:[编編篇]|部分){_APART}|Part{_NAMED}"), 20),
    Numbering(re.compile(rf"第{_NUMBER}章{_APART}|Chapter{_NAMED}"), 21),
    Numbering(re.compile(rf"第{_NUMBER}[节節]{_APART}|Section{_NAMED}"), 22),
    ARTICLES,
    ENUMERATED,
)
IN_BRACKETS = Numbering(re.compile(r"[（(][一二三四五六七八九十]+[）)]"), 25, also_lists=True, may_run_in=False)
IN_DIGITS = (
    Numbering(re.compile(rf"\d\d?[.、．] ?{_WORD}"), 26, also_lists=True, may_run_in=False),
    Numbering(re.compile(rf"\d\d?\.\d\d?\.? {_WORD}"), 27, also_lists=True, may_run_in=False),
)


@dataclass(frozen=True, slots=True)
class Line:
    block: int
    text: str
    numbering: Numbering | None = None
    label: str = ""


def is_numbered(text: str) -> bool:
    return any(numbering.pattern.match(text) for numbering in (*IN_WORDS, IN_BRACKETS, *IN_DIGITS))


def outlined(blocks: Sequence[Block]) -> tuple[Block, ...]:
    # Where a document marks its headings itself, its other numbered lines are mostly lists.
    is_marked = any(isinstance(block, Heading) for block in blocks)
    numberings = IN_WORDS if is_marked else (*IN_WORDS, IN_BRACKETS, *IN_DIGITS)
    lines = [
        _line(index, text, numberings)
        for index, block in enumerate(blocks)
        for text in (block.text.split("\n") if isinstance(block, Paragraph) else [""])
    ]
    result: list[Block] = []
    for index, run in groupby(_without_lists(lines), lambda line: line.block):
        block = blocks[index]
        result += _divided(list(run), block.page) if isinstance(block, Paragraph) else [block]
    return tuple(result)


def _line(block: int, text: str, numberings: Sequence[Numbering]) -> Line:
    for numbering in numberings:
        if label := numbering.pattern.match(text.strip()):
            return Line(block, text, numbering, label[0])
    return Line(block, text)


def _without_lists(lines: list[Line]) -> Iterator[Line]:
    """Neighbours that are numbered alike are items of a list, and so is whatever is numbered within an article."""
    is_in_article = False
    is_enumerating = False  # 一、 was a heading, so 二、 and 三、 are too, however close
    for numbering, group in groupby(lines, lambda line: line.numbering):
        run = list(group)
        if numbering and not numbering.also_lists:
            is_in_article = numbering is ARTICLES
        goes_on = numbering is ENUMERATED and is_enumerating and run[0].label != "一、"
        is_list = numbering and numbering.also_lists and (is_in_article or (len(run) > 1 and not goes_on))
        if numbering is ENUMERATED:
            is_enumerating = not is_list
        for line in run:
            is_item = is_list or (numbering and not numbering.may_run_in and not _is_title(line))
            yield Line(line.block, line.text) if is_item else line


def _is_title(line: Line) -> bool:
    return len(line.text.strip().encode()) <= TITLE_SIZE and not SENTENCE.search(line.text.strip())


def _divided(lines: list[Line], page: int | None) -> Iterator[Block]:
    for numbering, run in groupby(lines, lambda line: line.numbering):
        if numbering is None:
            if text := "\n".join(line.text for line in run).strip():
                yield Paragraph(text, page)
            continue
        for line in run:
            body = "" if _is_title(line) else line.text.strip().removeprefix(line.label).lstrip(":：、").strip()
            yield Heading(line.label if body else " ".join(line.text.split()), numbering.level, page)
            if body:
                yield Paragraph(body, page)
