"""Which groups the result has, and which of them a ranking or threshold picks from."""

from itertools import islice

from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.periods.calendar import Grain
from metrics.query import TIME, Filter, Measure
from metrics.reading.composing.draft import Draft
from metrics.reading.outcomes import Alternative, Ambiguity
from metrics.reading.phrases import Group
from metrics.reading.spans import Span

_METRICS_OFFERED = 6


def read_breakdowns(draft: Draft) -> None:
    sentence = draft.sentence
    _check_not_counted(draft)
    _drop_restated(draft)
    spans = sentence.take("group")
    groups = [span for span in spans if span["group"].how != "bare"]
    bare = [span for span in spans if span["group"].how == "bare"]
    subject = _subject(draft, spans)
    groups += [span for span in bare if span is subject or _is_breakdown(draft, span, bool(groups or subject))]
    draft.group_at = {span: _name(draft, span) for span in sorted(groups, key=lambda span: span.start)}
    if subject:
        draft.subject = draft.group_at[subject]
    _make_room(draft)
    _add(draft)
    _drop_nouns(draft)
    if draft.groups or draft.segments or len(draft.measures) > 1:
        sentence.take("apart", "split", "down")
        sentence.use(*(word for word in sentence.find("each") if _ends_clause(draft, word)))
    sentence.take("all")


def _ends_clause(draft: Draft, word: Span) -> bool:
    """ "... 各是多少" and "how much each" name no new group."""
    trailing = draft.sentence.trailing(word)
    if any(span.is_a("asks", "many") for span in trailing[:2]):
        return True
    return draft.sentence.after(word).is_a("edge", "pause", "share") and not any(
        span.is_a("filler") for span in trailing[:1]
    )


def _check_not_counted(draft: Draft) -> None:
    """ "How many stores ..." asks for a count of groups, and listing them would not answer it."""
    sentence = draft.sentence
    for span in sentence.find("group"):
        around = [*sentence.leading_to(span), *sentence.trailing(span)[:1]]
        if span["group"].how == "bare" and any(
            word.is_a("many") and (word.start < span.start or sentence.after(word).is_a("edge", "pause"))
            for word in around
        ):
            draft.reject(span)


def _drop_restated(draft: Draft) -> None:
    """ "The month of March", "order date in 2025" and "by order date, monthly" say nothing new."""
    sentence = draft.sentence
    has_grain = any(span["group"].grain for span in sentence.find("group"))
    for span in sentence.find("group"):
        group: Group = span["group"]
        periods = [
            near["period"].period for near in (sentence.after(span), sentence.before(span)) if near.is_a("period")
        ]
        if group.grain:
            if (
                group.how == "bare"
                and not sentence.find("rank")
                and any(period and period.unit is group.grain for period in periods)
            ):
                sentence.use(span)
        elif _is_time(draft, group):
            _check_own_time(draft, group)
            if has_grain or (group.how == "bare" and periods):
                sentence.use(span)


def _is_time(draft: Draft, group: Group) -> bool:
    return bool(group.grain) or draft.context.definitions.dimension[group.dimensions[0]].type == "time"


def _check_own_time(draft: Draft, group: Group) -> None:
    for measure in draft.measures:
        own = draft.context.reach.time_dimensions(measure.metric, measure.caliber)
        if not own or not own <= set(group.dimensions):
            message = _("{metric} is not counted by {dimension}.")
            metric = draft.context.definitions.metric[measure.metric]
            raise refuse(
                Code.UNANSWERABLE, message.format(metric=metric.label, dimension=draft.label(group.dimensions[0]))
            )


def _name(draft: Draft, span: Span) -> str:
    group: Group = span["group"]
    return TIME if _is_time(draft, group) else draft.nearest(group.dimensions, draft.sentence.words(span))


def _subject(draft: Draft, spans: list[Span]) -> Span | None:
    sentence = draft.sentence
    asked = [span for span in spans if span["group"].how == "which"]
    if not sentence.find("rank", "sort", "direction", "bounds") and not asked:
        # "stores that grew", "下降的门店"
        moved = [word for word in sentence.find("growth") if word["growth"] != "any"]
        return next(
            (
                s
                for s in spans
                if s["group"].how == "bare"
                and (sentence.before(s) in moved or (sentence.after(s) in moved and s["group"].plural))
            ),
            None,
        )
    bare = [span for span in spans if span["group"].how == "bare"]
    candidates = asked or [span for span in bare if not _is_head(draft, span)] or bare
    if not asked and candidates and all(_is_head(draft, span) for span in candidates) and len(spans) > len(bare):
        beside_rank = [
            s
            for s in candidates
            if any(w.is_a("rank") for w in (sentence.before(s), sentence.before(sentence.before(s))))
        ]
        candidates = beside_rank or ([] if all(not s["group"].grain for s in spans if s not in bare) else candidates)
    if len({span["group"].dimensions for span in candidates}) > 1:
        draft.reject(*candidates)
    for span in candidates:
        dimension = draft.context.definitions.dimension.get(span["group"].dimensions[0])
        if dimension and dimension.type == "number" and not asked:
            draft.reject(span)  # "the highest price" ranks by the number, not its values by a metric
    return candidates[0] if candidates else None


def _beside(draft: Draft, span: Span) -> list[Filter]:
    sentence = draft.sentence
    before, after = sentence.before(span), sentence.after(span)
    before = sentence.before(before) if before.is_a("other", "all", "period") else before
    before = sentence.before(before) if before.is_a("pause") and sentence.before(span).is_a("other") else before
    return [draft.filter_at[near] for near in (before, after) if near in draft.filter_at]


def _describes(draft: Draft, filters: list[Filter], datasets: list[str]) -> bool:
    """Whether one of the filters is about these datasets' rows."""
    context = draft.context
    return any(
        all(
            context.lexicon.joins.place(dataset, context.definitions.dimension[name])
            for name in context.about(condition)
        )
        for dataset in datasets
        for condition in filters
    )


def _is_head(draft: Draft, span: Span) -> bool:
    group: Group = span["group"]
    if group.grain:
        return False
    datasets = [draft.context.definitions.dimension[name].dataset for name in group.dimensions]
    beside_segments = draft.segments and draft.sentence.before(span).is_a("selection")
    return group.head or bool(beside_segments) or _describes(draft, _beside(draft, span), datasets)


def _is_breakdown(draft: Draft, span: Span, has_others: bool) -> bool:
    """A dimension named with no "by": "store revenue" may want a row for each store, or one total."""
    sentence, group = draft.sentence, span["group"]
    is_head = _is_head(draft, span) or sentence.before(span).is_a("all", "other")
    if not group.grain and is_head and (has_others or draft.listed_apart or draft.segments):
        return False
    if sentence.find("apart", "split", "versus", "each") and not (
        sentence.find("versus") and (len(sentence.find("period")) > 1 or is_head)
    ):
        sentence.use(*(word for word in sentence.find("versus") if len(sentence.find("period")) < 2))
        return True
    if not draft.measures or (draft.follows and not is_head and not draft.measure_at):
        return True
    if group.grain or (sentence.find("rank", "bounds") and not is_head):
        draft.reject(span)
    wants_rows = sentence.find("share", "details") or "list" in draft.cues
    if is_head and not wants_rows:
        return False
    if wants_rows and not _is_head(draft, span):
        return True
    label = draft.label(group.dimensions[0])
    alternatives = [
        Alternative(label=_("By {dimension}").format(dimension=label), decision="each"),
        Alternative(label=_("One total"), decision="total"),
    ]
    prompt = _("Do you want a row for each {dimension}, or one total?").format(dimension=label)
    return draft.context.decide(f"breakdown:{sentence.words(span)}", prompt, alternatives) == "each"


def _make_room(draft: Draft) -> None:
    """In a follow-up a breakdown is added, unless the wording replaces it."""
    last, new = draft.last, [name for name in draft.group_at.values() if name not in draft.groups]
    said = [
        span
        for span in draft.sentence.spans
        if not span.is_transparent and not span.is_a("so", "pause", "instead", "all")
    ]
    if (
        draft.follows
        and "total" in draft.cues
        and not draft.group_at
        and not any(span.is_a("selection", "rank", "bounds") for span in said)
    ):
        if (last.ranking and last.ranking.limit) or last.thresholds:
            raise refuse(Code.UNANSWERABLE, _("I cannot add up only the groups that a ranking or threshold picked."))
        draft.grain, draft.group_by, draft.ranking = None, [], None
        if draft.segments:
            draft.reject(*draft.sentence.find("total"))
    if (
        not draft.follows
        or not new
        or draft.groups != [TIME] * bool(last.grain) + list(last.group_by)
        or not draft.groups
    ):
        return
    picked = bool(last.thresholds or (last.ranking and last.ranking.limit))
    replaces = "instead" in draft.cues or (picked and ("about" in draft.cues or draft.subject in new))
    if not replaces and draft.subject in new and not set(draft.group_at.values()) & set(draft.groups):
        within = ", ".join(map(draft.label, draft.groups))
        alternatives = [
            Alternative(label=_("Overall"), decision="overall"),
            Alternative(label=_("Within each {dimension}").format(dimension=within), decision="within"),
        ]
        replaces = (
            draft.context.decide(
                "within", _("Overall, or within each {dimension}?").format(dimension=within), alternatives
            )
            == "overall"
        )
    if replaces:
        keeps_time = TIME not in new and bool(draft.group_by)
        draft.grain, draft.group_by = draft.grain if keeps_time else None, []
    elif picked and not draft.sentence.find("rank"):
        message = _("I cannot yet break down only the groups that a ranking or threshold picked.")
        raise refuse(Code.UNANSWERABLE, message, _("Name them, and I will."))


def _add(draft: Draft) -> None:
    from_time = {span["group"].grain or "day" for span, name in draft.group_at.items() if name == TIME}
    if len(from_time) > 1:
        draft.reject(*(span for span, name in draft.group_at.items() if name == TIME))
    for span, name in draft.group_at.items():
        if name == TIME:
            draft.grain = span["group"].grain or Grain.DAY
        elif name not in draft.group_by:
            draft.group_by.append(name)


def _drop_nouns(draft: Draft) -> None:
    """The "members" of "gold members' sales" only carries the filter."""
    for span in draft.sentence.find("noun", "area"):
        if span.is_a("noun") and _describes(draft, _beside(draft, span), list(span["noun"])):
            draft.sentence.use(span)


def settle_shape(draft: Draft) -> None:
    sentence = draft.sentence
    details = sentence.take("details")
    if details and draft.measures and not draft.group_at:
        draft.shape, draft.grain, draft.group_by, draft.ranking, draft.comparison = "details", None, [], None, None
        if draft.last.thresholds or (draft.last.ranking and draft.last.ranking.limit) or draft.segments:
            draft.reject(*details)
    elif draft.measures and (draft.shape == "values" or draft.group_at):
        draft.shape = "figures"
    elif not draft.measures:
        draft.shape = "values"
    if not draft.measures and not (draft.group_by and not draft.grain and not draft.period):
        draft.reject(*(span for span in sentence.spans if not span.is_transparent))


def ask_for_measure(draft: Draft) -> None:
    """A question such as "how is the north doing" names everything but the metric."""
    sentence, context = draft.sentence, draft.context
    lists_values = sentence.find("group") and not sentence.find(
        "period", "rank", "sort", "bounds", "compare", "growth", "share"
    )
    if (
        draft.measures
        or (draft.follows and draft.shape == "values" and not sentence.find("period", "rank"))
        or (lists_values and all(s["group"].how != "each" and not s["group"].grain for s in sentence.find("group")))
    ):
        return
    if decided := context.definitions.metric.get(context.decisions.get("metric", "")):
        draft.measures = [Measure(metric=decided.name)]
        return
    if not sentence.find("selection", "period", "group", "rank"):
        draft.reject(*(span for span in sentence.spans if not span.is_transparent))
    needed = [set(span["group"].dimensions) for span in sentence.find("group") if not span["group"].grain]
    needed += [
        {name for m in span["selection"].picks[0].meanings for name in context.about(m)}
        for span in sentence.find("selection")
    ]
    fitting = (
        metric
        for metric in context.definitions.metrics
        if all(any(context.reach.reach(metric.name, name) is not None for name in names) for names in needed)
    )
    alternatives = [
        Alternative(label=m.label, decision=m.name, names=m.names) for m in islice(fitting, _METRICS_OFFERED)
    ]
    raise Ambiguity("metric", _("Which metric would you like to see?"), tuple(alternatives))
