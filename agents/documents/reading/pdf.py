"""PDF, which has only lines on pages. Headings are told by their size, and paragraphs by lines that fill the width."""

import math
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agents.documents.blocks import Block, Content, Heading, Paragraph
from agents.documents.reading.limits import MAX_PAGES, check_length, encrypted, too_large
from agents.documents.reading.outline import is_numbered
from agents.documents.reading.text import RAISED
from metadata.language import gettext as _
from metadata.problems import Code, refuse

if TYPE_CHECKING:
    from pypdfium2 import PdfPage, PdfTextPage

HEADING_SCALE = 1.12  # of the body's size
RAISED_SCALE = 0.9  # of the size of the digits before
HEADING_LENGTH = 150
DEEPEST_LEVEL = 9
MARGIN = 0.08  # of a page's height
PAGE_NUMBER = re.compile(r"[-–—\s]*(?:page|第)?\s*\d{1,4}\s*页?(?:\s*(?:/|of|[，,/]?\s*共)\s*\d+\s*页?)?[-–—\s]*", re.I)
DIGITS = re.compile(r"[0-9]{2,}")
ITEM = re.compile(r"[•·▪●◦*–-]\s|[(（]?\w{1,2}[)）]|\d\d?[.、]\s")
# Fonts often give a radical for the character that looks the same, and one ligature for two letters.
LOOK_ALIKES = {
    code: unicodedata.normalize("NFKC", chr(code)) for code in [*range(0x2F00, 0x2FD6), *range(0xFB00, 0xFB07)]
}
LOOK_ALIKES |= dict(
    zip(
        map(ord, "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻨⻩⻬⻮⻰"),
        "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟麦黄齐齿龙",
        strict=True,
    )
)
UNPRINTED = re.compile(r"[\x00-\x08\ufffe\ue000-\uf8ff]")  # among them PDFium's mark for a hyphen at a line's end
ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe, even across documents


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    size: float
    left: float
    right: float
    bottom: float
    is_in_margin: bool


def read_pdf(data: bytes) -> Content:
    pages = list(_without_furniture(_pages(data)))
    sizes = Counter[float]()
    for line in (line for lines in pages for line in lines):
        sizes[line.size] += len(line.text)
    if not sizes:
        raise refuse(Code.PARSE_ERROR, _("The PDF has no text, so it is probably scanned."), _("Run OCR on it first."))
    body = sizes.most_common(1)[0][0]
    larger = sorted((size for size in sizes if size > body * HEADING_SCALE), reverse=True)
    levels = {size: min(level, DEEPEST_LEVEL) for level, size in enumerate(larger, 1)}
    blocks = tuple(block for page, lines in enumerate(pages, 1) for block in _blocks(lines, page, levels))
    return Content(blocks, pages_without_text=tuple(page for page, lines in enumerate(pages, 1) if not lines))


def _pages(data: bytes) -> list[list[Line]]:
    import pypdfium2 as pdfium  # slow to import

    pages, length = [], 0
    try:
        with ONE_AT_A_TIME, closing(pdfium.PdfDocument(data)) as document:
            if len(document) > MAX_PAGES:
                raise too_large(_("The PDF has more than {limit:,} pages.").format(limit=MAX_PAGES))
            for page in document:
                with closing(page), closing(page.get_textpage()) as characters:
                    length += characters.count_chars()
                    check_length(length)
                    pages.append(list(_lines(page, characters)))
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise encrypted() from None
        raise refuse(Code.PARSE_ERROR, _("The file is damaged, or is not a PDF.")) from None
    return pages


def _lines(page: "PdfPage", characters: "PdfTextPage") -> Iterator[Line]:
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex

    _left, low, _right, high = page.get_bbox()
    # One character for each unit of UTF-16, which is what PDFium counts in.
    whole = characters.get_text_range(errors="replace")
    units = re.sub(r"[^\x00-\uffff]", "??", whole)
    starts = (digits.start() for digits in DIGITS.finditer(units))
    whole = DIGITS.sub(lambda digits: _with_raised_end(digits[0], next(starts), characters), whole)
    for found, place in zip(*(re.finditer(r"\S(?:[^\r\n]*\S)?", each) for each in (whole, units)), strict=True):
        if text := UNPRINTED.sub("", found[0]).translate(LOOK_ALIKES).strip():
            ends = (place.start(), place.end() - 1)
            first, last = (max(FPDFText_GetCharIndexFromTextIndex(characters, end), 0) for end in ends)
            left, bottom = characters.get_charbox(first, loose=True)[:2]
            size = min(_size(characters, first), _size(characters, last))
            is_in_margin = min(bottom - low, high - bottom) < MARGIN * (high - low)
            yield Line(text, size, left, characters.get_charbox(last, loose=True)[2], bottom, is_in_margin)


def _with_raised_end(digits: str, start: int, characters: "PdfTextPage") -> str:
    """Smaller digits at the end of a number are a note's mark or an exponent: 500¹ is not 5001."""
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex

    def size(at: int) -> float:
        return _size(characters, max(FPDFText_GetCharIndexFromTextIndex(characters, start + at), 0))

    end, least = len(digits), size(0) * RAISED_SCALE
    while size(end - 1) < least:
        end -= 1
    return digits[:end] + digits[end:].translate(RAISED)


def _size(characters: "PdfTextPage", index: int) -> float:
    """As printed: many writers name one size of font, and scale it."""
    from pypdfium2 import raw

    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(characters, index, matrix)
    return round(float(raw.FPDFText_GetFontSize(characters, index)) * math.hypot(matrix.c, matrix.d), 1)


def _without_furniture(pages: list[list[Line]]) -> Iterator[list[Line]]:
    """Page numbers go, and a running head or foot stays only where it first appears."""
    seen: set[str] = set()
    for lines in pages:
        marginal = {line for line in lines if line.is_in_margin}
        furniture = {line for line in marginal if line.text in seen or PAGE_NUMBER.fullmatch(line.text)}
        seen.update(line.text for line in marginal)
        yield [line for line in lines if line not in furniture]


def _blocks(lines: list[Line], page: int, levels: dict[float, int]) -> Iterator[Block]:
    edge = max((line.right for line in lines), default=0)
    runs: list[list[Line]] = []
    for line in lines:
        if runs and _is_wrapped(runs[-1][-1], line, edge):
            runs[-1].append(line)
        else:
            runs.append([line])
    for run in runs:
        # Chinese breaks between any two characters, where other scripts break at a space.
        text = re.sub(r"(?<=[\u3000-\uffef])\n|\n(?=[\u3000-\uffef])", "", "\n".join(line.text for line in run))
        text, level = text.replace("\n", " "), levels.get(run[0].size)
        yield Heading(text, level, page) if level and len(text) <= HEADING_LENGTH else Paragraph(text, page)


def _is_wrapped(above: Line, line: Line, edge: float) -> bool:
    """Whether the line goes on from the one above, which had no room for its first word."""
    if above.size != line.size or not 0 < above.bottom - line.bottom < 2.2 * line.size:
        return False
    if is_numbered(line.text) or ITEM.match(line.text):
        return False
    if line.text[0].islower():  # also within a table's cell
        return True
    word = re.match(r"[!-~]*", line.text)
    needed = line.size * (2 + 0.6 * len(word[0] if word else ""))
    return edge - above.right < needed and above.right - above.left > 12 * line.size
