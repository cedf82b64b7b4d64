"""Top and bottom N, and sorting."""

from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.query import Ranking
from metrics.reading.composing.draft import Draft
from metrics.reading.composing.subjects import Subject, subject_of
from metrics.reading.outcomes import Alternative
from metrics.reading.phrases import Group, Rank
from metrics.reading.spans import Span

_USUAL_COUNT = 10  # for "the top products"


def read_ranking(draft: Draft) -> None:
    sentence = draft.sentence
    ranks, directions = sentence.take("rank"), sentence.take("direction")
    words = [*ranks, *directions, *sentence.take("sort")]
    if not words:
        _follow_groups(draft)
        return
    if not draft.groups and not draft.segments:
        raise refuse(Code.UNANSWERABLE, _("I cannot tell what to rank."), _("Name a dimension to rank by the metric."))
    rank = _merged(draft, ranks)
    subject = next(filter(None, (subject_of(sentence, word) for word in words)), Subject())
    previous = draft.ranking if not subject else None
    if rank and rank.of_pace and subject.on == "value" and sentence.find("growth"):
        subject = Subject(subject.measure, "growth", any(word["growth"] == "fall" for word in sentence.find("growth")))
    position = measure_position(draft, subject, words[0], previous.measure if previous else None)
    limit = _limit(draft, rank) if rank else draft.ranking.limit if draft.ranking else None
    descending = _descending(draft, rank, directions, position, subject) != subject.falling
    within = _within(draft, subject, words[0]) if limit else ()
    draft.ranking = Ranking(
        measure=position, on=previous.on if previous else subject.on, descending=descending, limit=limit, within=within
    )
    sentence.use(
        *(
            word
            for word in sentence.find("by")
            if sentence.after(word).is_a("growth", "compare", "share", "absolute", "period", "daily_average")
        )
    )
    sentence.take("absolute", "which")


def _follow_groups(draft: Draft) -> None:
    """An inherited ranking follows the groups that are left."""
    draft.reject(*(span for span in draft.group_at if span["group"].count))
    if draft.ranking:
        within = tuple(name for name in draft.ranking.within if name in draft.groups)
        draft.ranking = draft.ranking.model_copy(update={"within": within})
    picked = draft.last.thresholds or (draft.last.ranking and draft.last.ranking.limit)
    if picked and "refers" in draft.cues and (draft.period != draft.last.period or draft.filter_at):
        message = _("I cannot yet break down only the groups that a ranking or threshold picked.")
        raise refuse(Code.UNANSWERABLE, message, _("Name them, and I will."))


def _merged(draft: Draft, spans: list[Span]) -> Rank | None:
    """ "Top 3 with the lowest" is one ranking; "the highest and the lowest" is two."""
    ranks: list[Rank] = [span["rank"] for span in spans]
    if len(ranks) < 2:
        return ranks[0] if ranks else None
    counted, worded = sorted(ranks[:2], key=lambda rank: (rank.superlative, rank.count is None))
    joined = any(word.is_a("and", "or", "versus") for word in draft.sentence.between(*spans[:2]))
    if (
        len(ranks) > 2
        or joined
        or worded.count
        or not worded.superlative
        or (counted.descending is False and worded.descending)
    ):
        draft.reject(*spans)
    return Rank(worded.descending, counted.count, True, worded.best, worded.of_pace)


def measure_position(draft: Draft, subject: Subject, word: Span, inherited: int | None = None) -> int:
    if subject.measure in draft.measure_at:
        return draft.position(draft.measure_at[subject.measure])
    if inherited is None and len(draft.measures) > 1:
        labels = [draft.context.definitions.metric[measure.metric].label for measure in draft.measures]
        alternatives = [Alternative(label=label, decision=str(index)) for index, label in enumerate(labels)]
        prompt = _("Which metric does “{words}” refer to?").format(words=draft.sentence.words(word))
        return int(draft.context.decide(f"subject:{word.start}", prompt, alternatives))
    return inherited or 0


def _limit(draft: Draft, rank: Rank) -> int:
    groups: list[Group] = [span["group"] for span, name in draft.group_at.items() if name == draft.subject]
    counts = {count for count in (rank.count, *(group.count for group in groups)) if count}
    if len(counts) > 1:
        draft.reject(*draft.group_at)
    if counts:
        return counts.pop()
    if any(group.plural for group in groups):
        return _USUAL_COUNT
    asks_one = groups or draft.sentence.find("which")
    return 1 if asks_one or not draft.ranking else draft.ranking.limit or 1


def _descending(draft: Draft, rank: Rank | None, directions: list[Span], position: int, subject: Subject) -> bool:
    if directions:
        descending: bool = directions[0]["direction"] == "most"
        if len(directions) > 1 or (
            rank and rank.descending != descending and (rank.superlative or not rank.descending)
        ):
            draft.reject(*directions)
        if (
            rank
            and rank.descending != descending
            and directions[0].start > draft.sentence.spans[0].start
            and draft.sentence.after(directions[0]).is_a("edge", "pause")
        ):
            draft.reject(*directions)  # "top 5, ascending" may only be about the order of display
        if not rank and draft.ranking and draft.ranking.limit and draft.ranking.descending != descending:
            draft.reject(*directions)
        return descending
    if rank is None:
        return draft.ranking.descending if draft.ranking else True
    if rank.descending is not None:
        return rank.descending
    metric = draft.context.definitions.metric[draft.measures[position].metric]
    if metric.better:
        return rank.best == (metric.better == "higher")
    alternatives = [Alternative(label=_("Highest"), decision="most"), Alternative(label=_("Lowest"), decision="least")]
    prompt = _("Do you mean the highest {metric}, or the lowest?").format(metric=metric.label)
    return draft.context.decide("direction", prompt, alternatives) == "most"


def _within(draft: Draft, subject: Subject, word: Span) -> tuple[str, ...]:
    groups = draft.groups
    if draft.segments and groups:
        draft.reject(word)
    check_flat(draft, subject, word)
    if len(groups) < 2:
        return ()
    if draft.subject:
        return tuple(name for name in groups if name != draft.subject)
    if said := [name for name in draft.group_at.values() if name in draft.last.group_by or draft.follows]:
        return tuple(said) if len(said) < len(groups) else ()
    if draft.ranking:
        return draft.ranking.within
    alternatives = [Alternative(label=_("Overall"), decision="")]
    alternatives += [
        Alternative(label=_("Within each {dimension}").format(dimension=draft.label(name)), decision=name)
        for name in groups
    ]
    within = draft.context.decide("rank_within", _("How should the groups be ranked?"), alternatives)
    return (within,) if within else ()


def check_flat(draft: Draft, subject: Subject, word: Span) -> None:
    """ "Monthly sales of the top 3 stores" and "their total" pick groups first and then ask anew, in two steps."""
    sentence = draft.sentence
    loose = [span for span in draft.measure_at if span is not subject.measure]
    regrouped = draft.subject and any(name != draft.subject for name in draft.group_at.values()) and loose
    totals = [
        span
        for span in sentence.spans
        if span.is_a("total") and subject.measure not in (sentence.after(span), sentence.before(span))
    ]
    if regrouped or (totals and not (word.is_a("rank") and word["rank"].superlative and not word["rank"].count)):
        message = _("I cannot yet add up or break down only the groups that a ranking or threshold picks.")
        raise refuse(Code.UNANSWERABLE, message, _("Ask for those groups first, then name them."))
