"""Calibers that a question names, by their own names or by a word that sets them apart."""

from collections.abc import Iterable

from metrics.calibers import highest
from metrics.query import Measure
from metrics.reading.atoms import key_of
from metrics.reading.composing.draft import Draft
from metrics.reading.outcomes import Alternative
from metrics.reading.spans import Span, any_is
from metrics.reading.vocabulary import vocabulary


def _in_play(draft: Draft, measures: Iterable[Measure]) -> set[str]:
    return {name for each in measures for name in (each.metric, *draft.context.reach.operands(each.metric))}


def settle_shared_name(draft: Draft, span: Span) -> Measure:
    """Calibers of several metrics can share a name, such as "finance caliber". The metric at hand settles it."""
    options: tuple[Measure, ...] = span["measure"]
    if len(options) == 1:
        return options[0]
    named = [other["measure"] for other in draft.sentence.spans if other.is_a("measure")]
    in_play = _in_play(draft, [found[0] for found in named if len(found) == 1] or draft.measures)
    fitting = {m.metric: m for m in options if m.caliber and m.metric in in_play} or {m.metric: m for m in options}
    alternatives = [Alternative.of(draft.definitions.metric[name]) for name in fitting]
    return fitting[draft.which_named(draft.sentence.words(span), alternatives)]


def merge_named(draft: Draft) -> None:
    """In "finance caliber, gross profit" there is one figure, and in "gross revenue and revenue" there are two."""
    sentence = draft.sentence
    for named, caliber in [(span, measure) for span, measure in draft.measure_at.items() if measure.caliber]:
        for span, measure in draft.measure_at.items():
            if measure.caliber or any_is(sentence.between(named, span), "and", "or", "versus", "also"):
                continue
            if measure.metric == caliber.metric:
                draft.measure_at[span] = caliber
            elif caliber.metric in _in_play(draft, [measure]) and _is_only_a_caliber(draft, named):
                draft.chosen[caliber.metric] = caliber.caliber or ""
            else:
                continue
            del draft.measure_at[named]
            sentence.use_beside(named, "by", "caliber")
            sentence.replace(named, filler="")
            break


def switch_in_place(draft: Draft) -> bool:
    """A follow-up that names only another caliber keeps the other metrics, and any formula that uses it."""
    at_hand, shown = _in_play(draft, draft.measures), {measure.metric for measure in draft.measures}
    for span, measure in draft.measure_at.items():
        if not measure.caliber or measure.metric not in (at_hand if _is_only_a_caliber(draft, span) else shown):
            return False
    if len(draft.measure_at) > len({measure.metric for measure in draft.measure_at.values()}):
        return False
    for measure in list(draft.measure_at.values()):
        _choose(draft, measure)
    return True


def _is_only_a_caliber(draft: Draft, span: Span) -> bool:
    atoms = key_of(draft.sentence.words(span)).split(" ")
    endings = (" ".join(atoms[start:]) for start in range(len(atoms)))
    says_so = any("caliber" in vocabulary().words.get(ending, ()) for ending in endings)
    return says_so or draft.sentence.after(span).is_a("caliber")


def read_variants(draft: Draft) -> None:
    """by the finance caliber; gross instead; the company standard"""
    sentence = draft.sentence
    for span in sentence.find("variant", "level"):
        options = _options(draft, span)
        # "Marketing revenue" may be the revenue that marketing brought in, so a bare word must be the whole follow-up.
        is_clear = span.is_a("level") or sentence.after(span).is_a("caliber") or not draft.measure_at
        if options and is_clear and len({option.metric for option in options}) == len(options):
            for option in options:
                _choose(draft, option)
            sentence.use(span)
            sentence.use_beside(span, "by", "caliber")
    for span, measure in draft.measure_at.items():
        if measure.caliber:
            sentence.use_beside(span, "caliber")


def lasting_choices(draft: Draft) -> dict[str, str]:
    """Merely naming a caliber is a lasting choice only where it could settle a tie."""
    named = {measure.metric: measure.caliber for measure in draft.measure_at.values() if measure.caliber}
    return draft.chosen | {
        metric: name
        for metric, name in named.items()
        if sum(measure.metric == metric for measure in draft.measures) == 1
        and any(caliber.name == name for caliber in highest(draft.definitions.metric[metric].calibers))
    }


def _options(draft: Draft, span: Span) -> list[Measure]:
    in_play = _in_play(draft, draft.measures)
    if not span.is_a("level"):
        return [option for option in span["variant"] if option.metric in in_play]
    return [
        Measure(metric=name, caliber=caliber.name)
        for name in in_play
        for caliber in draft.definitions.metric[name].calibers
        if caliber.level == span["level"]
    ]


def _choose(draft: Draft, choice: Measure) -> None:
    def chosen(measure: Measure) -> Measure:
        return measure.model_copy(update={"caliber": choice.caliber}) if measure.metric == choice.metric else measure

    draft.chosen[choice.metric] = choice.caliber or ""
    draft.measures = list(map(chosen, draft.measures))
    draft.measure_at = {span: chosen(measure) for span, measure in draft.measure_at.items()}
