"""An exploration's outcome in words. Code writes every figure; the model's own words never carry one."""

from collections.abc import Sequence
from decimal import Decimal

from sqlglot import exp

from agents.answers import Answer, AnswerColumn, Constraint, Days, Reading, Status
from agents.exploring.bench import Bench
from agents.exploring.checks import Draft
from agents.exploring.state import Earlier, Exploration, Reply, WordReading
from agents.replying.display import as_decimal, show_cell, show_period
from agents.replying.replies import caliber_card, reading_notes, refusal_reply
from metadata.cells import to_json
from metadata.connectors import ResultColumn
from metadata.executor import Result
from metadata.language import gettext as _
from metadata.language import listed, sentences
from metadata.problems import Code, Problem, refuse
from metrics.periods.calendar import DAY
from metrics.wording import constraints

_MOST_CELLS = 4
_MOST_KEYS = 2
_LONGEST_REMARK = 200


def answered(bench: Bench, draft: Draft, reply: Reply, result: Result, completed_sql: str) -> Exploration:
    expected, view = draft.expected, bench.view
    outputs = [output for _name, output in draft.flow.roots[0].outputs]
    matched: Sequence[exp.Expr | None] = (
        outputs if len(outputs) == len(result.columns) else [None] * len(result.columns)
    )
    columns = tuple(_column(column, output, draft) for column, output in zip(result.columns, matched, strict=True))
    days = [Days(start=period.start, end=period.end) for period in expected.periods]
    as_run = expected.in_force.but(period=next(iter(expected.periods), None))
    readings = tuple(map(_reading, draft.readings))
    answer = Answer(
        status=Status.ANSWERED,
        trust="exploratory",
        rung=4,
        text="",
        source=view.name,
        complete_through=view.today - DAY,
        columns=columns,
        calibers=tuple(choice.id for choice in expected.choices),
        caliber_cards=tuple(map(caliber_card, expected.choices)),
        period=next(iter(days), None),
        previous_period=days[1] if len(days) == 2 else None,
        constraints=tuple(Constraint(kind=kind, text=text) for kind, text in constraints(as_run, view.definitions)),
        notes=(*reading_notes(readings), *expected.notes),
        readings=readings,
    )
    earlier = Earlier(
        question=bench.task.question,
        sql=reply.sql or "",
        completed_sql=completed_sql,
        assumed=tuple(expected.notes),
        tables=result.tables,
        in_force=expected.in_force,
        readings=(*expected.kept, *draft.readings),
    )
    return Exploration(answer=with_result(answer, result, days), earlier=earlier)


def with_result(form: Answer, result: Result, days: Sequence[Days]) -> Answer:
    """`form` says what the query means, and lacks only what came of running it."""
    found = {
        "rows": () if result.shows_nothing else tuple(tuple(map(to_json, row)) for row in result.rows),
        "truncated": result.truncated,
        "sql": result.sql,
        "notes": (*form.notes, *result.notes),
        "snapshot_version": result.snapshot_version,
    }
    answer = form.model_copy(update=found)
    scope = _("Period: {days}.").format(days=listed(map(show_period, days)) or show_period(None))
    return answer.but(text=sentences([_summary(answer), scope, *answer.notes]))


def cannot_answer(reason: str) -> Exploration:
    """A reason with a digit in it could pass for an answer, and is not shown."""
    reason = " ".join(reason.split())[:_LONGEST_REMARK]
    said = (
        "" if not reason or any(map(str.isdigit, reason)) else _("The model's reason: {reason}").format(reason=reason)
    )
    return _declined(_("I found no way to answer this from the data that is open to you."), said)


def gave_up(problem: Problem) -> Exploration:
    return _declined(_("I could not write a query that passes the checks, so I give no number."), problem.message)


def ask_about(words: Sequence[str]) -> Exploration:
    text = _("I cannot tell what {words} means in this data. Please say it another way, or ask without it.")
    quoted = listed(f"“{each[:40]}”" for each in words)
    return Exploration(answer=Answer(status=Status.NEEDS_CLARIFICATION, text=text.format(words=quoted)))


def _declined(message: str, detail: str) -> Exploration:
    return Exploration(answer=refusal_reply(refuse(Code.UNANSWERABLE, message, detail)))


def _column(column: ResultColumn, output: exp.Expr | None, draft: Draft) -> AnswerColumn:
    plain = AnswerColumn.of(column)
    if output is None or not any(each.find(exp.AggFunc) for each in draft.flow.shown):
        return plain
    if not (output.find(exp.AggFunc) and column.kind.is_number):
        return plain.but(role="dimension")
    value = draft.value(output)
    unit = next((f.choice.metric.unit for f in draft.expected.formulas if draft.value(f.expression) == value), "")
    return plain.but(role="value", unit=unit)


def _summary(answer: Answer) -> str:
    if not answer.rows or all(cell is None for row in answer.rows for cell in row):
        return _("The query found no rows.")
    if answer.truncated:
        return _("Only the first {count:,} rows are shown.").format(count=len(answer.rows))
    if len(answer.rows) > 1 or len(answer.columns) > _MOST_CELLS:
        return _extremes(answer) or _("Rows in the result: {count:,}.").format(count=len(answer.rows))
    cells = (f"{c.label} {show_cell(cell, c)}" for c, cell in zip(answer.columns, answer.rows[0], strict=True))
    return _("Result: {cells}.").format(cells=listed(cells))


def _extremes(answer: Answer) -> str | None:
    """Of the rows in hand, since the SQL may have kept only some. Both ends, since either may have been asked for."""
    keys = [(at, column) for at, column in enumerate(answer.columns) if column.role == "dimension"]
    place = next((at for at, column in enumerate(answer.columns) if column.role == "value"), None)
    if place is None or not 0 < len(keys) <= _MOST_KEYS:
        return None
    figure, numbers = answer.columns[place], [as_decimal(row[place]) for row in answer.rows]
    known = [number for number in numbers if number is not None]
    if len(known) < 2 or known.count(max(known)) > 1 or known.count(min(known)) > 1:
        return None

    def named(number: Decimal) -> str:
        row = answer.rows[numbers.index(number)]
        name = " / ".join(show_cell(row[at], column) for at, column in keys)
        return _("{name} ({value})").format(name=name, value=show_cell(row[place], figure))

    sentence = _("Of the {count:,} rows, {figure} is highest for {high} and lowest for {low}.")
    return sentence.format(count=len(numbers), figure=figure.label, high=named(max(known)), low=named(min(known)))


def _reading(reading: WordReading) -> Reading:
    meaning = " ".join(reading.meaning.split())[:_LONGEST_REMARK].rstrip(".。")
    return Reading(words=reading.words[:_LONGEST_REMARK], meaning=f"{meaning} ({listed(reading.uses)})".strip())
