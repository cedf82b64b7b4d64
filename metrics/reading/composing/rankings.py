"""Top and bottom N, and sorting."""

from dataclasses import replace

from metadata.language import gettext as _
from metadata.problems import Refusal
from metrics.definitions import Definitions
from metrics.query import Measure, Ranking
from metrics.reading.atoms import key_of
from metrics.reading.composing.draft import Draft, cannot
from metrics.reading.composing.lists import is_one_value
from metrics.reading.composing.subjects import Subject, subject_of
from metrics.reading.lexicon import counts
from metrics.reading.phrases import Group, Rank
from metrics.reading.rules.targets import attainment
from metrics.reading.spans import Span, any_is
from metrics.reading.units import is_currency, units_in
from metrics.reading.vocabulary import vocabulary

_USUAL_COUNT = 10  # for "the top products"
_DURATIONS = {"second", "minute", "hour", "day"}


def read_ranking(draft: Draft) -> None:
    sentence = draft.sentence
    ranks, directions = sentence.take("rank"), sentence.take("direction")
    words = [*ranks, *directions, *sentence.take("sort")]
    if not words:
        _inherit(draft)
        return
    if not draft.groups and not draft.segments:
        raise cannot(_("I cannot tell what to rank."), _("Name a dimension to rank by the metric."))
    grain, period = draft.grain, draft.period
    if grain and period and not draft.group_by and grain.first_day(period.end) <= period.start and not draft.segments:
        raise cannot(_("The period holds only one row to rank."), _("Name a longer period."))
    rank, subject = _merged(draft, ranks), next(filter(None, (subject_of(sentence, w) for w in words)), Subject())
    if len({draft.measure_at.get(about) for word in ranks if (about := subject_of(sentence, word).measure)}) > 1:
        raise two_steps()  # "of the top 3 by fees, which has the most visits"
    if rank and rank.pace and subject.on == "value" and (growth := sentence.find("growth")):
        subject = Subject(subject.measure, "growth", any(word["growth"] == "fall" for word in growth))
    if rank and _wants_each_groups_extreme(draft, rank, ranks[0]):
        draft.reject(*ranks)
    measure = subject.measure or next(iter(draft.measure_at), None)
    if ranks and measure and _may_point_at_last_rows(draft, ranks[0], measure):
        draft.reject(*ranks)
    for span, condition in draft.filter_at.items():
        if is_one_value(condition) and [condition.dimension] == draft.groups:
            draft.reject(span)  # "is A the top city": alone, A is always first
    previous = None if subject else draft.ranking
    position = measure_position(draft, subject, words[0], previous.measure if previous else None)
    limit = _limit(draft, rank) if rank else draft.ranking.limit if draft.ranking else None
    if rank and rank.pace and (previous or subject).on == "value":
        rank = _paced(draft, rank, position)
    descending = _sorted(draft, rank, directions) if directions else _highest_first(draft, rank, position)
    draft.ranking = Ranking(
        measure=position,
        on=previous.on if previous else subject.on,
        descending=descending != subject.falling,
        limit=limit,
        within=_within(draft, subject, words[0]) if limit else (),
    )
    for word in sentence.find("by"):
        if sentence.after(word).is_a("growth", "compare", "share", "absolute", "period", "daily_average"):
            sentence.use(word)


def _may_point_at_last_rows(draft: Draft, rank: Span, measure: Span) -> bool:
    """After fees by club, "visits of the top club" most likely means the top one by fees."""
    last, sentence = draft.context.last, draft.sentence
    if not last or set(last.group_by).isdisjoint(draft.group_by) or draft.measure_at.get(measure) in last.measures:
        return False
    if sentence.before(measure).is_a("by", "sort"):
        return False
    if rank.start < measure.start:
        return any_is(sentence.between(rank, measure), "owns", "possessive", "refers")
    leading = sentence.leading(rank)
    return any_is(leading, "of", "in") or (any_is(leading, "article") and sentence.after(rank).is_a("group"))


def _paced(draft: Draft, rank: Rank, position: int) -> Rank:
    """The slowest delivery has the highest figure, and the slowest month for sales the lowest."""
    measure = draft.measures[position]
    unit = draft.definitions.metric[measure.metric].unit
    if rank.pace != "steep" and units_in(unit) & _DURATIONS:
        return replace(rank, descending=not rank.descending)
    if rank.pace != "steep" and (is_currency(unit) or all(map(counts, draft.aggregates(measure)))):
        return rank
    return replace(rank, descending=_ask_direction(draft, position))


def _ask_direction(draft: Draft, position: int) -> bool:
    label = draft.definitions.metric[draft.measures[position].metric].label
    prompt = _("Do you mean the highest {metric}, or the lowest?").format(metric=label)
    return draft.choose("direction", prompt, [(_("Highest"), True), (_("Lowest"), False)])


def _wants_each_groups_extreme(draft: Draft, rank: Rank, word: Span) -> bool:
    """The wording "lowest fee per store" wants a figure for every store, not the one lowest store."""
    if rank.count or draft.subject or len(draft.groups) > 1 or draft.sentence.find("which", "which_many"):
        return False
    return bool(draft.cues & {"each", "extremum"}) and draft.sentence.after(word) in draft.measure_at


def two_steps() -> Refusal:
    message = _("I cannot add up or break down only the groups that a ranking or threshold picks.")
    return cannot(message, _("Ask for those groups first, then name them."))


def check_one_step(draft: Draft, subject: Subject, word: Span) -> None:
    """Both "monthly sales of the top 3 stores" and "their total" pick groups first and then ask anew."""
    sentence = draft.sentence
    has_other_groups = draft.subject and any(name != draft.subject for name in draft.group_at.values())
    is_set_off = subject.measure and sentence.before(word) is subject.measure and sentence.leading(word)
    asks_anew = has_other_groups and (is_set_off or any(span is not subject.measure for span in draft.measure_at))
    picks_one = word.is_a("rank") and word["rank"].superlative and _limit(draft, word["rank"]) == 1
    totals = [span for span in sentence.find("total") if subject.measure not in sentence.neighbours(span)]
    if asks_anew or (totals and not picks_one):
        raise two_steps()


def measure_position(draft: Draft, subject: Subject, word: Span, inherited: int | None = None) -> int:
    if subject.measure in draft.measure_at:
        return draft.position(draft.measure_at[subject.measure])
    if inherited is not None:
        return inherited
    options = [(draft.definitions.metric[m.metric].label, position) for position, m in enumerate(draft.measures)]
    prompt = _("Which metric does “{words}” refer to?").format(words=draft.sentence.words(word))
    return draft.choose(f"subject:{word.start}", prompt, options)


def _inherit(draft: Draft) -> None:
    draft.reject(*(span for span in draft.group_at if span["group"].count))
    if draft.ranking:
        within = tuple(name for name in draft.ranking.within if name in draft.groups)
        draft.ranking = draft.ranking.model_copy(update={"within": within})
    if draft.last_picked and "refers" in draft.cues and (draft.period != draft.last.period or draft.filter_at):
        raise two_steps()  # "and those last year?" is about the same groups, not about last year's top ones


def _merged(draft: Draft, spans: list[Span]) -> Rank | None:
    """There is one ranking in "top 3 with the lowest", and two in "the highest and the lowest"."""
    ranks: list[Rank] = [span["rank"] for span in spans]
    if len(ranks) > 1 and ranks[-1].descending is None and not ranks[-1].superlative:  # only a count: "which two?"
        count = ranks.pop().count
        if ranks[-1].count not in (None, count):
            draft.reject(*spans)
        ranks[-1] = replace(ranks[-1], count=count)
    if len(ranks) < 2:
        return ranks[0] if ranks else None
    counted, worded, *more = sorted(ranks, key=lambda rank: (rank.superlative, rank.count is None))
    disagree = counted.descending != worded.descending and (counted.superlative or counted.descending is False)
    if more or disagree or worded.count or any_is(draft.sentence.between(*spans[:2]), "and", "or", "versus"):
        draft.reject(*spans)
    return Rank(worded.descending, counted.count, True, worded.best, worded.pace)


def _limit(draft: Draft, rank: Rank) -> int:
    groups: list[Group] = [span["group"] for span, name in draft.group_at.items() if name == draft.subject]
    said = {count for count in (rank.count, *(group.count for group in groups)) if count}
    if len(said) > 1:
        draft.reject(*draft.group_at)
    if said:
        return said.pop()
    if any(group.plural for group in groups) or draft.sentence.find("which_many"):
        return _USUAL_COUNT
    asks_for_one = groups or draft.sentence.find("which")
    return 1 if asks_for_one or not draft.ranking else draft.ranking.limit or 1


def _sorted(draft: Draft, rank: Rank | None, directions: list[Span]) -> bool:
    """In "top 5, ascending" the direction may be only the order of display, so the two must agree."""
    descending: bool = directions[0]["direction"] == "most"
    cut = rank or (draft.ranking if draft.ranking and draft.ranking.limit else None)
    sorts_first = rank and not rank.superlative and rank.descending and not draft.sentence.ends_clause(directions[0])
    if len(directions) > 1 or (cut and cut.descending != descending and not sorts_first):
        draft.reject(*directions)
    return descending


def _highest_first(draft: Draft, rank: Rank | None, position: int) -> bool:
    if rank is None:
        return draft.ranking.descending if draft.ranking else True
    if rank.descending is not None:
        return rank.descending
    better = _better(draft.definitions, draft.measures[position].metric)
    return rank.best == (better == "higher") if better else _ask_direction(draft, position)


def _better(definitions: Definitions, name: str) -> str | None:
    """A rate of `actual / target` runs as its actual does: a budget is best underspent."""
    metric = definitions.metric[name]
    if metric.better:
        return metric.better
    if any(vocabulary().gains.fullmatch(key_of(name)) for name in metric.names):
        return "higher"
    rates = filter(None, (attainment(definitions, Measure(metric=target.name)) for target in definitions.metrics))
    return next((_better(definitions, actual.metric) for rate, actual in rates if rate.metric == name), None)


def _within(draft: Draft, subject: Subject, word: Span) -> tuple[str, ...]:
    groups = draft.groups
    if draft.segments and groups:
        draft.reject(word)
    check_one_step(draft, subject, word)
    if len(groups) < 2:
        return ()
    if draft.subject:
        return tuple(name for name in groups if name != draft.subject)
    if draft.follows and (said := tuple(draft.group_at.values())):
        return said if len(said) < len(groups) else ()  # "the top 3 in each region"
    if draft.ranking:
        return draft.ranking.within
    options: list[tuple[str, tuple[str, ...]]] = [(_("Overall"), ())]
    options += [(_("Within each {dimension}").format(dimension=draft.label(name)), (name,)) for name in groups]
    return draft.choose("rank_within", _("How should the groups be ranked?"), options)
