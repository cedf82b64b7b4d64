"""Bounds: on rows where they follow a number dimension, and on groups where they follow a metric."""

from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.definitions import Dimension
from metrics.query import Filter, Threshold
from metrics.reading.atoms import key_of
from metrics.reading.composing.draft import Draft
from metrics.reading.composing.measures import is_currency
from metrics.reading.composing.rankings import check_flat, measure_position
from metrics.reading.composing.subjects import Subject, subject_of
from metrics.reading.phrases import Amount, Bound, Comparator
from metrics.reading.spans import Span
from metrics.reading.vocabulary import vocabulary

# People give these in one way only. A length of time or a weight might be stored in another unit than the one said.
_PLAIN_UNITS = frozenset({"", "area", "age", "night", "piece"})
_MIRRORED: dict[Comparator, Comparator] = {"gt": "lt", "gte": "lte", "lt": "gt", "lte": "gte", "eq": "eq"}


def read_number_filters(draft: Draft) -> None:
    sentence = draft.sentence
    for span in sentence.find("bounds"):
        near = [sentence.before(span)] + [sentence.after(span)] * (not subject_of(sentence, span).measure)
        named = next(
            (word for word in near if word.is_a("group") and word["group"].how == "bare" and _is_number(draft, word)),
            None,
        )
        if named is None:
            continue
        dimension = draft.context.definitions.dimension[draft.nearest(named["group"].dimensions, sentence.words(named))]
        if not all(_fits_dimension(draft, bound.amount, dimension) for bound in span["bounds"]):
            message = _("I cannot tell whether {dimension} is stored in the unit of “{words}”.")
            raise refuse(
                Code.UNANSWERABLE,
                message.format(dimension=dimension.label, words=sentence.words(span)),
                _("Give the number as it is stored, without a unit."),
            )
        if dimension.name not in {condition.dimension for condition in draft.filter_at.values()}:
            draft.filters = [old for old in draft.filters if dimension.name not in draft.context.about(old)]
        phrase = Span(min(span.start, named.start), max(span.end, named.end), {"condition": ""})
        sentence.spans = sorted(
            [s for s in sentence.spans if s.end <= phrase.start or s.start >= phrase.end] + [phrase],
            key=lambda s: s.start,
        )
        sentence.use(phrase)
        for bound in span["bounds"]:
            condition = Filter(
                dimension=dimension.name, op="in" if bound.op == "eq" else bound.op, values=(bound.amount.value,)
            )
            draft.filters.append(condition)
            draft.filter_at[phrase] = condition


def _is_number(draft: Draft, span: Span) -> bool:
    dimensions = draft.context.definitions.dimension
    return all(name in dimensions and dimensions[name].type == "number" for name in span["group"].dimensions)


def _units_in(*texts: str) -> set[str]:
    """The units of measure that these names mention."""
    atoms = [key_of(text).split(" ") for text in texts]
    keys = (
        " ".join(words[start : start + size]) for words in atoms for start in range(len(words)) for size in (1, 2, 3)
    )
    return {unit for key in keys if (unit := vocabulary().words.get(key, {}).get("measured"))}


def _fits_dimension(draft: Draft, amount: Amount, dimension: Dimension) -> bool:
    if amount.is_percent:
        return False
    if is_currency(amount.unit):
        return {amount.unit} == {
            unit for metric in draft.context.definitions.metrics for unit in _units_in(metric.unit) if is_currency(unit)
        }
    return amount.unit in _PLAIN_UNITS or amount.unit in _units_in(dimension.name, dimension.sql, *dimension.names)


def read_thresholds(draft: Draft) -> None:
    sentence = draft.sentence
    stated = []
    for span in sentence.take("bounds"):
        subject = subject_of(sentence, span)
        after = sentence.after(span)
        # "Orders over 100" and "orders with revenue over 100" are about single rows, which a metric cannot test.
        if (not draft.groups and not draft.segments) or (after in draft.measure_at and after is not subject.measure):
            draft.reject(span)
        check_flat(draft, subject, span)
        position = measure_position(
            draft,
            subject,
            span,
            draft.last.thresholds[0].measure if draft.last.thresholds and not draft.measure_at else None,
        )
        stated += [_threshold(draft, span, bound, subject, position) for bound in span["bounds"]]
    moved = [word for word in sentence.find("growth") if word["growth"] != "any"]
    if draft.subject and moved and not stated and not draft.ranking:
        position = measure_position(draft, Subject(), moved[0])
        stated.append(
            Threshold(measure=position, on="growth", op="gt" if moved[0]["growth"] == "rise" else "lt", value=0)
        )
    replaced = {(threshold.measure, threshold.on) for threshold in stated}
    draft.thresholds = [old for old in draft.thresholds if (old.measure, old.on) not in replaced] + stated
    if stated:
        sentence.take("which", "which_many", "filter")


def _threshold(draft: Draft, span: Span, bound: Bound, subject: Subject, position: int) -> Threshold:
    amount, metric = bound.amount, draft.context.definitions.metric[draft.measures[position].metric]
    is_fraction = subject.on in ("growth", "share") or metric.unit == "percent"
    if is_fraction:
        fits = not amount.unit and (amount.is_percent or abs(amount.value) < 1)
    else:
        own = _units_in(metric.unit) or _units_in(*metric.names)
        fits = not amount.is_percent and (
            not amount.unit or amount.unit in own or (amount.unit == "piece" and not is_currency(metric.unit))
        )
    if not fits:
        message = _("“{words}” is not in the unit of {metric}.").format(
            words=draft.sentence.words(span), metric=metric.label
        )
        raise refuse(Code.UNANSWERABLE, message, _("Give it as a percentage.") if is_fraction else "")
    if subject.falling and bound.op in ("lt", "lte"):
        draft.reject(span)  # "fell by less than 5%" may or may not take in those that rose
    op, value = (_MIRRORED[bound.op], -amount.value) if subject.falling else (bound.op, amount.value)
    return Threshold(measure=position, on=subject.on, op=op, value=value)
