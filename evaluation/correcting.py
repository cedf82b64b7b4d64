"""The right answer to a question that got a thumb down, as an owner gives it: in other words, or in SQL."""

from datetime import date

from django.contrib.auth.models import User

from agents.answers import Answer, AnswerColumn, Status
from agents.rehearsal import Rehearsal
from agents.releases.current import published
from metadata import rate
from metadata.cells import to_json
from metadata.executor import run_sql
from metadata.language import gettext as _
from metadata.models import Source
from metadata.problems import Code, refuse


def corrected(owner: User, source: Source, today: date, *, same_as: str, sql: str) -> Answer:
    """It runs under the owner's own access."""
    if bool(same_as) == bool(sql):
        raise refuse(Code.INVALID, _("Give either a question that is answered rightly, or SQL."))
    rate.spend(owner)
    if sql:
        result = run_sql(source, sql, owner, purpose="correction")
        columns = tuple(map(AnswerColumn.of, result.columns))
        rows = [[to_json(cell) for cell in row] for row in result.rows]
        return Answer(status=Status.ANSWERED, text="", columns=columns, rows=rows, sql=sql, truncated=result.truncated)
    answer = Rehearsal(owner, published(), source=source.name, today=today).ask(same_as)
    if not answer.sql:
        raise refuse(Code.INVALID, _("That question gets no figures either: {reply}").format(reply=answer.text))
    return answer.but(trace_id="")  # a rehearsal keeps none
