"""Bounds on a metric, which pick among the groups."""

from dataclasses import replace

from metadata.language import gettext as _
from metrics.definitions import Metric
from metrics.query import TIME, Threshold
from metrics.reading.composing.amending import closes_range
from metrics.reading.composing.draft import Draft, cannot
from metrics.reading.composing.lists import check_not_of_each
from metrics.reading.composing.rankings import check_one_step, measure_position, two_steps
from metrics.reading.composing.subjects import Subject, subject_of
from metrics.reading.phrases import Amount, Bound, Comparator
from metrics.reading.spans import Span, any_is
from metrics.reading.units import is_currency, units_in
from metrics.reading.vocabulary import vocabulary

_MIRRORED: dict[Comparator, Comparator] = {"gt": "lt", "gte": "lte", "eq": "eq"}


def read_thresholds(draft: Draft) -> None:
    stated = [threshold for span in draft.sentence.take("bounds") for threshold in _stated(draft, span)]
    stated = stated or _implied(draft)
    draft.thresholds = [old for old in draft.thresholds if not any(_replaces(draft, new, old) for new in stated)]
    draft.thresholds += stated
    if stated:
        draft.sentence.take("filter")


def _replaces(draft: Draft, new: Threshold, old: Threshold) -> bool:
    if (new.measure, new.on) != (old.measure, old.on) or closes_range(draft, (old.op, old.value), (new.op, new.value)):
        return False
    draft.reject(*draft.sentence.find("also"))  # "over 9", then "also under 5": either, or both?
    return True


def _stated(draft: Draft, span: Span) -> list[Threshold]:
    subject, after = subject_of(draft.sentence, span), draft.sentence.after(span)
    # "Orders over 100" and 销售额超过100的订单数 are about single rows, which a metric cannot test.
    if not (draft.groups or draft.segments) or (after in draft.measure_at and after is not subject.measure):
        draft.reject(span)
    check_one_step(draft, subject, span)
    check_not_of_each(draft)
    if "every" in draft.cues and draft.subject not in (None, TIME) and TIME in draft.group_at.values():
        raise two_steps()  # "cities with over 100 every month" wants those that never fell short
    inherited = draft.thresholds[0] if draft.thresholds and not subject else None
    subject = Subject(on=inherited.on) if inherited else subject
    position = measure_position(draft, subject, span, inherited.measure if inherited else None)
    return [_threshold(draft, span, bound, subject, position) for bound in span["bounds"]]


def _implied(draft: Draft) -> list[Threshold]:
    """which stores grew; only those that fell"""
    sentence = draft.sentence
    moved = [word for word in sentence.find("growth") if word["growth"] != "any"]
    if not moved or any_is(sentence.spans, "rank", "sort", "direction") or "why" in draft.cues:
        return []
    is_picking = draft.cues & {"only", "list", "which", "which_many"} or sentence.touching(moved[0], 1).is_a(
        "possessive"
    )
    narrows = draft.follows and draft.groups and is_picking and not draft.filter_at
    if narrows and draft.ranking and draft.ranking.limit:
        raise two_steps()
    if not narrows and (not draft.subject or draft.ranking):
        return []
    periods = [span["period"].period for span in sentence.spans if span.is_a("period") and span["period"].period]
    if "against" in draft.cues and len(periods) == 2 and periods[0].start < periods[1].start:
        draft.reject(moved[0])  # 3月比4月下降 is a rise from the earlier period to the later
    position = measure_position(draft, Subject(), moved[0])
    return [Threshold(measure=position, on="growth", op="gt" if moved[0]["growth"] == "rise" else "lt", value=0)]


def _threshold(draft: Draft, span: Span, bound: Bound, subject: Subject, position: int) -> Threshold:
    amount, metric = bound.amount, draft.definitions.metric[draft.measures[position].metric]
    if subject.on == "change" and amount.is_percent:
        subject = replace(subject, on="growth")  # 增加10%
    is_fraction = subject.on in ("growth", "share") or metric.unit == "percent"
    if not (_is_fraction(amount) if is_fraction else _is_in_unit(amount, metric)):
        message = _("“{words}” is not in the unit of {metric}.")
        advice = _("Give it as a percentage.") if is_fraction else ""
        raise cannot(message.format(words=draft.sentence.words(span), metric=metric.label), advice)
    if subject.on != "value" and metric.unit == "percent" and _names_a_level(draft, span):
        draft.reject(span)
    if not subject.falling:
        return Threshold(measure=position, on=subject.on, op=bound.op, value=amount.value)
    if bound.op not in _MIRRORED:
        draft.reject(span)  # "fell by less than 5%" may or may not take in those that rose
    return Threshold(measure=position, on=subject.on, op=_MIRRORED[bound.op], value=-amount.value)


def _names_a_level(draft: Draft, span: Span) -> bool:
    """A rate that "rose above 3%", "rose to over 3%" or 跌破3% need not have changed by that much."""
    sentence = draft.sentence
    crosses = vocabulary().variants_in("crosses", sentence.words(span)) or any_is(sentence.leading(span), "towards")
    return bool(crosses) and sentence.before(span).senses.get("growth") in ("rise", "fall")


def _is_fraction(amount: Amount) -> bool:
    return not amount.unit and (amount.is_percent or abs(amount.value) < 1)


def _is_in_unit(amount: Amount, metric: Metric) -> bool:
    if amount.is_percent or not amount.unit:
        return not amount.is_percent
    own = units_in(metric.unit) or units_in(*metric.names)
    return amount.unit in own or (amount.unit == "piece" and not is_currency(metric.unit))
