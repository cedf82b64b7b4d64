"""A word that adds up, in a question that also names groups: "every city, as one total", 各城市收入合计."""

from metadata.language import gettext as _
from metadata.language import listed
from metrics.reading.composing.breakdowns import keep_groups
from metrics.reading.composing.draft import Draft
from metrics.reading.composing.rankings import two_steps
from metrics.reading.spans import Span, any_is

_PICKS = ("rank", "bounds")
_KEEPS_APART = {"by", "apart", "split", "periodic", "versus"}


def read_total(draft: Draft) -> None:
    sentence, groups = draft.sentence, draft.groups
    words = [word for word in sentence.find("sums") if not _is_about_something_else(draft, word)]
    if not words:
        return
    if sentence.find(*_PICKS):
        if any(_adds_up_the_picked(draft, word) for word in words):
            raise two_steps()
        return
    names_groups = draft.group_at or draft.listed_apart or not draft.follows
    if not groups or not names_groups or draft.subject or sentence.find("sort", "direction"):
        return
    if len(groups) == 1 and any(_wants_one_figure(draft, word) for word in words):
        keep_groups(draft, [])
        return
    ways = [groups, *([name for name in groups if name != added] for added in groups if len(groups) > 1)]
    options = [(_("By {dimension}").format(dimension=listed(map(draft.label, way))), way) for way in ways]
    kept = draft.choose("add_up", _("Which of these do you mean?"), [*options, (_("One total"), [])])
    if kept != groups:
        keep_groups(draft, kept)


def _is_about_something_else(draft: Draft, word: Span) -> bool:
    """A and B combined, by month; all sports together, by city; a share of the grand total; 分别一共多少"""
    sentence = draft.sentence
    if word["sums"] == "last":
        following = sentence.after(word, past=("measure",) if "by" in draft.cues else ())  # "total fees across cities"
        if not (sentence.ends_clause(word) or (following.is_a("group") and "every" in draft.cues)):
            return True
    if word.is_a("joins") and word["sums"] == "perhaps" and len(draft.measure_at) > 1:
        return True  # "fees and visits together"
    if word["sums"] == "perhaps":
        is_a_verb = sentence.before(word).is_a("group") and "by" in draft.cues and sentence.after(word).is_a("measure")
        if is_a_verb or any_is(sentence.neighbours(word), "apart") or sentence.before(word).is_a("each"):
            return True
    what = sentence.before(word, past=("measure",))
    if what.is_a("selection"):
        return len(what["selection"].picks) > 1 and not (what["selection"].negated or draft.listed_apart)
    if what.is_a("period"):
        return sentence.before(what, past=("and",)).is_a("period") and not draft.grain
    if what.is_a("group"):
        return what not in draft.group_at and not draft.listed_apart
    return sentence.before(word).is_a("share")


def _adds_up_the_picked(draft: Draft, word: Span) -> bool:
    """the top 3 cities' fees combined. Not "top 3 cities by fees in total", nor the one with the most in total."""
    sentence = draft.sentence
    picks = sentence.find(*_PICKS)
    is_last = all(span.start < word.start for span in (*picks, *draft.group_at))
    is_basis = word["sums"] != "surely" and any_is(sentence.between(picks[0], word), "by", "having")
    groups = [span["group"] for span in draft.group_at]
    picks_many = any(span.is_a("bounds") or (span["rank"].count or 1) > 1 for span in picks)
    is_asked_which = word["sums"] != "surely" and any(group.how == "which" for group in groups)
    return is_last and not (is_basis or is_asked_which) and (picks_many or any(group.plural for group in groups))


def _wants_one_figure(draft: Draft, word: Span) -> bool:
    """Where no other thing stands between them, it can only be the groups that are added up."""
    if word["sums"] != "surely" or "every" not in draft.cues or draft.cues & _KEEPS_APART or len(draft.group_at) != 1:
        return False
    (group,) = draft.group_at
    between = draft.sentence.between(group, word)
    is_listed = any(span.is_a("selection") and not span["selection"].negated for span in between)
    return group.start < word.start and not is_listed and not any_is(between, "period", "and", "also", "having")
