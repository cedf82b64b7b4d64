"""Shares: which part is asked about, and what its total keeps."""

from metadata.language import gettext as _
from metrics.query import TIME, Filter, Share
from metrics.reading.composing.draft import Draft, cannot
from metrics.reading.composing.lists import is_one_value
from metrics.reading.spans import Sentence, Span, any_is
from metrics.wording import describe_filter


def read_share(draft: Draft) -> None:
    words = draft.sentence.take("share")
    is_a_rate = all(draft.definitions.metric[measure.metric].unit == "percent" for measure in draft.measures)
    bare = [word for word in words if word.is_a("percent") and not any_is(draft.sentence.trailing(word), "of")]
    if draft.measures and is_a_rate:
        words = [word for word in words if word not in bare]
    elif bare == words and draft.last.comparison and not draft.filter_at:
        draft.reject(*bare)  # after a comparison, "as a percentage" may want the growth
    if not words and not draft.share:
        return
    draft.reject(*(word for word in words if _is_of_a_change(draft.sentence, word)))
    part = (_divided_by_another(draft, words[0]) or _stated_part(draft, words)) if words else _inherited_part(draft)
    part = part or _picked_groups(draft)
    if part:
        own = {name for condition in part for name in draft.context.about(condition)}
        within = [name for name in draft.groups if name not in own]
    elif draft.group_by or draft.segments or _has_several_buckets(draft):
        within = _totalled_within(draft, bool(words))
    else:
        raise cannot(_("I cannot tell whose share you want."), _("Name a value or a breakdown."))
    draft.share = Share(part=tuple(part), within=tuple(within))


def _is_of_a_change(sentence: Sentence, word: Span) -> bool:
    """A's part in the growth is not its share of the total. "A's share grew" and "growth in A's share" are that."""
    past: tuple[str, ...] = ("compare", "versus", "period", "selection")
    if any_is(sentence.earlier(word), "how", "why"):
        past += ("measure",)  # "how did A's share of sales change"
    for change in (span for span in sentence.spans if span.is_a("growth")):
        if any_is(sentence.between(word, change), "and", "pause", "also"):
            continue
        is_subject = sentence.after(word, past) is change
        is_object = sentence.before(word, past) is change and any_is(sentence.trailing(change), "in")
        if not (is_subject or is_object):
            return True
    return False


def _divided_by_another(draft: Draft, word: Span) -> list[Filter]:
    """After A's figure, "as a percent of B", 占B的多少 and 是B的百分之多少 make A the part."""
    sentence = draft.sentence
    before, after = sentence.neighbours(word)
    if not draft.follows or draft.measure_at or len(draft.filter_at) + after.is_a("period") > 1:
        return []
    is_of = word.is_a("of") or any_is(sentence.trailing(word), "of")
    if is_of and after.is_a("period"):
        draft.reject(word)  # the part and the total have one period
    if is_of and word.is_a("of", "percent") and after in draft.filter_at:
        whole = after
    elif before in draft.filter_at and _is_equated(sentence, before):
        whole = before
    else:
        return []
    earlier = [*draft.last.filters, *(draft.last.share.part if draft.last.share else ())]
    if any(old not in draft.filters for old in earlier):
        draft.reject(word)  # B has taken the place of A
    may_be_the_part = earlier and sentence.words(word).isascii()  # "percent of B?"
    return _asked(draft, [*earlier, draft.filter_at[whole]] if may_be_the_part else earlier)


def _is_equated(sentence: Sentence, span: Span) -> bool:
    return sentence.touching(span, -1).is_a("part") and sentence.touching(span, 1).is_a("possessive")


def _has_several_buckets(draft: Draft) -> bool:
    """One month is always all of itself."""
    return bool(draft.grain) and not (draft.period and (draft.period.unit, draft.period.units) == (draft.grain, 1))


def _inherited_part(draft: Draft) -> list[Filter]:
    about = draft.context.about
    dimensions = {name for condition in (draft.share.part if draft.share else ()) for name in about(condition)}
    return [part for part in draft.filters if about(part) & dimensions and part not in draft.last.filters]


def _picked_groups(draft: Draft) -> list[Filter]:
    """After shares by city, "and A?" wants its share of all cities, and not the 100% that it has of itself."""
    picked = draft.filter_at.values() if draft.share else ()
    return [
        condition
        for condition in draft.filters
        if condition.op == "in" and [condition.dimension] == draft.group_by and not condition.terms
        if is_one_value(condition) or condition in picked
    ]


def _stated_part(draft: Draft, words: list[Span]) -> list[Filter]:
    if draft.segments:
        return []
    if listed := [f for f in draft.filters if f.dimension in draft.listed_apart and f.op == "in"]:
        return listed
    stated = {span: condition for span, condition in draft.filter_at.items() if condition in draft.filters}
    free = {span: condition for span, condition in stated.items() if not _is_scope(draft, span, words)}
    if draft.group_by:
        # The groups are the parts, unless a filter stands right at the word: "online share by store".
        apart = {span: f for span, f in free.items() if draft.context.about(f).isdisjoint(draft.group_by)}
        return _asked(draft, [f for span, f in apart.items() if _stands_at(draft, span, words)], groups_too=True)
    if draft.grain and not free:
        return _asked(draft, [] if stated else draft.filters, groups_too=True)
    marked = _asked_for(draft, free, words[0]) or _after_the_scene(draft, free, words[0])
    return _asked(draft, marked or list((free or stated).values()) or draft.filters)


def _asked_for(draft: Draft, free: dict[Span, Filter], word: Span) -> list[Filter]:
    """of A's sales, what share came from B; A有多少比例来自B"""
    sentence, part = draft.sentence, draft.sentence.after(word)
    is_asked = sentence.touching(word, -1).is_a("which", "many") and not any_is(sentence.spans, "contributes")
    is_led = any_is(sentence.leading(part), "part") and not any_is(sentence.leading(part), "of")
    return [free[part]] if is_asked and is_led and [s for s in free if s.start > word.start] == [part] else []


def _after_the_scene(draft: Draft, free: dict[Span, Filter], word: Span) -> list[Filter]:
    """In "north, last month, online share" what comes before the period only sets the scene."""
    *others, last = sorted(free, key=lambda span: span.start) or [word]
    is_set_off = all(any_is(draft.sentence.between(span, last), "period", "pause") for span in others)
    return [free[last]] if others and is_set_off and last.start < word.start else []


def _is_scope(draft: Draft, span: Span, words: list[Span]) -> bool:
    """Whether the wording makes this filter part of the total: "in A", "A的销售额中", "share of A's sales"."""
    sentence = draft.sentence
    before, after = sentence.before(span, past=("period",)), sentence.after(span, past=("period",))
    phrase = [span, *sentence.between(span, after), after] if after.is_a("measure") else [span]
    if any(any_is(sentence.trailing(end), "inside") for end in phrase) or any_is(sentence.leading(span), "in"):
        return True
    if sentence.starts_clause(span) and any_is(sentence.leading(span)[:1], "of") and after.is_a("measure"):
        return True  # "of A's sales, what share was B"
    if before in words:
        has_subject = any(other.start < before.start for other in draft.filter_at)
        if has_subject and sentence.touching(before, -1).is_a("which") and any_is(sentence.leading(span), "of"):
            return True  # "A's sales are what percent of B"
        return before.is_a("of") or (after.is_a("measure") and any_is(sentence.between(before, span), "of"))
    return bool(draft.group_by) and draft.filter_at[span].op == "not_in"


def _stands_at(draft: Draft, span: Span, words: list[Span]) -> bool:
    sentence = draft.sentence
    after = sentence.after(span, past=("measure",) if sentence.before(span).is_a("group") else ())
    return after in words or sentence.before(span, past=("measure",)) in words


def _asked(draft: Draft, filters: list[Filter], groups_too: bool = False) -> list[Filter]:
    """Both bounds of one number are one part."""
    about = draft.context.about
    parts = {
        tuple(g for g in draft.filters if g == f or (f.op != "in" and about(g) == about(f) and g.op != "in")): None
        for f in filters
    }
    options = [(", ".join(describe_filter(f, draft.definitions) for f in part), [*part]) for part in parts]
    if groups_too:
        options.append((_("Each {dimension}").format(dimension=draft.label(draft.groups[-1])), []))
    return draft.choose("share", _("Whose share of the total do you want?"), options) if options else []


def _totalled_within(draft: Draft, is_stated: bool) -> list[str]:
    sentence = draft.sentence
    if draft.segments:
        return draft.groups
    inside = [
        name
        for span, name in draft.group_at.items()
        if any_is(sentence.trailing(span), "inside") or any_is(sentence.leading(span), "in")
    ]
    by_default = [TIME] if draft.grain and draft.group_by else []
    within = inside if 0 < len(inside) < len(draft.groups) else by_default
    parts = [name for name in draft.groups if name not in within]
    if len(parts) < 2:
        return within
    if not is_stated and draft.share and draft.group_by == list(draft.last.group_by):
        return list(draft.share.within)
    options = [(_("Of the overall total"), within)]
    options += [(_("Within each {dimension}").format(dimension=draft.label(name)), [*within, name]) for name in parts]
    return draft.choose("share_within", _("A share of which total?"), options)
