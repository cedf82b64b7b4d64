"""Which figures are asked for, under which calibers."""

from itertools import pairwise

from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.periods.calendar import Grain
from metrics.query import Measure
from metrics.reading.atoms import key_of
from metrics.reading.composing.draft import Draft
from metrics.reading.composing.subjects import attached
from metrics.reading.outcomes import Alternative
from metrics.reading.spans import Span
from metrics.reading.vocabulary import vocabulary


def read_measures(draft: Draft) -> None:
    sentence = draft.sentence
    _drop_withdrawn(draft)
    _drop_row_nouns(draft)
    spans = sentence.take("measure")
    draft.measure_at = {span: _settle(draft, span) for span in spans}
    _merge_named_calibers(draft)
    ranked = attached(sentence, "rank", "sort", "direction", "bounds")
    asked = [span for span in draft.measure_at if span not in ranked]
    _check_list(draft, asked)
    _read_averages(draft)
    _check_counting(draft)
    _replace_or_add(draft, asked)
    _read_variants(draft)
    for word in sentence.find("by"):
        following = sentence.after(word)
        if following in ranked or (
            following in spans and (draft.follows or draft.measure_at.get(following, Measure(metric="")).caliber)
        ):
            sentence.use(word)
    sentence.use(*(word for word in sentence.find("metrics") if spans))


def _settle(draft: Draft, span: Span) -> Measure:
    """One name can be shared: "finance caliber" by several metrics' calibers."""
    options: tuple[Measure, ...] = span["measure"]
    if len(options) == 1:
        return options[0]
    elsewhere = [
        other["measure"][0]
        for other in draft.sentence.spans
        if other is not span and len(other.senses.get("measure", ())) == 1
    ]
    in_play = {metric for measure in elsewhere or draft.measures for metric in _with_operands(draft, measure)}
    fitting = [option for option in options if option.caliber and option.metric in in_play] or options
    by_id = {f"{option.metric}:{option.caliber or ''}": option for option in fitting}
    metrics, words = draft.context.definitions.metric, draft.sentence.words(span)
    alternatives = [
        Alternative(label=metrics[m.metric].label, decision=id, names=metrics[m.metric].names)
        for id, m in by_id.items()
    ]
    prompt = _("“{words}” can be read in more than one way. Which do you mean?").format(words=words)
    return by_id[draft.context.decide(f"measure:{words}", prompt, alternatives)]


def _with_operands(draft: Draft, measure: Measure) -> set[str]:
    return {measure.metric, *draft.context.reach.operands(measure.metric)}


def _drop_withdrawn(draft: Draft) -> None:
    """units instead of revenue; 把销售额换成销量; drop revenue"""
    sentence = draft.sentence
    for span in sentence.find("measure") if draft.follows else ():
        before, after = sentence.before(span), sentence.after(span)
        swapped = after.is_a("instead", "measure") and (
            before.is_a("replace") or (sentence.after(after).is_a("measure") and after.is_a("instead"))
        )
        if (
            before.is_a("instead_of", "remove", "discard")
            or swapped
            or (after.is_a("discard") and sentence.after(after).is_a("edge", "pause"))
        ):
            kept = [m for m in draft.measures if all(m.metric != option.metric for option in span["measure"])]
            if kept == draft.measures:
                draft.reject(span)
            _set_measures(draft, kept)
            sentence.use(
                span, *(word for word in (before, after) if word.is_a("instead_of", "remove", "discard", "replace"))
            )


def _drop_row_nouns(draft: Draft) -> None:
    """In "revenue from online orders", the orders are not a second metric."""
    sentence = draft.sentence
    spans = sentence.find("measure")
    for span in spans:
        before = sentence.before(span)
        lead = sentence.before(before) if before.is_a("selection") else before
        joined = lead in spans and sentence.between(lead, span)
        if span.is_a("noun") and (
            joined or (before.is_a("selection") and sentence.after(span) in spans and sentence.trailing(span))
        ):
            other = lead if joined else sentence.after(span)
            if _rows_behind(draft, other["measure"][0], span["noun"]) and not any(
                word.is_a("many", "asks") for word in sentence.leading_to(span)
            ):
                sentence.use(span)


def _rows_behind(draft: Draft, measure: Measure, datasets: tuple[str, ...]) -> bool:
    """Whether the measure is made of these rows, or of their parts. Optional parents, such as a buyer, are not."""
    definitions = draft.context.definitions
    for caliber in draft.context.reach.aggregates(measure.metric, measure.caliber):
        own = definitions.dataset[caliber.dataset or ""]
        dated_by = definitions.dimension[caliber.time].dataset if caliber.time else None
        if own.name not in datasets and dated_by not in datasets:
            return False
    return True


def _merge_named_calibers(draft: Draft) -> None:
    """ "Under the finance caliber, gross profit" is one figure; "gross revenue and revenue" is two."""
    sentence = draft.sentence
    for named, measure in list(draft.measure_at.items()):
        for span, other in draft.measure_at.items() if measure.caliber else ():
            if other.caliber or measure.metric not in _with_operands(draft, other):
                continue
            first, second = sorted((named, span), key=lambda s: s.start)
            if any(word.is_a("and", "or", "versus", "also") for word in sentence.between(first, second)):
                continue
            if other.metric == measure.metric:
                draft.measure_at[span] = measure
            elif sentence.after(first) is second or sentence.before(named).is_a("by", "instead"):
                draft.calibers[measure.metric] = measure.caliber or ""
            else:
                continue
            del draft.measure_at[named]
            sentence.use(*(word for word in [sentence.before(named)] if word.is_a("by")))
            sentence.spans[sentence.spans.index(named)] = Span(named.start, named.end, {"filler": ""})
            break


def _check_list(draft: Draft, spans: list[Span]) -> None:
    """Several measures must be a plain list, so that every filter and period applies to them all."""
    sentence = draft.sentence
    for first, second in pairwise(spans):
        between = sentence.between(first, second)
        if draft.measure_at[first] == draft.measure_at[second]:
            if not draft.cues & {"versus", "share"} and any(word.is_a("and", "or") for word in between):
                draft.reject(second)
            continue
        if any(word.is_a("selection", "bounds", "condition", "group") for word in between) and not any(
            word.is_a("pause") for word in between
        ):
            draft.reject(second)
        if len(sentence.find("selection")) > 1 and any(word.is_a("selection") for word in between):
            draft.reject(second)
        if any(word.is_a("selection") for word in between[-2:]) and not between[-1].is_a("and", "pause", "also"):
            draft.reject(second)
        if any(word.is_a("and", "pause", "versus", "also", "or") for word in between):
            sentence.use(*(word for word in between if word.is_a("versus") or (word.is_a("or") and len(spans) > 2)))
        elif between or not _stand_apart(draft, first, second, len(spans)):
            draft.reject(first, second)  # one unknown name, such as "stock turnover", or a ratio of the two


def _stand_apart(draft: Draft, first: Span, second: Span, count: int) -> bool:
    words = [draft.sentence.words(span) for span in (first, second)]
    if words[0][-1].isascii() and words[1][0].isascii():
        return count > 2
    return first.end < second.start or all(word.endswith(vocabulary().name_endings) for word in words)


def _read_averages(draft: Draft) -> None:
    sentence = draft.sentence
    for word in sentence.find("daily_average", "average"):
        days = [
            span for span in sentence.find("group") if span["group"].grain is Grain.DAY and span["group"].how == "each"
        ]
        near = [span for span in (sentence.after(word), sentence.before(word)) if span in draft.measure_at]
        targets = near[:1] or (list(draft.measure_at) if len(draft.measure_at) == 1 else [])
        if not word.is_a("daily_average") and not days:
            if targets and _is_an_average(draft, draft.measure_at[targets[0]]):
                sentence.use(word)
            continue
        if targets and sentence.after(sentence.after(targets[0])) in draft.measure_at and targets[0].start > word.start:
            draft.reject(word)  # "daily average sales and orders": one of them, or both?
        for span in targets:
            draft.measure_at[span] = draft.measure_at[span].model_copy(update={"daily_average": True})
        if not draft.measure_at:
            draft.measures = [measure.model_copy(update={"daily_average": True}) for measure in draft.measures]
        if targets or not draft.measure_at:
            sentence.use(word, *(() if word.is_a("daily_average") else days))


def _is_an_average(draft: Draft, measure: Measure) -> bool:
    metric = draft.context.definitions.metric[measure.metric]
    words = vocabulary().words
    named_so = any("average" in words.get(key_of(name).split(" ")[0], ()) for name in metric.names)
    return named_so or all((caliber.aggregate or "").upper().startswith("AVG") for caliber in metric.calibers)


def _check_counting(draft: Draft) -> None:
    """ "How many sales" does not ask for an amount of money."""
    sentence = draft.sentence
    for span, measure in draft.measure_at.items():
        neighbours = [sentence.before(span), sentence.after(span)]
        counting = [word for word in neighbours if word.is_a("how_many")]
        touching = (*sentence.leading_to(span), *sentence.trailing(span)[:1])
        counting += [word for word in touching if word.is_a("many") and not word.is_a("asks")]
        unit = draft.context.definitions.metric[measure.metric].unit
        if counting and (unit == "percent" or is_currency(unit)):
            draft.reject(*counting)
        sentence.use(*counting)


def is_currency(unit: str) -> bool:
    """Currencies are written as ISO 4217 codes, in the vocabulary as in bundles."""
    code = vocabulary().words.get(key_of(unit), {}).get("measured", unit)
    return len(code) == 3 and code.isupper()


def _replace_or_add(draft: Draft, asked: list[Span]) -> None:
    new = list(dict.fromkeys(draft.measure_at.values()))
    withdrew = len(draft.measures) < len(draft.last.measures)
    adds = (
        "also" in draft.cues or withdrew or ("versus" in draft.cues and not draft.sentence.find("selection", "period"))
    )
    if draft.follows and new and adds:
        draft.sentence.use(*(word for word in draft.sentence.find("versus") if not withdrew))
    if not new or adds or (not asked and "instead" not in draft.cues):
        _set_measures(draft, list(dict.fromkeys([*draft.measures, *new])))
    elif all(m.caliber and any(m.metric in _with_operands(draft, old) for old in draft.measures) for m in new) and (
        len(draft.measures) > 1
        or (new[0].metric != draft.measures[0].metric and "caliber" in _word_kinds(draft, asked[0]))
    ):
        for measure in new:
            _choose_caliber(draft, measure)
    else:
        _set_measures(draft, new)
    if draft.follows and not draft.measures and draft.shape != "values":
        raise refuse(Code.UNANSWERABLE, _("That would leave no metric to show."))


def _word_kinds(draft: Draft, span: Span) -> set[str]:
    """The kinds of the vocabulary words that a name ends in."""
    atoms = key_of(draft.sentence.words(span)).split(" ")
    return {kind for start in range(len(atoms)) for kind in vocabulary().words.get(" ".join(atoms[start:]), ())}


def _set_measures(draft: Draft, measures: list[Measure]) -> None:
    """A threshold keeps its own measure. A ranking moves to the new one, unless the question is about the ranked rows."""
    old = draft.last.measures
    for measure in old:
        if measure.caliber:
            draft.calibers.setdefault(measure.metric, measure.caliber)
    draft.measures = measures
    draft.thresholds = [t.model_copy(update={"measure": draft.position(old[t.measure])}) for t in draft.last.thresholds]
    if ranking := draft.last.ranking:
        stays = old[ranking.measure] in measures or "refers" in draft.cues
        draft.ranking = ranking.model_copy(update={"measure": draft.position(old[ranking.measure]) if stays else 0})


def _read_variants(draft: Draft) -> None:
    """by the finance caliber; gross instead; the company standard"""
    sentence = draft.sentence
    in_play = {metric for measure in draft.measures for metric in _with_operands(draft, measure)}
    for span in sentence.find("variant", "level"):
        after = sentence.after(span)
        options = [m for m in span.senses.get("variant", ()) if m.metric in in_play]
        for metric in map(draft.context.definitions.metric.__getitem__, in_play if span.is_a("level") else ()):
            at_level = [caliber for caliber in metric.calibers if caliber.level == span["level"]]
            options += [Measure(metric=metric.name, caliber=caliber.name) for caliber in at_level]
        # "marketing revenue" may be the revenue that marketing brought in, so a bare word must be the whole follow-up.
        alone = draft.follows and not draft.measure_at
        if (
            options
            and len({m.metric for m in options}) == len(options)
            and (after.is_a("caliber") or span.is_a("level") or alone)
        ):
            for measure in options:
                _choose_caliber(draft, measure)
            sentence.use(span, *(word for word in (sentence.before(span), after) if word.is_a("by", "caliber")))
    for word in sentence.find("caliber"):
        if draft.measure_at.get(sentence.before(word), Measure(metric="")).caliber:
            sentence.use(word)


def _choose_caliber(draft: Draft, choice: Measure) -> None:
    def chosen(measure: Measure) -> Measure:
        return measure.model_copy(update={"caliber": choice.caliber}) if measure.metric == choice.metric else measure

    draft.calibers[choice.metric] = choice.caliber or ""
    draft.measures = list(map(chosen, draft.measures))
    draft.measure_at = {span: chosen(measure) for span, measure in draft.measure_at.items()}
