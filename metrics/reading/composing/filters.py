"""Values and terms as filters, and how they change the filters of the last request."""

from collections.abc import Iterable
from itertools import pairwise

from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.query import TIME, Filter, Segment
from metrics.reading.composing.draft import Draft
from metrics.reading.phrases import Pick, Selection
from metrics.reading.spans import Span


def lift_constraints(draft: Draft) -> None:
    """remove the country filter; 不限渠道; all stores; no ranking"""
    sentence = draft.sentence
    for word in sentence.find("remove", "discard", "instead_of", "replace", "all", "not") if draft.follows else ():
        following = sentence.after(word)
        if following.is_a("all", "top"):
            following = sentence.after(following)
        target = sentence.before(word) if following.is_a("edge", "pause") and word.is_a("discard") else following
        target = (
            sentence.before(target)
            if target.is_a("filter") and target.start < word.start and not sentence.before(target).is_a("edge")
            else target
        )
        if (
            word.is_a("not")
            and not word.is_a("remove")
            and not (target.is_a("group") and target["group"].how == "each")
        ):
            continue
        if word.is_a("replace") and not sentence.after(target).is_a("instead", "period", "selection", "group"):
            continue
        if _lift(draft, word, target):
            sentence.use(word, target, *(tail for tail in [sentence.after(target)] if tail.is_a("filter", "split")))
    if (
        draft.follows
        and {span for span in sentence.spans if not span.is_transparent and not span.is_a("so", "pause")}
        == set(sentence.find("all"))
        != set()
    ):
        if len(draft.filters) + bool(draft.segments) > 1:
            draft.reject(*sentence.find("all"))  # which of the filters?
        draft.filters, draft.segments = [], []


def _lift(draft: Draft, word: Span, target: Span) -> bool:
    if target.is_a("group"):
        return _lift_group(draft, word, target)
    if word.is_a("all"):
        return False
    if target.is_a("selection"):
        lifted = _union(_settled(draft, target))
        before = list(draft.filters)
        draft.filters = [left for condition in before if (left := _minus(condition, lifted))]
        return before != draft.filters or word.is_a("replace")
    if target.is_a("time", "period"):
        draft.period, draft.comparison = None, draft.comparison if word.is_a("replace", "instead_of") else None
    elif target.is_a("rank", "sort"):
        draft.ranking = None
    elif target.is_a("compare", "growth", "versus"):
        draft.comparison = None
    elif target.is_a("share"):
        draft.share = None
    elif target.is_a("split"):
        draft.grain, draft.group_by, draft.ranking, draft.thresholds = None, [], None, []
    elif target.is_a("filter"):
        draft.filters, draft.segments, draft.thresholds = [], [], []
    else:
        return False
    return True


def _lift_group(draft: Draft, word: Span, target: Span) -> bool:
    names = set(target["group"].dimensions)
    kept = [condition for condition in draft.filters if not draft.context.about(condition) & names]
    if kept != draft.filters and target["group"].how == "bare":
        draft.filters = kept
        return True
    if word.is_a("all"):
        return False
    if names.isdisjoint(draft.groups):
        return word.is_a("replace", "remove") and target["group"].how == "bare" and not word.is_a("not")
    draft.group_by = [name for name in draft.group_by if name not in names]
    draft.grain = None if TIME in names else draft.grain
    if not draft.groups:
        draft.ranking, draft.thresholds = None, []
    return True


def read_filters(draft: Draft) -> None:
    sentence = draft.sentence
    spans = sentence.take("selection")
    picks = {span: _settled(draft, span) for span in spans}
    _check_scope(draft, spans)
    lists = _joined_lists(draft, picks)
    for span in sentence.take("condition"):
        draft.filter_at[span] = span["condition"]
    for span, chosen in lists.items():
        draft.filter_at[span] = _union(chosen, negated=span["selection"].negated)
    stated = list(draft.filter_at.values())
    _check_consistent(draft, stated)
    for span in list(draft.filter_at):
        _place(draft, span, stated)
    _split(draft, lists)
    for word in sentence.find("by", "each"):
        if sentence.after(word) in spans and word.is_a("by"):
            sentence.use(word)
    if any(condition.op == "not_in" for condition in stated):
        sentence.take("other")
    sentence.use(*(word for word in sentence.find("filter") if stated or draft.thresholds))


def _settled(draft: Draft, span: Span) -> list[Segment]:
    """Each pick as a filter on one dimension, under the label that it would have in a row of its own."""
    selection: Selection = span["selection"]
    first = selection.picks[0]
    options = {min(draft.context.about(meaning)): meaning for meaning in first.meanings}
    if len(first.meanings) > len(options):
        draft.reject(span)
    in_force = {name for condition in _in_force(draft) for name in draft.context.about(condition)}
    names = [name for name in options if name in in_force] or list(options)
    dimension = draft.nearest(names, first.words, also=_suggested_by_group(draft, span))
    return [_segment(draft, pick, dimension) for pick in selection.picks]


def _in_force(draft: Draft) -> list[Filter]:
    return [*draft.filters, *(segment.filter for segment in draft.segments)]


def _suggested_by_group(draft: Draft, span: Span) -> list[str]:
    """In "by supplier in Germany", the breakdown may also say whose Germany is meant."""
    before = draft.sentence.before(span)
    if not before.is_a("group") or before["group"].grain or span["selection"].named:
        return []
    beside = {draft.context.definitions.dimension[name].dataset for name in before["group"].dimensions}
    return [
        m.dimension
        for m in span["selection"].picks[0].meanings
        if m.dimension and draft.context.definitions.dimension[m.dimension].dataset in beside
    ]


def _segment(draft: Draft, pick: Pick, dimension: str) -> Segment:
    meaning = next((m for m in pick.meanings if dimension in draft.context.about(m)), pick.meanings[0])
    return Segment(label=str(meaning.values[0]) if pick.is_value else pick.words, filter=meaning)


def _union(parts: Iterable[Segment], negated: bool = False) -> Filter:
    filters = [part.filter for part in parts]
    return Filter(
        dimension=next((f.dimension for f in filters if f.dimension), None),
        op="not_in" if negated else "in",
        values=tuple(dict.fromkeys(value for f in filters for value in f.values)),
        terms=tuple(dict.fromkeys(term for f in filters for term in f.terms)),
    )


def _minus(condition: Filter, lifted: Filter) -> Filter | None:
    values = tuple(v for v in condition.values if condition.dimension != lifted.dimension or v not in lifted.values)
    terms = tuple(term for term in condition.terms if term not in lifted.terms)
    update = {"values": values, "terms": terms, "dimension": condition.dimension if values else None}
    return condition.model_copy(update=update) if values or terms else None


def _check_scope(draft: Draft, spans: list[Span]) -> None:
    """ "A and total revenue" wants two figures, and "A or B" across dimensions is no single filter."""
    sentence = draft.sentence
    for span in spans:
        for joint, step in ((sentence.after(span), sentence.after), (sentence.before(span), sentence.before)):
            other = step(joint)
            if not joint.is_a("and", "versus") or span["selection"].negated:
                continue
            whole = other.is_a("all", "other") and not sentence.after(other).is_a("group")
            ends = sorted((joint, other), key=lambda s: s.start)
            if (
                whole
                or other.is_a("other")
                or (not draft.follows and any(w.is_a("total") for w in sentence.between(*ends)))
            ):
                draft.reject(joint)
        if span["selection"].negated and "also" in draft.cues and not draft.follows:
            draft.reject(span)  # "besides A, also B"


def _joined_lists(draft: Draft, picks: dict[Span, list[Segment]]) -> dict[Span, list[Segment]]:
    """Selections that are compared become one list, even across dimensions or with the metric between them."""
    sentence = draft.sentence
    lists = dict(picks)
    positive = [span for span in picks if not span["selection"].negated]
    for first, second in reversed(list(pairwise(positive))):
        between = sentence.between(first, second)
        versus = [word for word in between if word.is_a("versus")]
        same = draft.context.about(_union(picks[first])) & draft.context.about(_union(picks[second]))
        joined = any(word.is_a("and", "or") for word in between)
        wants_rows = bool(sentence.find("versus", "apart"))
        if (versus and (same or sentence.after(first) is versus[0] is sentence.before(second))) or (
            joined
            and wants_rows
            and (same or (len(between) == 1 and not sentence.find("group") and len(sentence.find("period")) < 2))
        ):
            lists[first] = [*lists[first], *lists.pop(second)]
    for span, chosen in lists.items():
        dimensions = {segment.filter.dimension for segment in chosen} - {None}
        if len(dimensions) > 1 or not frozenset.intersection(*(draft.context.about(s.filter) for s in chosen)):
            draft.segments = chosen
            sentence.take("versus", "apart")
            return {other: rest for other, rest in lists.items() if other is not span}
    return lists


def _check_consistent(draft: Draft, filters: list[Filter]) -> None:
    """Two lists of one dimension's values, not joined into one, were surely not meant to hold both at once."""
    plain = [f.dimension for f in filters if f.op in ("in", "not_in") and not f.terms]
    for name in {f.dimension for f in filters if f.op == "in" and not f.terms}:
        if name and plain.count(name) > 1:
            message = _("The question limits {dimension} in two ways, and I cannot tell how they combine.")
            raise refuse(Code.UNANSWERABLE, message.format(dimension=draft.label(name)))


def _place(draft: Draft, span: Span, stated: list[Filter]) -> None:
    """Put a stated filter among those that the last request had on the same dimension."""
    new, about = draft.filter_at[span], draft.context.about
    rivals = [old for old in draft.filters if about(old) & about(new) and old not in stated]
    split_rival = any(about(segment.filter) & about(new) for segment in draft.last.segments) and draft.segments == list(
        draft.last.segments
    )
    adds = "also" in draft.cues or (bool(draft.sentence.find("versus")) and not draft.sentence.find("period"))
    kept = [old for old in draft.filters if old not in rivals]
    if new.op == "not_in":
        kept += _after_exclusion(draft, span, rivals)
    elif new.op == "in" and adds and (rivals or split_rival):
        if split_rival:
            rivals, draft.segments = [_union(draft.segments)], []
            draft.cues |= {"apart"}
        widened = [_widened(draft, span, old, new) for old in rivals]
        kept += filter(None, widened)
        draft.filter_at[span] = next((f for f in widened if f and f.op == "in"), new)
    elif (
        new.op == "in" and "also" in draft.cues and draft.follows and not draft.measure_at and "only" not in draft.cues
    ):
        draft.reject(span)  # "also A" with no list to add it to: a wider figure, or a narrower one?
    else:
        if split_rival:
            draft.segments = []
        kept.append(new)
    draft.filters = kept


def _after_exclusion(draft: Draft, span: Span, rivals: list[Filter]) -> list[Filter]:
    new = draft.filter_at[span]
    if draft.cues & {"instead", "about"}:
        rivals = [old for old in rivals if old.op != "not_in"]
    draft.segments = [segment for segment in draft.segments if _minus(segment.filter, new)]
    emptied = [old for old in rivals if old.op == "in" and not _minus(old, new)]
    rest = [left for old in rivals if (left := _minus(old, new) if old.op == "in" else old)]
    if emptied and span["selection"].discarded:
        return rest
    shortened = any(old.op == "in" and not old.terms and not new.terms and old not in emptied for old in rivals)
    return rest if shortened else [*rest, new]


def _widened(draft: Draft, span: Span, old: Filter, new: Filter) -> Filter | None:
    if old.op == "in" and (old.dimension == new.dimension or None in (old.dimension, new.dimension)):
        return _union(Segment(label="", filter=f) for f in (old, new))
    if old.op != "not_in" or (left := _minus(old, new)) == old or "also" not in draft.cues:
        draft.reject(span)
    return left


def _split(draft: Draft, lists: dict[Span, list[Segment]]) -> None:
    """Several values give one total, unless the question wants a row for each."""
    sentence = draft.sentence
    words = [
        word
        for word in sentence.find("versus", "apart", "each", "split", "which")
        if not (word.is_a("versus") and (len(sentence.find("period")) > 1 or sentence.after(word).is_a("compare")))
        and not (
            word.is_a("each")
            and sentence.after(word).is_a("counter", "area", "measure")
            and not sentence.trailing(word)
            and not sentence.before(word).is_a("selection")
        )
        and not (word.is_a("which") and not sentence.find("rank"))
    ]
    lists_now = {span: draft.filter_at[span] for span in lists}
    several = [
        f
        for f in (list(lists_now.values()) or (draft.filters if words else []))
        if f.op == "in" and _count(draft, f, lists) > 1
    ]
    compared = [lists_now[span] for span in lists if span["selection"].compared]
    has_groups = any(span["group"].how == "each" for span in sentence.find("group"))
    asked = [word for word in words if not (word.is_a("split") and has_groups)]
    ranked = sentence.find("rank", "sort") and not sentence.find("group") and not draft.groups
    for condition in several if asked or ranked or "apart" in draft.cues else compared:
        _give_rows(
            draft,
            condition,
            next((lists[span] for span in lists if lists_now[span] == condition == _union(lists[span])), None),
        )
    if several:
        sentence.use(*asked)


def _count(draft: Draft, condition: Filter, lists: dict[Span, list[Segment]]) -> int:
    said = next((chosen for chosen in lists.values() if _union(chosen) == condition), None)
    return len(said) if said else len(condition.values) + len(condition.terms)


def _give_rows(draft: Draft, condition: Filter, said: list[Segment] | None) -> None:
    is_plain = not condition.terms and all(
        len(s.filter.values) == 1 or s.label in map(str, s.filter.values) for s in said or ()
    )
    if condition.dimension and is_plain:
        if condition.dimension not in draft.group_by:
            draft.group_by.append(condition.dimension)
        draft.listed_apart.append(condition.dimension)
        return
    if draft.segments:
        raise refuse(Code.UNANSWERABLE, _("I can set only one list of glossary terms side by side at a time."))
    terms = draft.context.definitions.term
    draft.segments = said or [
        *(Segment(label=terms[name].label, filter=Filter(terms=(name,))) for name in condition.terms),
        *(Segment(label=str(v), filter=Filter(dimension=condition.dimension, values=(v,))) for v in condition.values),
    ]
    draft.filters.remove(condition)
