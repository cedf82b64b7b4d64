"""Outside tools for the knowledge agent. A model chooses the calls once, from the asker's words alone.

No passage or figure can leave in an argument, and no model reads a reply, so a reply can order nothing.
"""

import json
from collections.abc import Sequence

from django.utils import timezone
from pydantic import JsonValue

from agents.answers import Answer, Error, Intent, Route, Status
from agents.assembly.packing import fenced
from agents.desk import Desk
from agents.explaining.form import Explanation, Section, Statement
from agents.gateway import Role, messages_of
from agents.graph.running import model_seat
from agents.knowledge.joining import with_notes
from agents.models import OutsideTool
from agents.outside.form import OutsideReply
from agents.outside.showing import clipped, failed, notes_on, section_of
from agents.outside.tools import open_to_a_model
from agents.prompts import render
from agents.retrieval.terms import prose_terms
from agents.tools import ToolContext, call_tool
from agents.tracing import span
from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.problems import Code, Refusal

MOST_CALLS = 2
MOST_OFFERED = 10  # tools in the prompt
LONGEST_OFFER = 2000  # characters, of a description and of a schema


class Call(Frozen):
    tool: str
    arguments: dict[str, JsonValue] = {}


class Calls(Frozen):
    calls: tuple[Call, ...]


def can_consult(desk: Desk) -> bool:
    return desk.has_documents or bool(_usable(desk))


def with_outside(answer: Answer, question: str, desk: Desk) -> Answer:
    """The answer so far, with what outside servers reply. It is unchanged where no tool is chosen."""
    tools, made = ToolContext(desk.user, desk.release, cancel=desk.cancel), list[tuple[Call, OutsideReply]]()
    for call in _chosen(question, desk):
        if not any(reply.code is Code.TIMEOUT and call.tool.startswith(f"{reply.server}.") for _call, reply in made):
            made.append((call, _reply(call, tools)))
    if not made:
        return answer
    replies = [reply for _call, reply in made]
    if answer.status is not Status.ANSWERED:
        answer = _in_place_of(answer, replies)
    explanation = Explanation(sections=tuple(_section(call, reply) for call, reply in made))
    return with_notes(answer.but(explanation=explanation), *notes_on(replies))


def _usable(desk: Desk) -> list[OutsideTool]:
    return open_to_a_model(desk.user) if desk.gateway.has(Role.ANALYSIS) else []


def _chosen(question: str, desk: Desk) -> list[Call]:
    if not (tools := _usable(desk)):
        return []
    words = set(prose_terms(question))
    tools.sort(key=lambda tool: -len(words.intersection(prose_terms(f"{tool} {tool.description[:LONGEST_OFFER]}"))))
    offered = {str(tool): tool for tool in tools[:MOST_OFFERED]}
    listing = (f"## Tool {name}\n{fenced(_described(tool))}" for name, tool in offered.items())
    material = "\n\n".join([f"## Question\n{fenced(question)}", *listing])
    today = desk.views[0].today if desk.views else timezone.localdate()
    try:
        with span("choose_tools"), model_seat():
            messages = messages_of(render(desk.release, "outside", most=MOST_CALLS, today=today.isoformat()), material)
            chosen = desk.gateway.structured(Role.ANALYSIS, messages, Calls, key=f"{desk.turn}/outside").calls
    except Refusal as refusal:
        refusal.raise_if_cancelled()
        return []
    return [call for at, call in enumerate(chosen) if call.tool in offered and call not in chosen[:at]][:MOST_CALLS]


def _described(tool: OutsideTool) -> str:
    schema = json.dumps(json.loads(tool.input_schema or "{}"), ensure_ascii=False, separators=(",", ":"))
    return f"{tool.description[:LONGEST_OFFER]}\n{schema[:LONGEST_OFFER]}"


def _reply(call: Call, tools: ToolContext) -> OutsideReply:
    try:
        reply: OutsideReply = call_tool(call.tool, tools, **call.arguments)
    except Refusal as refusal:
        refusal.raise_if_cancelled()
        return failed(call.tool, refusal)
    return reply


def _in_place_of(unanswered: Answer, replies: Sequence[OutsideReply]) -> Answer:
    errors = [Error(code=reply.code, message=reply.problem) for reply in replies if reply.code]
    if len(errors) == len(replies):
        if unanswered.error or unanswered.status is not Status.DECLINED:
            return unanswered  # its own reason, or its question back, says more
        return unanswered.but(status=Status.FAILED if errors[0].code.is_fault else Status.DECLINED, error=errors[0])
    text = _("This is what an outside server replied. A model chose what to ask it.")
    return Answer(status=Status.ANSWERED, text=text, intent=Intent.KNOWLEDGE, route=Route.KNOWLEDGE)


def _section(call: Call, reply: OutsideReply) -> Section:
    """With the arguments, since a reply about the wrong thing would otherwise pass for the answer."""
    section, arguments = section_of(reply), clipped(json.dumps(call.arguments, ensure_ascii=False))
    asked = Statement(text=_("{tool} was called with:").format(tool=reply.tool), code=arguments)
    return section.but(statements=(asked, *section.statements))
