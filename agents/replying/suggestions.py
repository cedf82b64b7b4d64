"""Questions to offer. Each is read as this user's before it is offered, and uses only what they can reach."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from math import ceil

from agents.context import Question
from agents.source_view import SourceView
from metadata.language import gettext as _
from metadata.problems import Refusal
from metrics.calibers import highest
from metrics.compiler.directory import ListedMetric
from metrics.periods.calendar import DAY, Grain
from metrics.query import Measure
from metrics.reading.outcomes import Request, Unread
from metrics.reading.reader import read
from metrics.text import normalise

_OFFERED = 4
_TRIED = 20
_CLAUSE = re.compile(r".+?(?:[，；。！？]|[,;!?](?!\d)|\. | - |$)", re.DOTALL)


def working_questions(views: Sequence[SourceView], about: Sequence[Measure] = ()) -> list[str]:
    """A few, from the metrics that the user was asking `about` where there are any."""
    per_source = ceil(_OFFERED / max(len(views), 1))
    offers = (
        islice((text for text in islice(_drafts(view, about), _TRIED) if _reads(text, view)), per_source)
        for view in views
    )
    return [text for offer in offers for text in offer][:_OFFERED]


def without_unread_clauses(question: Question, unread: Unread, view: SourceView) -> list[str]:
    """The rest of "for the audit, fees last month". Only the asker can say that the clause does not matter."""
    clauses, words = _CLAUSE.findall(question.text), unread.words
    kept = [clause for clause in clauses if not any(word in normalise(clause) for word in words)]
    rest = "".join(kept).strip(" ,;，；")
    return [rest] if rest and kept != clauses and _reads(rest, view) else []


def examples_of(view: SourceView, listed: ListedMetric) -> list[str]:
    """Questions about one metric, and one for each caliber that has a name of its own."""
    plain = [listed.metric.label, *_questions(view, listed)] if _answers_plainly(view, listed) else []
    named = [each.caliber.label for each in listed.calibers if each.caliber.names]
    return [text[0].upper() + text[1:] for text in dict.fromkeys([*plain, *named]) if _reads(text, view)]


def _drafts(view: SourceView, about: Sequence[Measure]) -> Iterator[str]:
    plain = [listed for listed in view.metrics if _answers_plainly(view, listed)]
    wanted = [listed for listed in plain if any(measure.metric == listed.metric.name for measure in about)]
    for turn in range(_OFFERED):
        for index, listed in enumerate((wanted or plain)[:_OFFERED]):
            questions = list(_questions(view, listed))
            if turn < len(questions):
                question = questions[(index + turn) % len(questions)]
                yield question[0].upper() + question[1:]


def _answers_plainly(view: SourceView, listed: ListedMetric) -> bool:
    """Not where calibers tie, the leading one is closed to the user, or figures cannot be added up."""
    standing = highest(listed.metric.calibers)
    reach = view.names.lexicon.reach
    return (
        len(standing) == 1
        and any(each.caliber is standing[0] for each in listed.calibers)
        and all(caliber.additive for caliber in reach.aggregates(listed.metric.name))
    )


def _questions(view: SourceView, listed: ListedMetric) -> Iterator[str]:
    caliber = next(each for each in listed.calibers if each.caliber is highest(listed.metric.calibers)[0])
    metric, values = listed.metric.label, view.names.values.by_dimension
    dimensions = sorted(
        (d for d in caliber.dimensions if len(values.get(d.name, ())) > 1), key=lambda d: len(values[d.name]) < 4
    )
    labels = [dimension.label for dimension in dimensions]
    if not caliber.has_time or _has_stopped(view, listed):
        if caliber.has_time:
            yield _("{metric} by month").format(metric=metric)
        yield from (_("{metric} by {dimension}").format(metric=metric, dimension=label) for label in labels[:2])
        return
    # "This year" would be one point in January, and is declined until its first day is loaded.
    yield _("Monthly {metric} for the last 12 months").format(metric=metric)
    yield from (_("{metric} by {dimension} last month").format(metric=metric, dimension=label) for label in labels[:1])
    yield _("{metric} last month, year over year").format(metric=metric)
    yield from (
        _("Which {dimension} had the highest {metric} last quarter?").format(metric=metric, dimension=label)
        for label in labels[1:2]
    )


def _has_stopped(view: SourceView, listed: ListedMetric) -> bool:
    """Whether last month would be empty, as in an old export. The profiles tell, so that no query has to."""
    known, last_month = view.definitions, Grain.MONTH.first_day(Grain.MONTH.first_day(view.today) - DAY)
    times = (caliber.time for caliber in view.names.lexicon.reach.aggregates(listed.metric.name) if caliber.time)
    days = (view.latest_date(known.dataset[known.dimension[time].dataset].table) for time in times)
    return any(day and day < last_month for day in days)


def _reads(text: str, view: SourceView) -> bool:
    with suppress(Refusal):
        return isinstance(read(text, view.reading_context(Question(text=text))), Request)
    return False
