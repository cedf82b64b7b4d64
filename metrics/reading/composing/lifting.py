"""Follow-ups that take something away: "remove the country filter", "不限渠道", "all stores", "no ranking"."""

from metrics.query import TIME
from metrics.reading.composing.draft import Draft
from metrics.reading.composing.lists import minus, settle, union
from metrics.reading.phrases import Rank
from metrics.reading.spans import Sentence, Span

_UNCUT = {"limit": None, "within": ()}


def lift_constraints(draft: Draft) -> None:
    sentence = draft.sentence
    if not draft.follows:
        return
    for word in sentence.find("remove", "discard", "instead_of", "replace", "all", "not"):
        target = _target(draft, word)
        if _may_lift(draft, word, target) and _lift(draft, word, target):
            sentence.use(word, target)
            sentence.use_beside(target, "filter", "split")
            sentence.use_beside(word, "filter")
        elif word.is_a("growth") and target.is_a("period", "rank") and _is_a_command(sentence, word):
            draft.reject(word)
    for word in sentence.find("instead"):  # A改成B
        old, new = sentence.neighbours(word)
        are_alike = any(old in sentence.find(kind) and new.is_a(kind) for kind in ("selection", "period", "group"))
        if are_alike and _lift(draft, word, old):
            sentence.use(old)
    everything = sentence.find("all")
    shows_all = any(not word.is_a("everywhere") for word in everything)
    if shows_all and draft.last_picked and _says_only_all(draft):
        draft.ranking, draft.thresholds = draft.ranking and draft.ranking.model_copy(update=_UNCUT), []
    elif everything and everything == sentence.left_over():
        if len(draft.filters) + bool(draft.segments) > 1:
            draft.reject(*everything)  # which of the filters?
        draft.filters, draft.segments = [], []


def _is_a_command(sentence: Sentence, word: Span) -> bool:
    """The "drop" of "drop March" is no fall, unlike that of "any drop in March?"."""
    return sentence.starts_clause(word) and all(span.is_a("article") for span in sentence.trailing(word))


def _says_only_all(draft: Draft) -> bool:
    """show all; all stores"""
    return all(
        span.is_a("all") or (span.is_a("group") and set(span["group"].dimensions) & set(draft.groups))
        for span in draft.sentence.left_over()
    )


def _target(draft: Draft, word: Span) -> Span:
    sentence = draft.sentence
    if word.is_a("discard", "remove") and sentence.after(word, past=("filter",)).is_a("edge", "pause"):
        named = sentence.before(word, past=("filter",))  # 把渠道条件去掉; 渠道不用限制
        if not named.is_a("edge", "replace", "pause", "so"):
            return named
        if sentence.before(word).is_a("filter"):
            return sentence.before(word)
    named = sentence.after(word, past=("all", "filter"))  # "remove the filter on channel"
    return named if named.is_a("group", "selection") else sentence.after(word, past=("all",))


def _may_lift(draft: Draft, word: Span, target: Span) -> bool:
    if word.is_a("replace"):  # "change the period to ..." names what it replaces
        return draft.sentence.after(target).is_a("instead", "period", "selection", "group")
    if word.is_a("all"):
        return target.is_a("group")
    if word.is_a("not") and target.is_a("period"):  # 不是3月，是4月
        return target["period"].period == draft.last.period and _names_a_period_outside(draft)
    return word.is_a("remove", "discard", "instead_of") or (target.is_a("group") and target["group"].how == "each")


def _names_a_period_outside(draft: Draft) -> bool:
    last, said = draft.last.period, [span["period"].period for span in draft.sentence.find("period")]
    return any(last and period and (period.start > last.end or period.end < last.start) for period in said)


def _lift(draft: Draft, word: Span, target: Span) -> bool:
    if target.is_a("group"):
        return _lift_dimension(draft, word, target)
    if target.is_a("selection"):
        lifted, before = union(settle(draft, target)), draft.filters
        draft.filters = [left for condition in before if (left := minus(condition, lifted))]
        if word.is_a("replace", "instead", "instead_of") and any(left not in before for left in draft.filters):
            draft.cues |= {"also"}  # the new value joins what is left of the list
        return before != draft.filters
    if target.is_a("time", "period"):
        if not draft.sentence.find("period") or draft.sentence.find("period") == [target]:
            return _lift_period(draft, target)
    elif target.is_a("rank", "sort"):
        if target.is_a("rank") and len(draft.sentence.find("rank")) == 1 and not _is_the_cut(draft, target["rank"]):
            return False
        draft.ranking = None
    elif target.is_a("compare", "growth", "versus"):
        draft.comparison = None
    elif target.is_a("share"):
        draft.share = None
    elif target.is_a("split"):
        draft.grain, draft.group_by, draft.ranking, draft.thresholds = None, [], None, []
    elif target.is_a("filter") and not draft.sentence.find("group", "selection"):
        draft.filters, draft.segments, draft.thresholds = [], [], []
    else:
        return False
    return True


def _lift_period(draft: Draft, target: Span) -> bool:
    """After a whole year, "drop March" wants that month left out, and not the period lifted."""
    said, other = target["period"].period if target.is_a("period") else None, draft.comparison
    if said and other and other.period == said:
        draft.comparison = None
    elif said is None or (said == draft.period and not (other and other.period)):
        draft.period, draft.comparison = None, None
    else:
        return False
    return True


def _is_the_cut(draft: Draft, rank: Rank) -> bool:
    """After a top 3, "drop the top 3" lifts it. "Drop the top one" wants that group left out."""
    last = draft.ranking
    return bool(last and rank.count and (last.limit, last.descending) == (rank.count, rank.descending))


def _lift_dimension(draft: Draft, word: Span, target: Span) -> bool:
    """Its filter if it has one, and otherwise its breakdown."""
    names, is_bare = set(target["group"].dimensions), target["group"].how == "bare"
    kept = [condition for condition in draft.filters if not draft.context.about(condition) & names]
    if is_bare and kept != draft.filters:
        draft.filters = kept
        return True
    if word.is_a("all"):
        return False
    if names.isdisjoint(draft.groups):
        return is_bare and not word.is_a("not")
    if word.is_a("replace") and draft.sentence.find("selection"):
        return True
    draft.group_by = [name for name in draft.group_by if name not in names]
    draft.grain = None if TIME in names else draft.grain
    if not draft.groups and len(draft.sentence.find("group")) == 1:
        draft.ranking, draft.thresholds = None, []
    return True
