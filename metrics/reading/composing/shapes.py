"""Figures, a list of values or the rows behind a figure; and questions that name no metric."""

from itertools import islice

from metadata.language import gettext as _
from metrics.query import Measure
from metrics.reading.composing.draft import Draft
from metrics.reading.composing.lists import check_not_of_each
from metrics.reading.outcomes import METRIC, Alternative, Ambiguity
from metrics.reading.spans import SEPARATORS, any_is
from metrics.wording import describe_request

_METRICS_OFFERED = 6


def ask_for_measure(draft: Draft) -> None:
    """A question such as "how is the north doing" names everything but the metric."""
    sentence, context = draft.sentence, draft.context
    if draft.measures or _lists_values(draft):
        return
    if decided := draft.definitions.metric.get(context.decisions.get(METRIC, "")):
        draft.measures = [Measure(metric=decided.name)]
        return
    if not sentence.find("selection", "period", "group", "rank", "direction"):
        draft.reject(*(span for span in sentence.spans if not span.is_transparent))
    # With nothing to leave out, the word means something else, as in "annual leave".
    draft.reject(*(span for span in sentence.find("removing") if not span.is_transparent))
    needed = [set(span["group"].dimensions) for span in sentence.find("group") if not span["group"].grain]
    for span in sentence.find("selection"):
        needed.append({name for meaning in span["selection"].picks[0].meanings for name in context.about(meaning)})
    fitting = (
        Alternative.of(metric)
        for metric in draft.definitions.metrics
        if all(any(context.reach.reach(metric.name, name) is not None for name in names) for names in needed)
    )
    raise Ambiguity(METRIC, _("Which metric would you like to see?"), tuple(islice(fitting, _METRICS_OFFERED)))


def _lists_values(draft: Draft) -> bool:
    if draft.sentence.find("period", "rank", "sort", "direction", "bounds", "compare", "growth", "share", "versus"):
        return False
    groups = [span["group"] for span in draft.sentence.find("group")]
    if draft.shape == "values":
        return True
    return bool(groups) and all(group.how != "each" and not group.grain for group in groups)


def widen_to_total(draft: Draft) -> None:
    """A follow-up that says "overall", and has changed nothing, is about the daily average or the filters."""
    if not draft.follows or "total" not in draft.cues or draft.filter_at or draft.query() != draft.last:
        return
    if any(measure.daily_average for measure in draft.measures):
        draft.measures = [measure.model_copy(update={"daily_average": False}) for measure in draft.measures]
    elif draft.filters and not draft.share:
        queries = (draft.last.model_copy(update={"filters": ()}), draft.last)
        options = [(describe_request(query, draft.definitions), list(query.filters)) for query in queries]
        draft.filters = draft.choose("overall", _("Which of these do you mean?"), options)
    elif (draft.share or not draft.measure_at) and not any_is(draft.sentence.spans, "period", "group"):
        draft.reject(*draft.sentence.find("total"))  # the sum of earlier answers, perhaps


def check_changed(draft: Draft) -> None:
    """After 加回来 or "cumulative", the same figure again would pass for a new one."""
    spans = draft.sentence.spans
    names_nothing = all(span.is_transparent or span.is_a("cumulative", *SEPARATORS) for span in spans)
    if draft.follows and names_nothing and draft.query() == draft.last:
        draft.reject(*(span for span in spans if span.is_a("also", "plus", "cumulative", "instead")))


def settle_shape(draft: Draft) -> None:
    sentence = draft.sentence
    details = sentence.take("details")
    if not draft.measures:
        draft.shape = "values"
        if not draft.group_by or draft.grain or draft.period:
            draft.reject(*(span for span in sentence.spans if not span.is_transparent))
        check_not_of_each(draft)
        for span in draft.group_at:  # all of the values do not answer "which clubs are doing well"
            said = [*sentence.trailing(span), sentence.after(span)]
            if not any_is(said, "selection"):
                draft.reject(*(w for w in said if w.is_a("verb", "aside", "also", "completed") or w.is_filler("event")))
    elif details and not draft.group_at:  # with a breakdown, 明细 means only that
        if draft.last_picked or draft.segments:
            draft.reject(*details)
        draft.shape, draft.grain, draft.group_by = "details", None, []
        draft.ranking = draft.comparison = draft.share = None
    elif draft.shape == "values" or draft.group_at:
        draft.shape = "figures"
    if draft.subject or draft.ranking or draft.thresholds:
        sentence.take("which", "which_many")  # "... are which ones?"
