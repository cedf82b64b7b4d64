"""Nothing limits the rows that the question did not ask for."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from sqlglot import exp

from agents.exploring.checks.draft import Draft, Findings, fault, places_in
from agents.exploring.layout import Place
from agents.exploring.reading.flow import cells
from agents.exploring.reading.logic import ISO_DAY, against_constants
from agents.replying.display import as_decimal
from metadata.language import gettext as _
from metrics.periods.calendar import DAY
from metrics.text import normalise

_NOW = (exp.CurrentDate, exp.CurrentTimestamp, exp.CurrentDatetime, exp.CurrentTime, exp.Localtimestamp)
_NAMES_FOR_NOW = {"now", "today", "yesterday", "curdate", "sysdate", "utc_date", "utc_timestamp"}


def invent_no_date(draft: Draft) -> Findings:
    message = _("The query uses a date that is not in the question.")
    known = {day.isoformat() for day in _known_days(draft)}
    known |= {text.name[:10] for given in draft.expected.conditions for text in given.find_all(exp.Literal)}
    for node in draft.flow.tree.walk():
        is_call = isinstance(node, exp.Anonymous) or (node.is_string and isinstance(node.parent, exp.Func))
        if isinstance(node, _NOW) or node.key in _NAMES_FOR_NOW or (is_call and node.name.lower() in _NAMES_FOR_NOW):
            yield fault("date", message, f"Do not read the clock. Today is '{draft.expected.today}'.")
        elif node.is_string and ISO_DAY.match(node.name) and node.name[:10] not in known:
            yield fault("date", message, f"{node.sql()} was not given. Use only the dates in the task, or none.")


def invent_no_filter(draft: Draft) -> Findings:
    accounted = draft.explained | set(_given_columns(draft))
    said = draft.expected.recognition
    for test in draft.tests:
        found = against_constants(test)
        texts = found[1] if found else [each.name for each in test.find_all(exp.Literal)]
        is_join = len({unit for unit, _name in cells(test)}) > 1 or any("blocks" in n.meta for n in test.walk())
        if not texts or (is_join and not found) or all(_is_said(text, draft) for text in texts):
            continue
        if test.find(exp.AggFunc, exp.Window) or not places_in(test):
            is_accounted = bool(said.unread or said.ranks or draft.expected.kept or not test.find(exp.AggFunc))
        else:
            is_accounted = places_in(test) <= accounted
        if not is_accounted:
            written = draft.layout.written(test)
            message = _("The query has a condition that the question does not ask for: {condition}.")
            fix = "Remove it, or list its column under the reading of the words that call for it."
            yield fault("invented", message.format(condition=written), fix)


def _is_said(text: str, draft: Draft) -> bool:
    said = draft.expected.recognition
    if re.fullmatch(r"-?[\d.]+", text):
        return as_decimal(text) in {Decimal(str(number.value)) for number in said.numbers}
    words = re.escape(normalise(text.strip("%")))
    return bool(words and re.search(rf"(?<![a-z0-9]){words}(?![a-z0-9])", said.text))


def _given_columns(draft: Draft) -> Iterator[Place]:
    for condition in draft.expected.conditions:
        yield from places_in(condition)
    for unit in draft.flow.units.values():
        for dataset in draft.layout.datasets[unit.table.full_name] if unit.table else ():
            yield from places_in(draft.layout.over_tables(dataset.filter, dataset.name)) if dataset.filter else ()
    years = {str(day.year) for period in draft.expected.periods for day in (period.start, period.end + DAY, period.end)}
    for test in draft.tests:
        if (found := against_constants(test)) and found[1] and all(text[:4] in years for text in found[1]):
            yield from places_in(test)


def _known_days(draft: Draft) -> Iterator[date]:
    yield draft.expected.today
    for window in (member.window for demand in draft.expected.demands for member in demand.members if member.window):
        for day in filter(None, (window.start, window.end, *(window.closing_days or ()))):
            yield from (day, day + DAY)
