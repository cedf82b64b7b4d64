"""The skills in a conversation. They leave its constraints as they were."""

from functools import partial
from typing import NamedTuple

from agents.answers import Status
from agents.context import QueryContext, Question
from agents.desk import Desk
from agents.explaining.running import Subject, explanation_of, run_skill, skill_reply
from agents.explaining.wordings import slots_in
from agents.outside.showing import notes_on
from agents.prompts import skills_of
from agents.source_view import SourceView
from metadata.language import gettext as _
from metadata.language import sentences
from metadata.lineage.naming import find_table
from metadata.problems import Refusal
from metadata.snapshots import catalog_of
from metrics.reading.inquiries import Inquiry, Place, read_inquiry, wordings

EXPLAIN, TRACE, IMPACT = "explain_caliber", "trace_lineage", "change_impact"
_SKILLS = {"explain": EXPLAIN, "includes": EXPLAIN, "impact": IMPACT}
_MOST_CALIBERS = 3  # explained beside one answer


class Found(NamedTuple):
    inquiry: Inquiry
    view: SourceView


def find_inquiry(question: Question, desk: Desk, current: str | None) -> Found | None:
    """The conversation's own source is tried first."""
    for kind, parts in wordings(question.text):
        for view in sorted(desk.views, key=lambda view: view.name != current):
            context = view.reading_context(question if view.name == current else question.but(last=None))
            if inquiry := read_inquiry(question.text, kind, parts, context, partial(_place, view)):
                return Found(inquiry, view)
    return None


def inquire(context: QueryContext, found: Found, desk: Desk) -> QueryContext:
    inquiry, view = found
    desk.on_step(_("Following the definition and its data"))
    table, column = inquiry.place or ("", "")
    subject = Subject(
        source=view.name,
        metric=inquiry.measure.metric if inquiry.measure else "",
        caliber=(inquiry.measure and inquiry.measure.caliber) or "",
        table=table,
        column=column,
        topic=inquiry.topic,
        up=inquiry.kind != "downstream",
        down=inquiry.kind != "upstream",
    )
    return context.answered(skill_reply(desk.tools(view), _SKILLS.get(inquiry.kind, TRACE), subject), source=view.name)


def find_wording(question: Question, desk: Desk, current: str | None) -> tuple[str, Subject] | None:
    """The skill that lists this question among its `asks`, and what to run it on."""
    skills = skills_of(desk.release) if desk.release.content.skills else {}  # no shipped skill lists any
    for name, wording in ((name, wording) for name, skill in sorted(skills.items()) for wording in skill.asks):
        if (slots := slots_in(wording, question.text)) is None:
            continue
        for view in sorted(desk.views, key=lambda view: view.name != current):
            if "table" not in slots or find_table(catalog_of(view.source), slots["table"]):
                return name, Subject.model_validate(slots | {"source": view.name})
    return None


def answer_wording(context: QueryContext, name: str, subject: Subject, desk: Desk) -> QueryContext:
    desk.on_step(_("Running the skill {name}").format(name=name))
    return context.answered(skill_reply(desk.tools(desk.view(subject.source)), name, subject), source=subject.source)


def add_caliber(context: QueryContext, desk: Desk) -> QueryContext:
    """The report on the calibers that answered goes beneath the figures, which stand even if it fails."""
    answer, context = context.answer, context.but(wants_caliber=False)
    assert answer
    if answer.status is not Status.ANSWERED or not answer.source:
        return context
    asked = {measure.metric for measure in answer.request.measures} if answer.request else set()
    used = [each.split(":", 1) for each in answer.calibers if not asked or each.split(":")[0] in asked]
    subjects = [Subject(source=answer.source, metric=metric, caliber=name) for metric, name in used[:_MOST_CALIBERS]]
    changes, notes = {}, [] if used else [_("No published caliber lies behind this answer.")]
    try:
        runs = [run_skill(desk.tools(desk.view(answer.source)), EXPLAIN, subject) for subject in subjects]
        notes += notes_on(reply for run in runs for reply in run.outside)
        changes = {"explanation": explanation_of(runs, answer.explanation)} if runs else {}
    except Refusal as refusal:
        refusal.raise_if_cancelled()
        runs, notes = [], [str(refusal)]
    notes = [*answer.notes, *notes]
    # This text states governed figures, and a model may be shown it. Outside words stay in their own section.
    text = sentences([answer.summary, *(run.text for run in runs if not run.outside), *notes])
    return context.but(answer=answer.model_copy(update={**changes, "text": text, "notes": tuple(notes)}))


def _place(view: SourceView, name: str) -> Place | None:
    """A column's name is not looked up here: the skill says if there is none, or that it is restricted."""
    catalog, (table, _dot, column) = catalog_of(view.source), name.rpartition(".")
    if find_table(catalog, name):
        return name, ""
    return (table, column) if table and " " not in column and find_table(catalog, table) else None
