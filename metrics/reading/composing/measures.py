"""Which figures are asked for."""

from itertools import pairwise

from metadata.language import gettext as _
from metadata.language import listed
from metrics.query import Measure
from metrics.reading.composing import calibers
from metrics.reading.composing.averages import carry_average, read_averages
from metrics.reading.composing.draft import Draft, cannot
from metrics.reading.composing.fitting import check_fitting
from metrics.reading.composing.subjects import ranked_measures
from metrics.reading.rules.targets import attainment
from metrics.reading.spans import Span, any_is
from metrics.reading.vocabulary import vocabulary

_WITHDRAWS = ("instead_of", "remove", "discard")


def read_measures(draft: Draft) -> None:
    sentence = draft.sentence
    withdrawn = _drop_withdrawn(draft)
    _drop_row_nouns(draft)
    draft.measure_at = {span: calibers.settle_shared_name(draft, span) for span in sentence.take("measure")}
    calibers.merge_named(draft)
    ranked = ranked_measures(sentence)
    asked = [span for span in draft.measure_at if span not in ranked]
    for first, second in pairwise(asked):
        _check_listed(draft, first, second, len(asked))
    _check_not_singled_out(draft, asked)
    read_averages(draft)
    carry_average(draft)
    _replace_or_add(draft, asked)
    draft.calibers = {metric: name for metric, name in draft.calibers.items() if (metric, name) not in withdrawn}
    check_fitting(draft)
    calibers.read_variants(draft)
    for span, measure in draft.measure_at.items():
        is_basis = span in ranked or draft.follows or measure.caliber or sentence.find("share")
        if is_basis and sentence.before(span).is_a("by"):
            sentence.use(sentence.before(span))
        sentence.use_beside(span, "metrics")


def _drop_withdrawn(draft: Draft) -> set[tuple[str, str | None]]:
    """units instead of revenue; drop revenue; 把销售额换成销量. Returns the metrics and calibers that go."""
    sentence = draft.sentence
    withdrawn: set[tuple[str, str | None]] = set()
    for span in sentence.find("measure") if draft.follows else ():
        before, after = sentence.neighbours(span)
        swapped = before.is_a("replace") and after.is_a("instead", "measure")
        swapped |= after.is_a("instead") and sentence.after(after).is_a("measure")
        is_dropped = before.is_a(*_WITHDRAWS) or (after.is_a("discard") and sentence.ends_clause(after))
        if swapped or is_dropped or _is_taken_out(draft, span):
            kept = [old for old in draft.measures if all(old.metric != named.metric for named in span["measure"])]
            if kept == draft.measures:
                draft.reject(span)
            _set_measures(draft, kept)
            sentence.use(span)
            sentence.use_beside(span, *_WITHDRAWS, "replace")
            withdrawn |= {(named.metric, named.caliber) for named in span["measure"]}
    return withdrawn


def _is_taken_out(draft: Draft, span: Span) -> bool:
    """Of a metric that is shown, "take it out" is plain. "Pull it out" and 算了 may drop it or keep it alone."""
    sentence, shown = draft.sentence, {measure.metric for measure in draft.measures}
    is_alone = all(other is span or other.is_a("removing", "dismissive") for other in sentence.left_over())
    if not is_alone or shown.isdisjoint(measure.metric for measure in span["measure"]):
        return False
    dismissals, verbs = sentence.find("dismissive"), sentence.find("removing")
    if dismissals and verbs:
        sentence.use(*dismissals, *verbs)
        return True
    others = (word for word in sentence.find("withdraws", "replace") if not word.is_a("asks", "glue"))
    draft.reject(*dismissals, *others)
    return False


def _drop_row_nouns(draft: Draft) -> None:
    """In "revenue from online orders" and 外卖订单的销售额, the orders are not a second metric."""
    sentence = draft.sentence
    for span in sentence.find("measure"):
        if not span.is_a("noun") or any_is(sentence.leading(span), "many", "asks"):
            continue
        if sentence.after(span).is_a("measure") and any_is(sentence.trailing(span), "having"):
            continue  # "orders that had refunds" asks about orders
        for other in (sentence.before(span, past=("selection",)), sentence.after(span)):
            is_joined = other in sentence.find("measure") and sentence.between(span, other)
            if is_joined and _made_of(draft, other["measure"][0], span["noun"]):
                sentence.use(span)


def _made_of(draft: Draft, measure: Measure, datasets: tuple[str, ...]) -> bool:
    """Whether the measure's rows are these, or parts of these. A parent that may be absent, such as a buyer, is not."""
    return all(
        caliber.dataset in datasets or (caliber.time and draft.definitions.dimension[caliber.time].dataset in datasets)
        for caliber in draft.aggregates(measure)
    )


def _check_listed(draft: Draft, first: Span, second: Span, count: int) -> None:
    """Several measures must be a plain list, so that every filter and breakdown applies to them all."""
    sentence = draft.sentence
    between = sentence.between(first, second)
    if not _is_part_of_whole(draft, first, second):
        draft.reject(*_widening_words(draft, first, second))
    if draft.measure_at[first] == draft.measure_at[second]:
        if any_is(between, "and", "or") and not draft.cues & {"versus", "share"}:
            draft.reject(second)  # "A's sales and total sales"
    elif sentence.before(second).is_a("versus") and _is_its_target(draft, first, second):
        sentence.use(sentence.before(second))  # "sales in A by month against target"
    elif any_is(between, "selection", "bounds", "condition", "group"):
        # Only "revenue in A, and orders too" leaves no doubt that A is meant for both.
        is_afterthought = any_is(between, "pause") and sentence.before(second).is_a("and", "pause", "also")
        if not is_afterthought or len(sentence.find("selection", "condition")) > 1:
            draft.reject(second)
    elif any_is(between, "versus") and sentence.find("growth") and not sentence.find("compare"):
        draft.reject(*sentence.find("growth"))  # "how much more is A than B"
    elif any_is(between, "and", "pause", "versus", "also", "or"):
        sentence.use(*(word for word in between if word.is_a("versus") or (word.is_a("or") and count > 2)))
    elif between or not _stand_apart(draft, first, second, count):
        draft.reject(first, second)  # one unknown name, such as "stock turnover", or a ratio of the two


def _check_not_singled_out(draft: Draft, asked: list[Span]) -> None:
    """In "sales and orders, orders excluding A" the filter is for one of them."""
    named = [draft.measure_at[span] for span in asked]
    if len(named) > len(set(named)) > 1 and draft.sentence.after(asked[-1]).is_a("selection", "condition"):
        draft.reject(asked[-1])


def _is_its_target(draft: Draft, first: Span, second: Span) -> bool:
    found = attainment(draft.definitions, draft.measure_at[second])
    is_last = not any(span.start > second.start for span in draft.sentence.find("selection", "condition"))
    return bool(found and found[1] == draft.measure_at[first]) and is_last and not draft.sentence.find("growth")


def _is_part_of_whole(draft: Draft, first: Span, second: Span) -> bool:
    """In "A's sales as a share of total sales" the total drops A. With a second filter or a breakdown it may not."""
    sentence = draft.sentence
    is_share = draft.measure_at[first] == draft.measure_at[second] and any_is(sentence.between(first, second), "share")
    parts = [span for span in sentence.find("selection", "condition", "group") if span.start < second.start]
    parts = [span for span in parts if sentence.after(span) is not second]
    return is_share and len(parts) == 1 and not any_is(sentence.between(first, second), "period", "cumulative")


def _widening_words(draft: Draft, first: Span, second: Span) -> list[Span]:
    """Words that free only the second measure from a filter or period: "A's sales and company-wide orders"."""
    sentence = draft.sentence
    between = sentence.between(first, second)
    kinds = ["all", "total"] if sentence.find("selection", "condition") else []
    if sentence.find("period"):
        kinds.append("cumulative")
    if any_is(between, "period"):
        kinds.append("total")
        between += sentence.trailing(second)  # "sales in 2025 and orders overall"
    own = [*sentence.leading(first), sentence.before(first)]
    return [] if any_is(own, *kinds) else [word for word in between if word.is_a(*kinds)]


def _stand_apart(draft: Draft, first: Span, second: Span, count: int) -> bool:
    left, right = draft.sentence.words(first), draft.sentence.words(second)
    if left[-1].isascii() and right[0].isascii():
        return count > 2
    return first.end < second.start or all(words.endswith(vocabulary().name_endings) for words in (left, right))


def _replace_or_add(draft: Draft, asked: list[Span]) -> None:
    sentence = draft.sentence
    new = list(dict.fromkeys(draft.measure_at.values()))
    sets_beside = draft.follows and bool(new and sentence.find("versus")) and not sentence.find("selection", "period")
    if sets_beside:
        sentence.take("versus")
    adds = sets_beside or "also" in draft.cues or len(draft.measures) < len(draft.last.measures)
    if "also" in draft.cues and draft.measures and set(new) - set(draft.measures):
        draft.reject(*(span for span in sentence.find("selection", "period") if _belongs_to(draft, span, asked)))
    if (
        not new
        and len(draft.measures) == 1
        and not sentence.left_over()
        and not draft.groups
        and "total" not in draft.cues
    ):
        draft.reject(*(word for word in sentence.find("both") if not word.is_transparent))  # of two earlier answers
    only_ranks_by = not asked and "instead" not in draft.cues
    if adds or only_ranks_by or not new or _is_meant_as_well(draft, new):
        _set_measures(draft, list(dict.fromkeys([*draft.measures, *new])))
    elif not calibers.switch_in_place(draft):
        _set_measures(draft, new)
    if draft.follows and not draft.measures and draft.shape != "values":
        raise cannot(_("That would leave no metric to show."))


def _is_meant_as_well(draft: Draft, new: list[Measure]) -> bool:
    """The follow-up "with visits" may want them beside the last figures, or in their place."""
    opening = draft.sentence.earlier(next(iter(draft.measure_at)))
    is_new = {measure.metric for measure in draft.measures}.isdisjoint(measure.metric for measure in new)
    may_add = any(word.is_a("joins") and not any_is(draft.sentence.earlier(word), "selection") for word in opening)
    if not (draft.measures and is_new and may_add) or "instead" in draft.cues or any_is(opening, "about"):
        return False
    sides = (([*draft.measures, *new], True), (new, False))
    options = [(listed(draft.definitions.metric[m.metric].label for m in shown), adds) for shown, adds in sides]
    return draft.choose("as_well", _("Which of these do you mean?"), options)


def _belongs_to(draft: Draft, span: Span, measures: list[Span]) -> bool:
    """Whether a filter or period stands right at one of the measures, as in "also online orders"."""
    return any(near in measures for near in draft.sentence.neighbours(span))


def _set_measures(draft: Draft, measures: list[Measure]) -> None:
    """A threshold keeps its own measure. A ranking moves to the new one, unless the question is about its rows."""
    old = draft.last.measures
    replaced = [measure for measure in old if measure not in measures] if len(old) == 1 else []
    draft.calibers |= {measure.metric: measure.caliber for measure in replaced if measure.caliber}
    draft.measures = measures
    draft.thresholds = [t.model_copy(update={"measure": draft.position(old[t.measure])}) for t in draft.last.thresholds]
    if ranking := draft.last.ranking:
        stays = old[ranking.measure] in measures or "refers" in draft.cues
        draft.ranking = ranking.model_copy(update={"measure": draft.position(old[ranking.measure]) if stays else 0})
