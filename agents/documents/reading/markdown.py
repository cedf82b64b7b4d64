"""Markdown, as the words that a reader of the rendered page would see."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from agents.documents.blocks import Block, Content, Heading, Paragraph, Table
from agents.documents.reading.outline import is_numbered
from agents.documents.reading.text import RAISED, text_of
from metadata.language import gettext as _
from metadata.problems import Code, refuse

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode as Node

SOFT_BREAK = "\0"  # the parser lets no NUL through
FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?P<fields>[A-Za-z_-]+:.*?)\n---[ \t]*\n", re.DOTALL)
TITLE_FIELD = re.compile(r"""^title:[ \t]*["']?(.*[^"'\s])""", re.MULTILINE)
UNSEEN_HTML = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style|del|s)\b[^<>]*>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
SUPERSCRIPT = re.compile(r"(?<=<sup>)[^<>&]*(?=</sup>)", re.IGNORECASE)
# By name, since brackets round any other word, as in <order number>, are part of the text.
HTML_TAGS = {
    " | ": re.compile(r"</t[dh]>\s*<t[dh]\b[^<>]*>", re.IGNORECASE),
    "\n": re.compile(r"</?(?:br|hr|p|div|center|details|summary|h\d|[ou]l|li|t(?:able|head|body|r))\b[^<>]*>", re.I),
    "": re.compile(r"</?(?:[abiu]|em|strong|span|font|code|pre|kbd|mark|su[bp]|img|t[dh])\b[^<>]*>", re.IGNORECASE),
}


def read_markdown(data: bytes) -> Content:
    from markdown_it import MarkdownIt  # slow to import
    from markdown_it.tree import SyntaxTreeNode

    text, title = text_of(data), None
    if front := FRONT_MATTER.match(text):
        text, title = text[front.end() :], TITLE_FIELD.search(front["fields"])
    try:
        tree = SyntaxTreeNode(MarkdownIt().enable(["table", "strikethrough"]).parse(text))
        return Content(tuple(block for node in tree.children for block in _blocks(node)), title[1] if title else "")
    except RecursionError:
        raise refuse(Code.TOO_LARGE, _("The Markdown is nested too deeply."), _("Save it as .txt.")) from None


def _blocks(node: "Node") -> Iterator[Block]:
    if node.type == "table":
        rows = (row for part in node.children for row in part.children)
        yield Table(tuple(tuple(" ".join(_words(cell).split()) for cell in row.children) for row in rows))
    elif text := _words(node).strip():
        yield Heading(text, int(node.tag[1])) if node.type == "heading" else Paragraph(text)


def _words(node: "Node") -> str:
    parts = [_words(child) for child in node.children]
    match node.type:
        case "fence" | "code_block" | "html_inline":
            return node.content
        case "text" | "code_inline":  # escaped until the tags round it, which are nodes of their own, are gone
            return html.escape(node.content)
        case "inline":
            return _without_tags(_unwrapped("".join(parts).split(SOFT_BREAK)))
        case "html_block":
            return _without_tags(node.content)
        case "softbreak":
            return SOFT_BREAK
        case "hardbreak":
            return "\n"
        case "s":  # struck out, so no longer what the document says
            return ""
        case "link" if str(node.attrs["href"]).startswith("http") and node.info != "auto":
            return f"{''.join(parts)} ({html.escape(str(node.attrs['href']))})"
        case "list_item":
            marker = f"{node.info}." if node.info else "-"
            return f"{marker} " + "\n".join(parts).strip().replace("\n", "\n  ")
        case "tr":
            return " | ".join(parts)
        case "em" | "strong" | "link" | "image":
            return "".join(parts)
        case _:
            return "\n".join(parts)


def _unwrapped(lines: list[str]) -> str:
    """A wrapped paragraph is one line, as on the page. Numbered lines stay apart, since they may be headings."""
    parts = lines[:1]
    for before, line in pairwise(lines):
        space = "" if before.endswith(tuple("，。；：、！？")) else " "
        parts += ["\n" if is_numbered(before) or is_numbered(line) else space, line]
    return "".join(parts)


def _without_tags(markup: str) -> str:
    text = SUPERSCRIPT.sub(lambda found: found[0].translate(RAISED), UNSEEN_HTML.sub("", markup))
    for replacement, tags in HTML_TAGS.items():
        text = tags.sub(replacement, text)
    return html.unescape(re.sub(r"\n\s+", "\n", text))
