"""Reads a file by its extension, or says why it cannot be read."""

from dataclasses import replace
from pathlib import PurePosixPath

from agents.documents.blocks import Content, Heading
from agents.documents.reading.limits import MAX_BYTES, MAX_MEGABYTES, too_large
from agents.documents.reading.markdown import read_markdown
from agents.documents.reading.outline import outlined
from agents.documents.reading.pdf import read_pdf
from agents.documents.reading.text import read_text
from agents.documents.reading.word import read_word
from metadata.language import gettext as _
from metadata.problems import Code, refuse

READERS = {".md": read_markdown, ".markdown": read_markdown, ".txt": read_text, ".docx": read_word, ".pdf": read_pdf}
# Surely meant as documents, so they are reported as failures where a picture or a spreadsheet is only passed over.
TO_CONVERT = (".doc", ".wps", ".rtf", ".odt")


def is_document(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in (*READERS, *TO_CONVERT)


def read_file(name: str, data: bytes) -> Content:
    path = PurePosixPath(name)
    if not (reader := READERS.get(path.suffix.lower())):
        message = _("Only Markdown, text, Word (.docx) and PDF files can be read.")
        raise refuse(Code.INVALID, message, _("Save it as .docx or PDF."))
    if len(data) > MAX_BYTES:
        raise too_large(_("A file can be at most {limit} MB.").format(limit=MAX_MEGABYTES))
    content = reader(data) if data else Content(())
    if not content.blocks:
        raise refuse(Code.INVALID, _("The file has no text."))
    content = _titled(content)
    return replace(content, blocks=outlined(content.blocks), title=content.title or path.stem)


def _titled(content: Content) -> Content:
    """An opening heading that stands above all the others is the title."""
    first, *rest = content.blocks
    if content.title or not rest or not isinstance(first, Heading):
        return content
    if any(isinstance(block, Heading) and block.level <= first.level for block in rest):
        return content
    return replace(content, blocks=tuple(rest), title=first.text)
