"""Looks up what the model needs to know, as parts of a package. Nothing goes in that the asker may not see."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice

from agents.approved import lessons_for
from agents.assembly import REQUIRED, Aspect, Need, Part, Section
from agents.exploring.bench import Bench
from agents.exploring.describing import profile_parts, table_part
from agents.exploring.state import Attempt, Briefing
from agents.retrieval import Hit, Kind, search_in
from agents.tools.schemas import CaliberDefinition, get_metric_definition, get_table_schema, search_table_by_business
from metadata.language import current_language

FEWEST_TABLES, MOST_TABLES = 5, 10
_MOST_NEAR = 3  # calibers and approved queries that the search found
_MOST_PROBLEMS = 6


def brief(bench: Bench) -> Briefing:
    view, release, question = bench.view, bench.desk.release, bench.task.question
    near = search_in([view], release, question, kinds=[Kind.CALIBER, Kind.APPROVED], limit=_MOST_NEAR)
    tables, called_for = _tables(bench)
    schemas = get_table_schema(bench.tools, view.name, tables)
    lessons = lessons_for(view, release, question, tables)
    asked = list(_task(bench))
    parts = [
        *asked,
        *profile_parts(bench, tables),
        *_calibers(bench, near),
        *(
            table_part(bench, schema, tables, REQUIRED if place < max(called_for, 1) else _importance(place))
            for place, schema in enumerate(schemas)
        ),
        *(_data(Section.LESSONS, f"lesson {n}", text, 55 - n, Aspect.FEEDBACK) for n, text in enumerate(lessons, 1)),
        *_history(bench, near),
    ]
    needs: list[Need] = [
        *((Aspect.FIELDS, f"{table}.{column}") for table, column in bench.expected.columns),
        *((Aspect.CALIBERS, choice.id) for choice in bench.expected.choices),
        *(need for part in parts for need in part.covers if need[0] in (Aspect.CONSTRAINTS, Aspect.FEEDBACK)),
        *((Aspect.FRESHNESS, table) for table in tables[: max(called_for, 1)]),
    ]
    return Briefing(parts=tuple(parts), needs=tuple(needs))


def feedback(attempts: Sequence[Attempt]) -> Iterator[Part]:
    """What was wrong with each earlier reply. The last must be there; the one before may give way."""
    for number, attempt in enumerate(attempts, 1):
        errors = [
            {"code": str(p.path[0]) if p.path else p.code, "message": p.message[:300], "fix": p.suggestion[:600]}
            for p in attempt.problems[:_MOST_PROBLEMS]
        ]
        text = json.dumps({"rejected_sql": (attempt.reply.sql or "")[:3000], "errors": errors}, ensure_ascii=False)
        importance = REQUIRED if number == len(attempts) else 75
        yield _data(Section.HISTORY, f"attempt {number}", text, importance, Aspect.FEEDBACK)


def _tables(bench: Bench) -> tuple[list[str], int]:
    """Best first, and how many of them the question calls for outright."""
    layout, earlier = bench.layout, bench.task.earlier
    called_for = [*bench.expected.tables, *(earlier.tables if earlier else ())]
    called_for += [step for table in called_for[:3] for other in called_for for step in layout.path(table, other)]
    text = f"{earlier.question[:500] if earlier else ''} {bench.task.question}".strip()[-2000:]
    found = [each.table for each in search_table_by_business(bench.tools, text, bench.view.name, MOST_TABLES)]
    neighbours = (link.to for table in (*called_for, *found) for link in layout.links[table])
    needed, ranked = _readable(bench, called_for), _readable(bench, [*called_for, *found, *neighbours])
    # Words can miss, so a small source is shown whole, and a large one with at least a few tables, the curated first.
    tables = sorted(layout.catalog.tables, key=lambda table: not layout.datasets.get(table.full_name))
    everything = (table.full_name for table in tables if bench.policy.can_read(table.full_name))
    others = [name for name in islice(everything, MOST_TABLES + 1) if name not in ranked]
    is_small = len(ranked) + len(others) <= MOST_TABLES
    ranked += others if is_small else others[: max(FEWEST_TABLES - len(ranked), 0)]
    return ranked[: max(MOST_TABLES, len(needed))], len(needed)


def _readable(bench: Bench, tables: Sequence[str]) -> list[str]:
    return [name for name in dict.fromkeys(tables) if bench.layout.catalog.table(name) and bench.policy.can_read(name)]


def _importance(place: int) -> int:
    return (80 if place < FEWEST_TABLES else 45) - place


def _task(bench: Bench) -> Iterator[Part]:
    expected, written = bench.expected, bench.layout.written
    language = {"zh": "Chinese", "en": "English"}[current_language()]
    facts = f"Dialect: {bench.layout.catalog.engine}. Today: {bench.view.today}. Language: {language}. The question:"
    yield Part(section=Section.TASK, id="task", text=facts)
    yield _data(Section.TASK, "question", bench.task.question, REQUIRED)
    lines: dict[str, str] = {}
    for total in expected.totals:
        filters = " AND ".join(f"({written(condition)})" for condition in total.filters) or "no filter"
        lines[f"{total.choice.id} {written(total.call)}"] = f"over {total.table}, where {filters}"
    for demand in expected.demands:
        for member in demand.members:
            name = f"{member.words} for {demand.total.choice.id}" if demand.total else member.words
            lines[name] = written(member.options[0]) if member.options else "these days, both ends included"
    lines |= {f"break down by {split.label}": written(split.options[0]) for split in expected.splits}
    lines |= {f"keep “{kept.words}”": ", ".join(kept.uses) for kept in expected.kept}
    if lines:
        text = "\n".join(["Constraints:", *(f"- {name}: {condition}" for name, condition in lines.items())])
        covers = tuple((Aspect.CONSTRAINTS, name) for name in lines)
        yield Part(section=Section.TASK, id="constraints", text=text, is_data=True, covers=covers)
    if unread := expected.recognition.unread:
        yield _data(Section.TASK, "unread", f"Unread words: {json.dumps(unread, ensure_ascii=False)}", REQUIRED)


def _calibers(bench: Bench, near: Sequence[Hit]) -> Iterator[Part]:
    named = {choice.id: choice.metric.name for choice in bench.expected.choices}
    found = {hit.name: hit.name.rpartition(":")[0] for hit in near if hit.kind is Kind.CALIBER}
    wanted = named | {key: metric for key, metric in found.items() if metric not in named.values()}
    for card in get_metric_definition(bench.tools, bench.view.name, list(wanted.values())) if wanted else ():
        if card.id in wanted:
            yield _data(
                Section.CALIBERS, card.id, _card(bench, card), REQUIRED if card.id in named else 60, Aspect.CALIBERS
            )


def _card(bench: Bench, card: CaliberDefinition) -> str:
    caliber, layout = card.caliber, bench.layout
    lines = [f"{card.id} ({card.level}) {card.label} [{card.unit or 'number'}]: {caliber.definition[:300]}"]
    if dataset := caliber.dataset:
        time = layout.model.place(dataset, caliber.time).tree if caliber.time else None
        for name, sql in (("compute", caliber.aggregate), ("filter", caliber.filter), ("time", time)):
            lines += [f"  {name}: {layout.written(layout.over_tables(sql, dataset))}"] if sql else []
    return "\n".join([*lines, *[f"  formula: {caliber.formula}"] * bool(caliber.formula)])


def _history(bench: Bench, near: Sequence[Hit]) -> Iterator[Part]:
    if (earlier := bench.task.earlier) and earlier.sql:
        text = f"The question follows up on: {earlier.question[:500]}\nwhich was answered by: {earlier.sql[:3000]}"
        yield _data(Section.HISTORY, "previous turn", text, 90)
    templates = (hit.template for hit in near if hit.template and hit.template.sql)
    for number, template in enumerate(templates, 1):
        if all(map(bench.policy.can_read, template.tables)):
            standing = "An earlier query, not reviewed," if template.is_draft else "An approved query"
            text = f"{standing} for “{template.phrasings[0]}”: {template.sql}"
            yield _data(Section.HISTORY, f"example {number}", text, (40 if template.is_draft else 70) - number)


def _data(section: Section, name: str, text: str, importance: float, aspect: Aspect | None = None) -> Part:
    covers = ((aspect, name),) if aspect else ()
    return Part(section=section, id=name, text=text, importance=importance, is_data=True, covers=covers)
