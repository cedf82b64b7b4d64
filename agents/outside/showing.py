"""How an outside server's words are shown: quoted, cut short, and under its name."""

from collections.abc import Iterable

from agents.explaining.form import Section, Statement, warning
from agents.outside.form import MOST_SHOWN, OutsideReply, ToolFailed
from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Refusal


def failed(name: str, refusal: Refusal) -> OutsideReply:
    server, _dot, tool = name.partition(".")
    said = refusal.said if isinstance(refusal, ToolFailed) else ""
    return OutsideReply(server=server, tool=tool, text=said, problem=str(refusal), code=refusal.problem.code)


def section_of(reply: OutsideReply) -> Section:
    replied = _("{tool} replied:") if reply.text else _("{tool} replied with no text.")
    quote = clipped(reply.text)
    said = (
        warning(reply.problem, quote) if reply.problem else Statement(text=replied.format(tool=reply.tool), code=quote)
    )
    return Section(
        title=_("Outside server: {server}").format(server=reply.server),
        statements=(said,),
        outside_tool=f"{reply.server}.{reply.tool}" if reply.text or reply.data is not None else "",
    )


def notes_on(replies: Iterable[OutsideReply]) -> tuple[str, ...]:
    replies = list(replies)
    notes = [reply.problem for reply in replies if reply.problem]
    if servers := dict.fromkeys(reply.server for reply in replies if not reply.problem):
        label = _("This quotes the outside server {servers}. AskData has not checked it, and it is no governed figure.")
        notes.append(label.format(servers=listed(servers)))
    return tuple(dict.fromkeys(notes))


def clipped(text: str) -> str:
    if len(text) <= MOST_SHOWN:
        return text
    return _("{text}… ({count:,} more characters are not shown)").format(
        text=text[:MOST_SHOWN], count=len(text) - MOST_SHOWN
    )
