"""Runs a skill: its steps in order, a fallback only for an error code that the step lists, then its output template."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from agents.answers import Answer, Intent, Status
from agents.explaining.form import Explanation, Section, SkillRecord, StepRecord
from agents.outside.form import OutsideReply, is_outside
from agents.outside.showing import clipped, failed, notes_on, section_of
from agents.prompts.texts import skill_of
from agents.releases.skills import Skill, Step, ToolCall
from agents.replying.replies import options_of, refusal_reply
from agents.tools import ToolContext, call_tool
from agents.tools.arguments import Levels
from agents.tracing import span
from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.language import sentences
from metadata.problems import Code, Refusal, refuse

Name = Annotated[str, Field(max_length=600)]
_WHOLE_VALUE = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_MOST_OFFERS = 8


class Subject(Frozen):
    """What a skill is run on. Its templates read each of these by name."""

    source: Name
    metric: Name = ""
    caliber: Name = ""
    table: Name = ""
    column: Name = ""
    topic: Name = Field("", description="For a caliber: something that it may or may not count.")
    up: Levels = 1
    down: Levels = 1


@dataclass(frozen=True, slots=True)
class SkillRun:
    record: SkillRecord
    text: str
    sections: tuple[Section, ...]  # among its steps' results
    is_graded: bool  # whether it says how far it can be trusted
    outside: tuple[OutsideReply, ...] = ()  # among its steps' results


def run_skill(context: ToolContext, name: str, subject: Subject) -> SkillRun:
    skill, version = skill_of(context.release, name)
    values: dict[str, object] = dict(subject)
    records = []
    with span(name) as traced:
        traced.set(skill_version=version)
        for step in skill.steps:
            values[step.name], record = _take(step, context, values)
            records.append(record)
        outside = tuple(value for value in values.values() if isinstance(value, OutsideReply))
        text = _output(skill, values, outside)
    sections = tuple(_sections(values[step.name] for step in skill.steps))
    record_of_all = SkillRecord(name=name, version=version, steps=tuple(records))
    return SkillRun(record_of_all, text, sections, skill.intent == Intent.CALIBER, outside)


def explanation_of(runs: Iterable[SkillRun], before: Explanation | None = None) -> Explanation:
    runs, before = list(runs), before or Explanation(sections=())
    sections = tuple(section for run in runs for section in run.sections)
    confidence = "low" if any(section.doubts for section in sections) else "high"
    return Explanation(
        sections=(*before.sections, *sections),
        chart=before.chart,
        confidence=confidence if any(run.is_graded for run in runs) else None,
        skills=tuple(run.record for run in runs),
    )


def skill_reply(context: ToolContext, name: str, subject: Subject) -> Answer:
    run = run_skill(context, name, subject)
    offers = list(dict.fromkeys(offer for section in run.sections for offer in section.offers))
    lost = [refuse(reply.code, reply.problem) for reply in run.outside if reply.code]
    if len(lost) == len(run.record.steps):  # no step is left to answer
        return refusal_reply(lost[0]).but(source=subject.source, explanation=explanation_of([run]))
    notes = notes_on(run.outside)
    return Answer(
        status=Status.ANSWERED,
        text=sentences([run.text, *notes]),
        notes=notes,
        intent=Intent.CALIBER,
        rung=1,
        source=subject.source,
        explanation=explanation_of([run]),
        options=options_of(offers[:_MOST_OFFERS]),
    )


def _output(skill: Skill, values: Mapping[str, object], outside: tuple[OutsideReply, ...]) -> str:
    from agents.prompts.sandbox import fill  # Jinja is slow to import

    if not outside:
        return fill(skill.output, values)
    try:
        return clipped(fill(skill.output, values))
    except Refusal:  # a reply's shape is up to its server, and must not cost the other steps
        return _("The skill could not word what its steps found. Their results are below.")


def _take(step: Step, context: ToolContext, values: Mapping[str, object]) -> tuple[object, StepRecord]:
    if context.cancel:
        context.cancel.check()
    call: ToolCall = step
    code = None
    try:
        try:
            result = _call(step, context, values)
        except Refusal as refusal:
            if refusal.problem.code is Code.CANCELLED or refusal.problem.code not in step.fallbacks:
                raise
            code = refusal.problem.code
            result = _call(call := step.fallbacks[code], context, {**values, "error": str(refusal)})
    except Refusal as refusal:
        if refusal.problem.code is Code.CANCELLED or not is_outside(call.tool):
            raise
        result = failed(call.tool, refusal)  # an outside server costs its own step, and no more
    return result, StepRecord(name=step.name, tool=call.tool, after=code)


def _call(call: ToolCall, context: ToolContext, values: Mapping[str, object]) -> object:
    """An argument that is just `{{ name }}` passes that value itself, and any other is filled in as text."""
    from agents.prompts.sandbox import fill

    # What an outside server said never decides what runs.
    values = {name: value for name, value in values.items() if not isinstance(value, OutsideReply)}

    def argument(template: str) -> object:
        whole = _WHOLE_VALUE.fullmatch(template)
        return values[whole[1]] if whole and whole[1] in values else fill(template, values)

    return call_tool(call.tool, context, **{name: argument(template) for name, template in call.arguments.items()})


def _sections(results: Iterable[object]) -> Iterator[Section]:
    for result in results:
        if isinstance(result, Section) and result.statements:
            yield result
        elif isinstance(result, OutsideReply):
            yield section_of(result)
        elif isinstance(result, list):
            yield from _sections(result)
