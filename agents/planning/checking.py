"""Holds a model's request against the question, both ways: nothing that was said is lost, and nothing is made up."""

from collections.abc import Iterator, Sequence

from agents.answers import Reading
from agents.dispatching.recognition import Cue, Recognition
from agents.planning.form import Word, unfaithful
from agents.planning.pieces import Piece, pieces_of, singles, stated
from metadata.problems import Refusal
from metrics.compiler.admitting.validation import filters_of, validate
from metrics.definitions import Value
from metrics.query import TIME, MetricQuery, Ranking
from metrics.reading.atoms import key_of
from metrics.reading.composing.comparisons import one_back
from metrics.reading.context import ReadingContext
from metrics.reading.spans import SEPARATORS, TRANSPARENT
from metrics.wording import SIGNS

_GRAMMAR = TRANSPARENT | SEPARATORS | {"or", "by", "which", "counter", "how_many", "demonstrative", "upon", "how"}
_SPLITTING = ("by", "each", "which", "which_many", "split", "apart", "wise", "sort")
_NEGATIONS = ("not", "not_after")


def account_for(
    request: MetricQuery, last: MetricQuery, words: Sequence[Word], said: Recognition, context: ReadingContext
) -> tuple[tuple[Reading, ...], tuple[str, ...]]:
    """How the model read the words that the reader could not, and the words that it did not apply."""
    try:
        validate(request)
    except Refusal as refusal:
        raise unfaithful(str(refusal)) from None
    inherited = set(pieces_of(last, said, context.definitions))
    added = [p for p in pieces_of(request, said, context.definitions) if not p.is_said and p not in inherited]
    meant = _meanings(words, added, said)
    covered = {atom for phrase in meant for atom in _atoms(phrase)}
    invented = [piece for piece in added if not any(piece in pieces for pieces in meant.values())]
    faults = [f"No word of the question asks for: {piece.label}." for piece in invented]
    faults += [*_lost_names(request, said), *_lost_periods(request, said), *_lost_shape(request, last, said, covered)]
    if request.ranking and request.ranking != last.ranking:
        faults += _wrong_ranking(request, request.ranking, said, context)
    if faults:
        raise unfaithful(" ".join(faults))
    names = (
        *said.unread,
        *(each.words for each in said.dimensions if not any(each.words in v.words for v in said.values)),
    )
    loose = [word for word in names if not _atoms(word) <= covered and not _is_used(word, request, said, context)]
    loose += [cue.words for cue in said.cues if not _is_met(cue, request, covered)]
    readings = [Reading(words=phrase, meaning=" · ".join(p.label for p in pieces)) for phrase, pieces in meant.items()]
    return tuple(readings), tuple(dict.fromkeys(loose))


def _atoms(words: str) -> set[str]:
    return {atom for atom in key_of(words).split(" ") if atom.isalnum()}


def _known(said: Recognition) -> list[str]:
    return [m.words for m in said.measures] + [v.words for v in said.values] + [p.words for p in said.periods]


def _meanings(words: Sequence[Word], added: list[Piece], said: Recognition) -> dict[str, list[Piece]]:
    """A word counts only by what it adds. To say that it means what other words already ask for is to drop it."""
    meant: dict[str, list[Piece]] = {}
    free, unread = list(added), {atom for word in said.unread for atom in _atoms(word)}
    for word in words:
        if f" {key_of(word.said)} " not in f" {key_of(said.text)} " or unread.isdisjoint(_atoms(word.said)):
            continue
        pieces = [piece for piece in free if piece.answers_to(word.means) and _has_a_place(piece, said)]
        if any(piece.kind != "period" for piece in pieces) and any(
            _atoms(w) <= _atoms(word.said) for w in _known(said)
        ):
            continue
        if pieces:
            meant.setdefault(word.said, []).extend(pieces)
            free = [piece for piece in free if piece not in pieces]
    return meant


def _has_a_place(piece: Piece, said: Recognition) -> bool:
    """A qualifier must not pass for a breakdown or a second metric, where no other word leads to one."""
    if piece.kind == "by":
        return bool(said.ranks or said.cued(*_SPLITTING))
    return piece.kind != "metrics" or not said.measures or bool(said.cued("and", "also", "versus", "plus"))


def _lost_names(request: MetricQuery, said: Recognition) -> Iterator[str]:
    filters = {single for each in filters_of(request) for single in singles(each)}
    for measure in said.measures:
        if not {each.metric for each in measure.meanings} <= {each.metric for each in request.measures}:
            yield f"The metric {measure.words!r} is missing."
    for value in said.values:
        if not any(stated(meaning, value.excluded) <= filters for meaning in value.meanings):
            yield f"The value {value.words!r} must be {'excluded' if value.excluded else 'kept'} in `where`."


def _lost_periods(request: MetricQuery, said: Recognition) -> Iterator[str]:
    own, other = request.period, request.comparison
    for period in said.periods:
        days, relative = period.reading.days, period.reading.relative
        is_own = days is not None and own is not None and days.start <= own.start and own.end <= days.end
        is_other = other is not None and (other == one_back(relative.unit) if relative else other.period == days)
        if not (is_own or is_other or (period.reading.all_time and not own)):
            yield f"The period {period.words!r} is missing."
    if own and other and other.period and other.period.end >= own.start:
        yield "`compare` must be a period that ends before `period` begins."
    if sum(period.reading.days is not None for period in said.periods) > 1 and not other:
        yield "Several periods need `compare`."


def _lost_shape(request: MetricQuery, last: MetricQuery, said: Recognition, covered: set[str]) -> Iterator[str]:
    ranking, filters = request.ranking, filters_of(request)
    for group in said.groups:
        is_there = group.grain == request.grain if group.grain else _groups(request) & {*group.dimensions}
        if group.how != "bare" and not is_there:
            yield f"The breakdown by {group.grain or group.dimensions[0]} is missing."
    limits = {(each.op, each.value) for each in request.thresholds} | {(f.op, v) for f in filters for v in f.values}
    if any((bound.op.replace("eq", "in"), bound.amount.value) not in limits for bound in said.bounds):
        yield "A bound that the question states is missing."
    numbers = {number.value for number in said.numbers}
    used = {value for _op, value in limits} | {ranking.limit if ranking else None}
    for number in said.numbers:
        words = said.text[number.start : number.end]
        is_name = any(words in value.words for value in said.values)
        if number.value not in used and not is_name and not _atoms(words) <= covered:
            yield f"The number {words!r} is not used."
    stated_bounds: list[Value] = [each.value for each in request.thresholds if each not in last.thresholds]
    stated_bounds += [f.values[0] for f in filters if f.op in SIGNS and f not in last.filters]
    if not numbers.issuperset(stated_bounds):
        yield "A bound must be a number that the question states."


def _wrong_ranking(request: MetricQuery, ranking: Ranking, said: Recognition, context: ReadingContext) -> Iterator[str]:
    descending, limit, numbers = ranking.descending, ranking.limit, [number.value for number in said.numbers]
    more_is_better = context.definitions.metric[request.measures[0].metric].better != "lower"
    ways = {cue.kinds[kind] == "most" for kind in ("top", "extreme", "direction") for cue in said.cued(kind)}
    ways |= {(cue.kinds["judged"] == "most") == more_is_better for cue in said.cued("judged")}
    if ways and descending not in ways:
        yield "`order` is the wrong way round."
    if limit not in (None, 1, *numbers) or any(rank.count not in (None, limit) for rank in said.ranks):
        yield "`limit` must be the number that the question states."
    if (limit and len(_groups(request)) > 1) or said.cued("growth", "pace"):
        yield "This form cannot rank within groups or by growth."


def _groups(request: MetricQuery) -> set[str]:
    return {*request.group_by, *[TIME] * bool(request.grain)}


def _is_used(word: str, request: MetricQuery, said: Recognition, context: ReadingContext) -> bool:
    """For a word that the reader knows but could not place: whether the request has what it names."""
    if word in _known(said):
        return True
    if cues := [cue for cue in said.cues if cue.words == word]:
        return not _met_kinds(request).isdisjoint(cues[0].kinds)
    senses = context.lexicon.senses(key_of(word))
    dimensions = {*request.group_by, *(name for each in filters_of(request) for name in context.about(each))}
    datasets = {context.definitions.dimension[name].dataset for name in dimensions}
    return bool(
        dimensions & {*senses.get("dimension", ()), *senses.get("role", ())} or datasets & {*senses.get("noun", ())}
    )


def _is_met(cue: Cue, request: MetricQuery, covered: set[str]) -> bool:
    """The "top" of "top line" is accounted for by the reading of the whole phrase. A negation never is."""
    if "compare" in cue.kinds:
        return bool(request.comparison and (request.comparison.against == "year") == (cue.kinds["compare"] == "year"))
    if not cue.kinds.keys().isdisjoint(_GRAMMAR | _met_kinds(request)):
        return True
    return _atoms(cue.words) <= covered and cue.kinds.keys().isdisjoint(_NEGATIONS)


def _met_kinds(request: MetricQuery) -> set[str]:
    """The kinds of the language's own words that this request does something about."""
    operators = {each.op for each in filters_of(request)}
    has_bounds = request.thresholds or operators - {"in", "not_in"}
    effects = (
        (operators & {"not_in", "not_contains"}, "not not_after discard other"),
        (has_bounds, "bound bound_after between contains name measured"),
        (_groups(request), "each apart split down wise which_many area"),
        (request.filters, "area"),
        (request.grain, "unit periodic trend"),
        (request.ranking, "top extreme judged sort direction"),
        (request.comparison, "compare growth versus"),
        (request.group_by and request.filters, "versus"),
        (request.share, "share"),
        (any(measure.daily_average for measure in request.measures), "daily_average average unit"),
        (any(measure.caliber for measure in request.measures), "caliber"),
    )
    return {kind for effect, kinds in effects if effect for kind in kinds.split()}
