"""Plain text, whose paragraphs lie between blank lines."""

import re

from agents.documents.blocks import Content, Paragraph
from agents.documents.reading.limits import check_length
from metadata.uploads.files import decoded

# Set level with the line, an exponent or a note's mark would make 500¹ read as 5001.
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def text_of(data: bytes) -> str:
    text = decoded(data)
    check_length(len(text))
    return text.replace("\xa0", " ")  # pasted from a web page, it would hide the mark of a heading


def read_text(data: bytes) -> Content:
    paragraphs = (paragraph.strip() for paragraph in re.split(r"\n\s*\n", text_of(data)))
    return Content(tuple(Paragraph(paragraph) for paragraph in paragraphs if paragraph))
