"""Wordings that name a metric, but ask for something that its figure does not tell."""

from metrics.reading.composing.draft import Draft
from metrics.reading.spans import any_is
from metrics.reading.units import is_currency


def check_fitting(draft: Draft) -> None:
    _check_counting(draft)
    calibers = draft.aggregates()
    if calibers and all(caliber.whole_period for caliber in calibers):
        _check_size_of_target(draft)
    if calibers and all(caliber.over_time for caliber in calibers):
        _check_not_a_flow(draft)
    _check_not_a_test(draft)


def _check_counting(draft: Draft) -> None:
    """The question "how many sales" does not ask for an amount of money."""
    sentence = draft.sentence
    for span, measure in draft.measure_at.items():
        touching = (*sentence.leading(span), *sentence.trailing(span)[:1])
        counting = [word for word in touching if word.is_a("many") and not word.is_a("asks")]
        counting += [word for word in sentence.neighbours(span) if word.is_a("how_many")]
        unit = draft.definitions.metric[measure.metric].unit
        if counting and (unit == "percent" or is_currency(unit)):
            draft.reject(*counting)
        sentence.use(*counting)


def _check_size_of_target(draft: Draft) -> None:
    """Neither "are we on target" nor 任务额有了吗 is answered by the target's size."""
    sentence = draft.sentence
    spans = sentence.spans
    compares = any_is(spans, "versus", "compare")
    draft.reject(*(word for word in spans if word.is_a("progress") and not (compares and word.is_a("asks", "gap"))))
    if spans[0].is_a("auxiliary") and not compares and not any_is(spans, "addressed", "asks"):
        draft.reject(spans[0])
    draft.reject(*(word for word in sentence.find("whether") if sentence.touching(word, -1).is_a("completed")))


def _check_not_a_flow(draft: Draft) -> None:
    """A balance does not say "how much stock did we receive". In "generate the stock report" the verb is a command."""
    sentence = draft.sentence
    if not sentence.find("growth", "compare"):
        events = (word for word in sentence.spans if word.is_filler("event"))
        draft.reject(*(w for w in events if not sentence.starts_clause(w) or any_is(sentence.trailing(w), "many")))


def _check_not_a_test(draft: Draft) -> None:
    """In "stores that achieved profit" and "products out of stock" the metric picks the groups, by no stated bound."""
    sentence = draft.sentence
    if sentence.find("rank", "sort", "bounds", "growth", "share"):
        return
    for span in draft.measure_at:
        subject = sentence.before(span)
        if subject.is_a("group") and subject["group"].how != "each" and not sentence.before(subject).is_a("selection"):
            draft.reject(*(word for word in sentence.leading(span) if word.is_a("attains")))
