"""Passages as an answer: a model's wording where it holds up, and otherwise the passages themselves."""

import re
from collections.abc import Sequence

from agents.analysis import facts_of
from agents.answers import Answer, Citation, Intent, Route, Status
from agents.assembly.packing import fenced
from agents.desk import Desk
from agents.gateway import Role, messages_of
from agents.graph.running import model_seat
from agents.prompts import prompt_version, render
from agents.replying.faithfulness import invented
from agents.tracing import span
from metadata.language import current_language
from metadata.language import gettext as _
from metadata.problems import Refusal

LONGEST_WORDING = 1500
_MARK = re.compile(r"[\[【](\d{1,9}(?:\s*[,，、]\s*\d{1,9})*)[\]】]")
_NO_ANSWER = "NONE"


def answer_from(passages: Sequence[Citation], question: str, result: Answer | None, desk: Desk) -> Answer | None:
    """None where the model finds that they do not answer the question."""
    may_see = result is None or desk.view(result.source).source.model_sees_results
    if not (may_see and desk.gateway.has(Role.ANALYSIS)):
        return quoted(passages)
    facts = facts_of(result) if result else ""
    try:
        text = _ask(passages, question, facts, desk).strip()
    except Refusal as refusal:
        refusal.raise_if_cancelled()
        return quoted(passages)
    if text.strip(".。").upper() == _NO_ANSWER:
        return None
    numbers = {int(number) for mark in _MARK.findall(text) for number in re.findall(r"\d+", mark)}
    cited = [passage for passage in passages if passage.number in numbers]
    with span("check") as traced:
        strayed = invented(_MARK.sub(" ", text), "\n".join([facts, *map(_in_full, cited)]))
        holds = 0 < len(cited) == len(numbers) and not strayed and len(text) <= LONGEST_WORDING
        traced.set(faithful=holds, prompt_version=prompt_version(desk.release, "knowledge"))
        traced.keep(unsupported=strayed)
    return _citing(text, cited, is_worded=True) if holds else quoted(passages)


def quoted(passages: Sequence[Citation]) -> Answer:
    quotes = (f"[{passage.number}] {passage.text}" for passage in passages)
    closest = _("I found nothing in the documents that clearly answers this. The closest passages are:")
    opening = closest if all(passage.is_weak for passage in passages) else _("The documents say:")
    return _citing("\n\n".join([opening, *quotes]), passages)


def _ask(passages: Sequence[Citation], question: str, facts: str, desk: Desk) -> str:
    parts = {"Question": question, "Result": facts} | {f"Passage [{p.number}]": _in_full(p) for p in passages}
    material = "\n\n".join(f"## {title}\n{fenced(text)}" for title, text in parts.items() if text)
    instructions = render(desk.release, "knowledge", language="Chinese" if current_language() == "zh" else "English")
    with model_seat():
        return desk.gateway.text(Role.ANALYSIS, messages_of(instructions, material), key=f"{desk.turn}/knowledge")


def _in_full(passage: Citation) -> str:
    return f"{passage.document}\n{passage.heading}\n{passage.text}"


def _citing(text: str, citations: Sequence[Citation], *, is_worded: bool = False) -> Answer:
    return Answer(
        status=Status.ANSWERED,
        intent=Intent.KNOWLEDGE,
        route=Route.KNOWLEDGE,
        text=text,
        from_documents=text,
        citations=tuple(citations),
        is_worded=is_worded,
    )
