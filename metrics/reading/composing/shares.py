"""Shares: which part is asked about, and what its total keeps."""

from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.query import TIME, Filter, Share
from metrics.reading.composing.draft import Draft
from metrics.reading.outcomes import Alternative
from metrics.reading.spans import Span
from metrics.wording import describe_filter


def read_share(draft: Draft) -> None:
    words = draft.sentence.take("share")
    if not words and not draft.share:
        return
    part = _stated_part(draft, words) if words else _inherited_part(draft)
    split = {name for condition in part for name in draft.context.about(condition)} & set(
        draft.listed_apart or draft.group_by
    )
    if part:
        within = [name for name in draft.groups if name not in split]
    else:
        within = _totalled_within(draft, words)
    if not part and not draft.groups and not draft.segments:
        raise refuse(Code.UNANSWERABLE, _("I cannot tell whose share you want."), _("Name a value or a breakdown."))
    draft.share = Share(part=tuple(part), within=tuple(within))


def _inherited_part(draft: Draft) -> list[Filter]:
    about = draft.context.about
    dimensions = {
        name for condition in (draft.last.share.part if draft.last.share else ()) for name in about(condition)
    }
    return [condition for condition in draft.filters if about(condition) & dimensions]


def _stated_part(draft: Draft, words: list[Span]) -> list[Filter]:
    if draft.segments:
        return []
    if listed := [f for f in draft.filters if f.dimension in draft.listed_apart and f.op == "in"]:
        return listed
    stated = {span: f for span, f in draft.filter_at.items() if f in draft.filters}
    free = {span: f for span, f in stated.items() if not _is_scope(draft, span, words)}
    if draft.group_by:
        # With a breakdown, the groups are the parts, unless a filter stands right at the word: "online share by store".
        doubtful = [
            f
            for span, f in free.items()
            if _stands_at(draft, span, words) and not draft.context.about(f) & set(draft.group_by)
        ]
        return _asked(draft, doubtful, groups_too=True) if doubtful else []
    options = list(free.values()) or list(stated.values()) or draft.filters
    if len(free) > 1:
        # "North, last month, online share": what comes before the period sets the scene.
        last = max(free, key=lambda span: span.start)
        others = [span for span in free if span is not last]
        if (
            all(any(word.is_a("period", "pause") for word in draft.sentence.between(span, last)) for span in others)
            and last.start < words[0].start
        ):
            options = [free[last]]
    if draft.grain and not free:
        return [] if stated or not options else _asked(draft, options, groups_too=True)
    if options and options[0].op not in ("in", "not_in") and len({f.dimension for f in options}) == 1:
        return [f for f in draft.filters if f.dimension == options[0].dimension]
    return _asked(draft, options) if options else []


def _is_scope(draft: Draft, span: Span, words: list[Span]) -> bool:
    """Whether the wording makes this filter part of the total: "in A", "A中", "share of A's sales"."""
    sentence = draft.sentence
    after, before = sentence.after(span), sentence.before(span)
    before = sentence.before(before) if before.is_a("period") else before
    ends = [span, after] if after.is_a("measure", "period") else [span]
    ends += [sentence.after(after)] * (after.is_a("period") and sentence.after(after).is_a("measure"))
    if any(word.is_a("inside") for end in ends for word in sentence.trailing(end)):
        return True
    if before in words and (
        before.is_a("of")
        or (ends[-1].is_a("measure") and any(word.is_a("of") for word in sentence.between(before, span)))
    ):
        return True
    return any(word.is_a("in") for word in sentence.leading_to(span)) or (
        span.senses.get("selection") is not None and span["selection"].negated and bool(draft.group_by)
    )


def _stands_at(draft: Draft, span: Span, words: list[Span]) -> bool:
    sentence = draft.sentence
    after, before = sentence.after(span), sentence.before(span)
    leads = after in words or (after.is_a("measure") and sentence.after(after) in words and before.is_a("group"))
    return leads or before in words or (before.is_a("measure") and sentence.before(before) in words)


def _asked(draft: Draft, options: list[Filter], groups_too: bool = False) -> list[Filter]:
    definitions = draft.context.definitions
    alternatives = [
        Alternative(label=describe_filter(f, definitions), decision=str(index)) for index, f in enumerate(options)
    ]
    if groups_too:
        alternatives.append(
            Alternative(label=_("Each {dimension}").format(dimension=draft.label(draft.groups[-1])), decision="")
        )
    choice = draft.context.decide("share", _("Whose share of the total do you want?"), alternatives)
    return [options[int(choice)]] if choice else []


def _totalled_within(draft: Draft, words: list[Span]) -> list[str]:
    sentence = draft.sentence
    if draft.segments:
        return draft.groups
    inside = [
        name
        for span, name in draft.group_at.items()
        if any(word.is_a("inside") for word in sentence.trailing(span))
        or any(word.is_a("in") for word in sentence.leading_to(span))
    ]
    within = inside if 0 < len(inside) < len(draft.groups) else [TIME] * bool(draft.grain and draft.group_by)
    parts = [name for name in draft.groups if name not in within]
    if len(parts) < 2:
        return within
    if not words and draft.share and draft.group_by == list(draft.last.group_by):
        return list(draft.share.within)
    alternatives = [Alternative(label=_("Of the overall total"), decision="")]
    alternatives += [
        Alternative(label=_("Within each {dimension}").format(dimension=draft.label(name)), decision=name)
        for name in parts
    ]
    choice = draft.context.decide("share_within", _("A share of which total?"), alternatives)
    return [*within, choice] if choice else within
