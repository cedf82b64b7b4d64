"""The period that a caliber assumes when a request names none."""

from collections.abc import Sequence
from datetime import date

from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.compiler.model import SemanticModel
from metrics.figures import Choice
from metrics.periods.calendar import Period
from metrics.periods.reading import find_periods
from metrics.periods.spans import PeriodContext
from metrics.query import MetricQuery
from metrics.text import normalise


def with_default_period(
    request: MetricQuery, choices: Sequence[Choice], model: SemanticModel, today: date
) -> tuple[MetricQuery, list[str]]:
    """The request, and a note if a period was filled in. The measures' own defaults come before their operands'."""
    if request.period or request.all_time:
        return request, []
    having = [choice for choice in choices if choice.caliber.default_period]
    measured = {measure.metric for measure in request.measures}
    having = [choice for choice in having if choice.metric.name in measured] or having
    periods = {read_default_period(choice.caliber.default_period or "", model, today) for choice in having}
    if not periods:
        return request, []
    if len(periods) > 1:
        raise refuse(Code.UNANSWERABLE, _("These metrics assume different periods."), _("Say which period you mean."))
    note = _("No period was given, so the usual one for {metric} was used.").format(metric=having[0].metric.label)
    return request.model_copy(update={"period": periods.pop()}), [note]


def read_default_period(phrase: str, model: SemanticModel, today: date) -> Period:
    text, definitions = normalise(phrase), model.definitions
    context = PeriodContext(today, fiscal_year_start=definitions.fiscal_year_start, named=definitions.periods)
    for span in find_periods(text, context):
        if (
            span.period
            and not span.open_start
            and text[span.start : span.end].removeprefix("the ") == text.removeprefix("the ")
        ):
            return span.period
    message = _("{phrase} cannot be read as a period.").format(phrase=phrase)
    raise refuse(Code.INVALID, message, _("Write it as a question would, such as “last 30 days”."))
