"""Daily averages. Any other average must be a metric of its own."""

from metadata.language import gettext as _
from metrics.periods.calendar import Grain
from metrics.query import Measure
from metrics.reading.atoms import key_of
from metrics.reading.composing.draft import Draft
from metrics.reading.spans import Span
from metrics.reading.vocabulary import vocabulary
from metrics.wording import describe_measure

_DAILY = {"daily_average": True}


def read_averages(draft: Draft) -> None:
    sentence = draft.sentence
    for word in sentence.find("daily_average", "average"):
        target = _target(draft, word)
        days = [span for span in sentence.find("group") if span["group"].grain is Grain.DAY]
        if word.is_a("daily_average"):
            _make_daily(draft, word, target)
        elif days:
            _make_daily(draft, word, target)  # "average revenue per day"
            sentence.use(*days)
        elif target and _is_an_average(draft, draft.measure_at[target]):
            sentence.use(word)


def carry_average(draft: Draft) -> None:
    """After "daily average sales", "and orders?" may want the average or the total."""
    last = draft.last.measures
    if not last or not all(measure.daily_average for measure in last) or draft.cues & {"daily_average", "total"}:
        return
    for span, measure in draft.measure_at.items():
        is_summed = not any(caliber.formula for caliber in draft.definitions.metric[measure.metric].calibers)
        if is_summed and not measure.daily_average:
            both = (measure.model_copy(update=_DAILY), measure)
            options = [(describe_measure(each, draft.definitions), each) for each in both]
            draft.measure_at[span] = draft.choose(f"average:{span.start}", _("Which of these do you mean?"), options)


def _target(draft: Draft, word: Span) -> Span | None:
    before, after = draft.sentence.neighbours(word)
    only = list(draft.measure_at) if len(draft.measure_at) == 1 else []
    return next((span for span in (after, before, *only) if span in draft.measure_at), None)


def _make_daily(draft: Draft, word: Span, target: Span | None) -> None:
    sentence = draft.sentence
    if not draft.measure_at:
        draft.measures = [measure.model_copy(update=_DAILY) for measure in draft.measures]
    elif target is None or (target.start > word.start and sentence.after(target, past=("and",)) in draft.measure_at):
        draft.reject(word)  # "daily average sales and orders": one of them, or both?
    else:
        draft.measure_at[target] = draft.measure_at[target].model_copy(update=_DAILY)
    sentence.use(word)


def _is_an_average(draft: Draft, measure: Measure) -> bool:
    metric = draft.definitions.metric[measure.metric]
    first_words = (key_of(name).split(" ")[0] for name in metric.names)
    if any("average" in vocabulary().words.get(word, ()) for word in first_words):
        return True
    return all((caliber.aggregate or "").upper().startswith("AVG") for caliber in metric.calibers)
