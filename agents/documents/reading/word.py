"""Word, as it reads with every tracked change accepted.

python-docx opens the package. Its own `text` misses insertions, content controls, text boxes, notes and numbering,
so the elements are walked here.
"""

import re
import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO
from xml.etree.ElementTree import Element

from agents.documents.blocks import Block, Content, Heading, Paragraph, Table
from agents.documents.reading.limits import MAX_UNPACKED_MEGABYTES, check_length, encrypted, too_large
from agents.documents.reading.text import RAISED
from agents.documents.reading.word_numbers import Numbers, W, value
from metadata.language import gettext as _
from metadata.problems import Code, refuse

OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also what Office wraps an encrypted file in
TEXT = (W + "t", "{http://schemas.openxmlformats.org/officeDocument/2006/math}t")
CHARACTERS = {W + "tab": " ", W + "br": "\n", W + "cr": "\n", W + "noBreakHyphen": "-"}
SECOND_COPY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
UNREAD = {W + "del", W + "moveFrom", W + "pPr", W + "rPr", W + "rt", SECOND_COPY}
UNSEEN_RUN = {W + "vanish", W + "strike", W + "dstrike"}
NOTES = {W + "footnoteReference": "footnotes", W + "endnoteReference": "endnotes"}
MOST_COLUMNS = 63  # Word's own limit


def read_word(data: bytes) -> Content:
    if data.startswith(OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise encrypted()
        raise refuse(Code.PARSE_ERROR, _("This is an old Word file (.doc)."), _("Save it as .docx or PDF."))
    try:
        body, parts = _opened(data)
        return Content(tuple(WordReader(parts).blocks(body)))
    # python-docx has no error of its own for a broken package; lxml's is a SyntaxError.
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        LookupError,
        ValueError,
        SyntaxError,
        AttributeError,
    ):
        raise refuse(Code.PARSE_ERROR, _("The file is damaged, or is not a Word document.")) from None


def _opened(data: bytes) -> tuple[Element, dict[str, Element]]:
    """The document, and the parts that it refers to by their kind."""
    import docx  # slow to import
    from docx.oxml import parse_xml

    with zipfile.ZipFile(BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 2**20:
            raise too_large(_("Unpacked, the document is larger than {limit} MB.").format(limit=MAX_UNPACKED_MEGABYTES))
    document = docx.Document(BytesIO(data))
    links = {link.reltype.rpartition("/")[2]: link for link in document.part.rels.values()}
    kinds = links.keys() & {"styles", "numbering", *NOTES.values()}
    return document.element, {kind: parse_xml(links[kind].target_part.blob) for kind in kinds}


class WordReader:
    def __init__(self, parts: dict[str, Element]) -> None:
        self.styles = {style.get(W + "styleId"): style for style in parts.get("styles", ())}
        self.numbers = Numbers(parts.get("numbering"))
        self.notes = {(tag, note.get(W + "id")): note for tag, kind in NOTES.items() for note in parts.get(kind, ())}
        self.length = 0

    def blocks(self, container: Element) -> Iterator[Block]:
        for element in _within(container, "p", "tbl"):
            if element.tag == W + "tbl":
                yield from self._table(element)
            else:
                yield from self._paragraph(element)

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        text = self._counted(self._text(paragraph).strip())
        if not text and paragraph.find(f"{W}pPr/{W}rPr/{W}del") is not None:
            return  # an empty paragraph takes a number, but a deleted one does not
        sources = [paragraph, *self._styles_of(paragraph)]
        label = self.numbers.next(_setting(sources, "numPr", "numId"), int(_setting(sources, "numPr", "ilvl") or 0))
        if text:
            text, level = f"{label} {text}".strip(), _level(sources)
            yield Paragraph(text) if level is None else Heading(" ".join(text.split()), level)

    def _styles_of(self, paragraph: Element) -> list[Element]:
        """Its own style, and then those that it is based on."""
        styles: list[Element] = []
        name = value(paragraph, "pPr", "pStyle")
        while (style := self.styles.get(name)) is not None and style not in styles:
            styles.append(style)
            name = value(style, "basedOn")
        return styles

    def _text(self, element: Element) -> str:
        if element.tag in TEXT:
            return element.text or ""
        if element.tag in UNREAD or (element.tag == W + "r" and _is_unseen(element)):
            return ""
        if element.tag in NOTES and (note := self.notes.pop((element.tag, element.get(W + "id")), None)) is not None:
            return f" [{self._text(note).strip()}]"
        start = "\n" if element.tag == W + "p" else CHARACTERS.get(element.tag, "")
        text = start + "".join(map(self._text, element))
        # A footnote's own text is read through its raised mark, and is not raised itself.
        is_raised = element.find(W + "t") is not None and value(element, "rPr", "vertAlign") == "superscript"
        return text.translate(RAISED) if is_raised else text

    def _table(self, table: Element) -> Iterator[Block]:
        rows: list[list[str]] = []
        for row in _within(table, "tr"):
            if row.find(f"{W}trPr/{W}del") is None:
                rows.append(self._cells(row, rows[-1] if rows else []))
        filled = [tuple(row) for row in rows if any(row)]
        # A row that is one text across the table is a caption or a frame, and not the header.
        while filled and len(set(filled[0])) == 1 and (len(filled[0]) > 1 or len(filled) == 1):
            yield Paragraph(filled.pop(0)[0])
        if filled:
            yield Table(tuple(filled))

    def _cells(self, row: Element, above: list[str]) -> list[str]:
        """A merged cell is repeated in each place that it covers, so that every row can be read alone."""
        cells = [""] * min(int(value(row, "trPr", "gridBefore") or 0), MOST_COLUMNS)
        for cell in _within(row, "tc"):
            if cell.find(f"{W}tcPr/{W}vMerge") is not None and value(cell, "tcPr", "vMerge") != "restart":
                text = above[len(cells)] if len(cells) < len(above) else ""
            else:
                text = " ".join(" ".join(map(_flat, self.blocks(cell))).split())
                self.length -= len(text)  # it is counted below, once for each place
            span = min(int(value(cell, "tcPr", "gridSpan") or 1), MOST_COLUMNS)
            cells += [self._counted(text) for _place in range(span)]
        return cells

    def _counted(self, text: str) -> str:
        self.length += len(text)
        check_length(self.length)
        return text


def _within(container: Element, *names: str) -> Iterator[Element]:
    """The outermost elements of these names, through whatever wraps them."""
    for child in container:
        if child.tag in [W + name for name in names]:
            yield child
        elif child.tag not in UNREAD:
            yield from _within(child, *names)


def _is_unseen(run: Element) -> bool:
    marks = run.iterfind(f"{W}rPr/*")
    return any(mark.tag in UNSEEN_RUN and mark.get(W + "val") not in ("0", "false", "off") for mark in marks)


def _setting(sources: list[Element], *path: str) -> str:
    return next(filter(None, (value(source, "pPr", *path) for source in sources)), "")


def _level(sources: list[Element]) -> int | None:
    """Built-in styles have English names in the file, whatever the language of Word."""
    name = value(sources[1], "name").lower() if len(sources) > 1 else ""
    if name == "title":
        return 0
    if outline := _setting(sources, "outlineLvl"):
        return int(outline) + 1 if int(outline) < 9 else None
    return int(named[1]) if (named := re.fullmatch(r"heading (\d)", name)) else None


def _flat(block: Block) -> str:
    return "; ".join(", ".join(row) for row in block.rows) if isinstance(block, Table) else block.text
