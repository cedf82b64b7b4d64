"""How the dates in a question are read."""

from datetime import date

from django.contrib.auth.models import User
from pydantic import Field

from agents.asking import read_periods
from agents.tools import Scope
from agents.tools.arguments import Today
from askdata.api.endpoints import SourceName, endpoint
from metadata.frozen import Frozen
from metrics.text import normalise


class Phrase(Frozen):
    text: str
    today: Today | None = None
    source: SourceName | None = Field(None, description="Its fiscal year and named periods are known too.")


class ReadPeriod(Frozen):
    text: str
    start: date | None = Field(description="Null where the period has no first day, as in `before March`.")
    end: date


class UnreadPeriod(Frozen):
    text: str
    message: str


class Periods(Frozen):
    periods: list[ReadPeriod]
    problems: list[UnreadPeriod] = Field(description="Phrases that name no real days, such as 30 February.")


@endpoint("GET", Scope.METADATA)
def periods(user: User, given: Phrase) -> Periods:
    """The periods in a phrase or a sentence, with both ends included."""
    spans = read_periods(user, given.text, given.today, given.source)
    normalised = normalise(given.text)  # the spans count its characters
    reply = Periods(periods=[], problems=[])
    for span in spans:
        text = normalised[span.start : span.end]
        if span.problem:
            reply.problems.append(UnreadPeriod(text=text, message=str(span.problem)))
        elif span.period:
            start = None if span.open_start else span.period.start
            reply.periods.append(ReadPeriod(text=text, start=start, end=span.period.end))
    return reply
