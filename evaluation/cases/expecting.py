"""An answer as what a case expects from now on."""

from sqlglot import exp

from agents.answers import Answer, Status
from agents.releases.current import Published
from evaluation.cases.form import Case, Expect
from evaluation.comparing import compare
from evaluation.models import GoldenCase
from evaluation.runs.trying import Examiner
from metadata.models import Source
from metadata.snapshots import catalog_of
from metadata.verbatim import parse


def expecting(case: Case, answer: Answer, source: Source) -> Case:
    """The case with this answer as the right one."""
    unanswered = {Status.DECLINED: Expect.REFUSAL, Status.NEEDS_CLARIFICATION: Expect.CLARIFICATION}
    expect = unanswered.get(answer.status, Expect.ROWS if answer.sql else Expect.ANSWER)
    return case.but(
        expect=expect,
        intent=case.intent and answer.intent,
        calibers=answer.calibers if case.calibers else (),
        sql=_shown_columns(answer, source) if expect is Expect.ROWS else "",
        rows=None,
    )


def confirmed(row: GoldenCase, case: Case, answer: Answer, release: Published) -> Case:
    """An answer's rows are nearly always those of its SQL. Where they are not, they are kept as they stand."""
    if not case.sql:
        return case
    rows = Examiner(release).reference(row, case).rows
    is_same = rows is not None and compare(rows, answer.rows, ordered=case.ordered, allow_more=True).is_same
    return case if is_same else with_fixed_rows(case, answer)


def with_fixed_rows(case: Case, answer: Answer) -> Case:
    return case.but(sql="", rows=answer.rows) if case.sql else case


def _shown_columns(answer: Answer, source: Source) -> str:
    """The compiler also selects figures for the wording, such as a total, after those that the answer shows."""
    engine, sql = catalog_of(source).engine, answer.sql or ""
    tree = parse(sql, engine)
    if not (answer.request and isinstance(tree, exp.Select)) or len(tree.selects) <= len(answer.columns):
        return sql
    return tree.select(*tree.selects[: len(answer.columns)], append=False).sql(engine.dialect, pretty=True)
