"""Which groups the result has, and which of them a ranking or threshold picks from."""

from itertools import pairwise

from metadata.language import gettext as _
from metadata.language import listed
from metrics.periods.calendar import Grain
from metrics.query import TIME, Filter
from metrics.reading.composing.draft import Draft, cannot
from metrics.reading.composing.lists import is_one_value
from metrics.reading.composing.nouns import drop_nouns, is_head
from metrics.reading.composing.rankings import two_steps
from metrics.reading.phrases import Group
from metrics.reading.spans import Span, any_is

_ABOUT_GROUPS = ("rank", "sort", "bounds", "share")


def read_breakdowns(draft: Draft) -> None:
    sentence = draft.sentence
    for span in sentence.find("group"):
        _check_not_counted(draft, span)
        if _is_restated(draft, span):
            sentence.use(span)
    spans = sentence.take("group")
    for first, second in pairwise(spans):
        is_next = sentence.after(first, past=("pause", "instead")) is second
        if is_next and any_is(sentence.between(first, second), "instead", "corrects"):
            draft.reject(first, second)  # "by city, I mean by sport"
    subject = _subject(draft, spans)
    sure = [span for span in spans if span["group"].how != "bare" or span is subject]
    spans = [span for span in spans if span in sure or not any(span["group"].is_like(s["group"]) for s in sure)]
    draft.group_at = {span: _name(draft, span) for span in spans if span in sure or _is_wanted(draft, span, bool(sure))}
    draft.subject = draft.group_at[subject] if subject else None
    if draft.follows:
        _make_room(draft)
        draft.filters = [condition for condition in draft.filters if not _leaves_one_group(draft, condition)]
    _add(draft)
    drop_nouns(draft)
    if draft.groups or draft.segments or len(draft.measures) > 1:
        sentence.take("apart", "split", "down")
        sentence.use(*(word for word in sentence.find("each") if _names_no_group(draft, word)))
    sentence.take("all")


def _names_no_group(draft: Draft, each: Span) -> bool:
    """As in 各是多少 and "how much each"."""
    trailing = draft.sentence.trailing(each)
    if any_is(trailing[:2], "asks", "many"):
        return True
    return draft.sentence.after(each).is_a("edge", "pause", "share") and not any_is(trailing[:1], "filler")


def _check_not_counted(draft: Draft, span: Span) -> None:
    """A list of the groups would not answer "how many stores ..."."""
    sentence = draft.sentence
    counts = any_is(sentence.leading(span), "many")
    counts |= any_is(sentence.trailing(span)[:1], "many") and sentence.ends_clause(span)
    if counts and span["group"].how == "bare":
        draft.reject(span)


def _is_restated(draft: Draft, span: Span) -> bool:
    """Whether it says nothing new: "the month of March", "order date in 2025", "by order date, monthly"."""
    sentence, group = draft.sentence, span["group"]
    periods = [
        near["period"].period for near in sentence.neighbours(span) if near.is_a("period") and group.how == "bare"
    ]
    if group.grain:
        return not sentence.find("rank") and any(period and period.unit is group.grain for period in periods)
    if not _is_time(draft, group):
        return False
    for measure in draft.measures:
        own = draft.context.reach.time_dimensions(measure.metric, measure.caliber)
        if not own or not own <= set(group.dimensions):
            metric, dimension = draft.definitions.metric[measure.metric].label, draft.label(group.dimensions[0])
            raise cannot(_("{metric} is not counted by {dimension}.").format(metric=metric, dimension=dimension))
    return bool(periods) or any(other["group"].grain for other in sentence.find("group"))


def _is_time(draft: Draft, group: Group) -> bool:
    return bool(group.grain) or draft.definitions.dimension[group.dimensions[0]].type == "time"


def _is_number(draft: Draft, span: Span) -> bool:
    group: Group = span["group"]
    return not group.grain and draft.definitions.dimension[group.dimensions[0]].type == "number"


def _name(draft: Draft, span: Span) -> str:
    group: Group = span["group"]
    return TIME if _is_time(draft, group) else draft.nearest(group.dimensions, draft.sentence.words(span))


def _subject(draft: Draft, spans: list[Span]) -> Span | None:
    asked = [span for span in spans if span["group"].how == "which"]
    bare = [span for span in spans if span["group"].how == "bare"]
    if not asked and not draft.sentence.find("rank", "sort", "direction", "bounds"):
        return next((span for span in bare if _has_moved(draft, span)), None)
    candidates = asked or [span for span in bare if not is_head(draft, span)]
    if not candidates:
        # In "large stores' top categories, by region" the stores are not ranked; in "top 3 large stores" they are.
        has_other = any(span["group"].how == "each" and not span["group"].grain for span in spans)
        candidates = [
            span for span in bare if not has_other or draft.sentence.before(span, ("selection",)).is_a("rank")
        ]
    if len({span["group"].dimensions for span in candidates}) > 1:
        draft.reject(*candidates)
    for span in candidates:
        if _is_number(draft, span) and not asked:
            draft.reject(span)  # "the highest price" ranks by the number, not its values by a metric
    return candidates[0] if candidates else None


def _has_moved(draft: Draft, span: Span) -> bool:
    """stores that grew; stores where sales grew; 下降的门店; 有没有门店下降"""
    sentence = draft.sentence
    moved = [word for word in sentence.find("growth") if word["growth"] != "any"]
    before, after = (word in moved for word in sentence.neighbours(span))
    is_described = any_is(sentence.trailing(span)[:1], "seeks", "having") and span["group"].plural
    is_sought = is_described or any_is(sentence.leading(span), "whether")
    return before or (after and span["group"].plural) or (is_sought and any(word.start > span.start for word in moved))


def _is_wanted(draft: Draft, span: Span, has_others: bool) -> bool:
    """A dimension that is named with no "by": "store revenue" may want a row for each store, or one total."""
    sentence = draft.sentence
    if _is_number(draft, span) and sentence.after(span).is_a("period"):
        draft.reject(span)  # "area between 2000 and 2020" names no years
    is_dated = sentence.touching(span, -1).is_a("article", "adjective", "both") or sentence.touching(span, 1).is_a(
        "middle"
    )
    if span["group"].grain and is_dated:
        draft.reject(span)  # "and the quarter?", "the next day" and 月中 are periods, and no breakdowns
    described = is_head(draft, span) or sentence.before(span).is_a("all", "other")
    if described and (has_others or draft.listed_apart or draft.segments):
        return False
    compares_rows = sentence.find("versus") and len(sentence.find("period")) < 2 and not described
    if compares_rows or sentence.find("apart", "split", "each") or not draft.measures:
        return True
    if (draft.follows and not described and not draft.measure_at) or _is_a_keyword(draft, span):
        return True
    if span["group"].grain or (sentence.find("rank", "bounds") and not described):
        draft.reject(span)
    if not (sentence.find("share", "details") or "list" in draft.cues):
        if described:
            return False
    elif not is_head(draft, span):
        return True
    label = draft.label(span["group"].dimensions[0])
    prompt = _("Do you want a row for each {dimension}, or one total?").format(dimension=label)
    options = [(_("By {dimension}").format(dimension=label), True), (_("One total"), False)]
    return draft.choose(f"breakdown:{sentence.words(span)}", prompt, options)


def _is_a_keyword(draft: Draft, span: Span) -> bool:
    """Set apart by commas, or in Chinese by spaces: "2025, city, revenue"."""
    text = f",{draft.sentence.text},"
    left, right = text[: span.start + 1], text[span.end + 1 :]
    if text[span.end].isascii():
        left, right = left.rstrip(), right.lstrip()
    return left[-1] in ", " and right[0] in ", "


def _make_room(draft: Draft) -> None:
    """In a follow-up a breakdown is added, unless the wording replaces it."""
    old = [name for name in draft.groups if name not in draft.listed_apart]
    new = [name for name in draft.group_at.values() if name not in draft.groups]
    if "total" in draft.cues and not (draft.group_at or draft.filter_at or draft.sentence.find(*_ABOUT_GROUPS)):
        _add_up(draft)
    elif "total" in draft.cues and not (draft.group_at or draft.sentence.find(*_ABOUT_GROUPS)):
        summed = {name for f in draft.filter_at.values() if f.op == "in" for name in draft.context.about(f)}
        draft.group_by = [
            name for name in draft.group_by if name not in summed or name not in old
        ]  # "A and B combined"
        if draft.ranking and not draft.groups:
            _undo_breakdowns(draft)
    elif old and new and draft.last_picked and "refers" in draft.cues:
        raise two_steps()
    elif _wants_no_others(draft):
        keep_groups(draft, [name for name in draft.groups if name in (*draft.group_at.values(), *draft.listed_apart)])
    elif old and new and _replaces(draft, old, new):
        draft.grain = draft.grain if draft.group_by else None
        draft.group_by = list(draft.listed_apart) if TIME not in new or not draft.last.grain else draft.group_by
    elif old and new and draft.last_picked and not draft.sentence.find("rank"):
        raise two_steps()


def _wants_no_others(draft: Draft) -> bool:
    """just by city; 只按城市"""
    sentence = draft.sentence
    if draft.filter_at or draft.last_picked or draft.segments or sentence.find("period", *_ABOUT_GROUPS):
        return False
    return any(sentence.touching(span, step).is_a("only") for span in draft.group_at for step in (-1, 1))


def _leaves_one_group(draft: Draft, condition: Filter) -> bool:
    """After a question about one city, "which city is highest?" is about all of them."""
    is_inherited = condition in draft.last.filters and condition not in draft.filter_at.values()
    return is_inherited and is_one_value(condition) and condition.dimension in draft.group_at.values()


def _add_up(draft: Draft) -> None:
    """The wording "all cities combined" adds up the cities alone. A plain "in total" undoes every breakdown."""
    named = {name for span in draft.sentence.spans if span.is_a("group") for name in span["group"].dimensions}
    kept = [name for name in draft.groups if name not in named]
    if kept and not named and len(draft.filters) < len(draft.last.filters):
        options = [(_by(draft, kept), kept), (_("One total"), [])]  # "company-wide total"
        kept = draft.choose("add_up", _("Which of these do you mean?"), options)
    elif not named:
        kept = []
    keep_groups(draft, kept)


def _by(draft: Draft, groups: list[str]) -> str:
    return _("By {dimension}").format(dimension=listed(map(draft.label, groups)))


def keep_groups(draft: Draft, kept: list[str]) -> None:
    """Adds up over the others."""
    if not kept or draft.segments or (kept != draft.groups and draft.last_picked):
        _undo_breakdowns(draft)
    else:
        draft.grain = draft.grain if TIME in kept else None
        draft.group_by = [name for name in kept if name != TIME]


def _undo_breakdowns(draft: Draft) -> None:
    if draft.last_picked:
        raise two_steps()
    if draft.segments:
        draft.reject(*draft.sentence.find("total"))
    draft.grain, draft.group_by, draft.ranking = None, [], None


def _replaces(draft: Draft, old: list[str], new: list[str]) -> bool:
    if len(draft.groups) < len(draft.last.group_by) + bool(draft.last.grain) and not draft.last_picked:
        return False  # "switch city to sport" has named the one that goes
    if "instead" in draft.cues or (draft.last_picked and "about" in draft.cues):
        return True
    names_old = not set(old).isdisjoint(draft.group_at.values())
    if "corrects" in draft.cues and not ("also" in draft.cues or names_old or draft.subject or draft.last_picked):
        kept = [TIME] if draft.grain and draft.group_by else []
        ways = [(_by(draft, [*kept, *new]), True), (_by(draft, [*old, *new]), False)]
        return draft.choose("corrects", _("Which of these do you mean?"), ways)
    if draft.subject not in new or names_old:
        return False
    if draft.last_picked:
        return True
    groups = listed(map(draft.label, old))
    options = [(_("Overall"), True), (_("Within each {dimension}").format(dimension=groups), False)]
    return draft.choose("within", _("How should the groups be ranked?"), options)


def _add(draft: Draft) -> None:
    grains = {span: span["group"].grain or Grain.DAY for span, name in draft.group_at.items() if name == TIME}
    if len(set(grains.values())) > 1:
        draft.reject(*grains)
    draft.grain = next(iter(grains.values()), draft.grain)
    draft.group_by = list(dict.fromkeys(name for name in (*draft.group_by, *draft.group_at.values()) if name != TIME))
