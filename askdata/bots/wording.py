"""An answer as a short plain text, in the language of its question."""

import re
from collections.abc import Iterable, Iterator
from typing import get_args

from django.utils import translation

from agents.answers import Answer
from agents.replying.replies import trust_label
from askdata import presentation
from metadata.language import Language, speaking
from metadata.language import gettext as _

MOST_ROWS = 10
LONGEST_LABEL = 60
LONGEST_REPLY = 4000
LONGEST_FOOT = 2400

# What opens a tag, a mention or a link in the common chat systems. Its full-width twin reads the same and does nothing.
_ACTIVE = re.compile(r"<(?![\s=\d])|@|(?<=\])\(|`")
_UNSEEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def reply_text(answer: Answer) -> str:
    """What says where a figure came from gets its room first."""
    with speaking(answer.language), translation.override("zh-hans" if answer.language == "zh" else "en"):
        cut = _("This reply is shortened. The whole answer is in your AskData chat history.")
        foot = _fitted(_foot(answer), LONGEST_FOOT, cut)
        body = _fitted(_body(answer), LONGEST_REPLY - len(foot) - 2, cut)
    return disarmed(f"{body}\n\n{foot}".strip())


def only_text() -> str:
    """For a picture or a bare mention, which has no language."""
    lines = []
    for language in get_args(Language):
        with speaking(language):
            lines.append(_("Please write your question as text."))
    return "\n".join(lines)


def notice_text(language: Language, *, is_waiting: bool) -> str:
    """The same for every question, so it needs no review."""
    with speaking(language):
        if is_waiting:
            return _("Others can read this chat, so my answer waits for review. To get it now, message me directly.")
        return _("I cannot post the answer here. Ask again in a direct message or in AskData.")


def disarmed(text: str) -> str:
    return _ACTIVE.sub(lambda found: chr(ord(found[0]) + 0xFEE0), _UNSEEN.sub(" ", text))


def _body(answer: Answer) -> Iterator[str]:
    yield from presentation.finding(answer).splitlines()
    yield from _table(answer)
    if answer.from_documents:
        yield from ("", *answer.from_documents.splitlines())
    for section in answer.explanation.sections if answer.explanation else ():
        yield from ("", section.title)
        yield from (f"- {statement.text} {statement.code}".rstrip() for statement in section.statements)


def _table(answer: Answer) -> Iterator[str]:
    if not answer.rows:
        return
    table = presentation.table(answer.model_copy(update={"rows": answer.rows[:MOST_ROWS]}))
    if len(answer.rows) == len(answer.columns) == 1 and table.rows[0][0].text in answer.text:
        return
    yield ""
    yield from (" | ".join(map(_cell, row)) for row in (table.head, *table.rows))
    if len(answer.rows) > MOST_ROWS:
        yield _("Only the first {count} rows are shown. The rest are in your AskData chat history.").format(
            count=MOST_ROWS
        )


def _cell(cell: presentation.Cell) -> str:
    """On one line, so that stored text cannot pass for another row or for a trust label."""
    text = " ".join(cell.text.replace("|", "｜").split())
    return text if cell.is_number or len(text) <= LONGEST_LABEL else f"{text[:LONGEST_LABEL]}…"


def _foot(answer: Answer) -> Iterator[str]:
    if answer.trust:
        yield from (trust_label(answer.trust), presentation.dates(answer))
    yield from answer.notes
    for card in answer.caliber_cards:
        yield _("Caliber: {name} ({level}). {definition}").format(
            name=card.label, level=presentation.level_label(card.level), definition=card.definition
        )
    if answer.citations:
        yield _("Passages cited:")
    yield from (f"[{citation.number}] {citation.place}" for citation in answer.citations)
    for number, option in enumerate(answer.options, 1):
        yield f"{number}. {option.label}" + (f" — {option.detail}" if option.detail else "")
    if answer.options:
        yield _("Reply with a number to choose.")


def _fitted(lines: Iterable[str], room: int, cut: str) -> str:
    """Whole lines only, since a figure that is cut is another figure."""
    kept, room = [], room - len(cut)
    for line in lines:
        if (room := room - len(line) - 1) < 0:
            kept.append(cut)
            break
        kept.append(line)
    return "\n".join(kept)
