"""Which parts of a release a case used, so that the changed ones can be shown beside its result."""

from collections.abc import Iterable, Iterator, Sequence

from agents.answers import Answer, Status
from agents.releases.current import Content
from evaluation.changes import Change
from evaluation.changes.places import Place
from evaluation.models import Result
from metrics.definitions import Definitions
from metrics.dependence import Footings
from metrics.joins import JoinGraph
from metrics.query import MetricQuery
from metrics.text import normalise

ANY = "*"  # as a name: which ones of the kind were used is not known


class Uses:
    """For many cases of one source."""

    def __init__(self, content: Content, source: str) -> None:
        self._source = source
        self._definitions = content.definitions.get(source) or Definitions(source=source)
        self._footings, self._joins = Footings(self._definitions), JoinGraph(self._definitions)

    def of(self, questions: Sequence[str], answers: Sequence[Answer], roles: Iterable[str]) -> list[Place]:
        """`roles` are those in which a model was called."""
        used = {place for answer in answers for place in self._behind(answer)}
        said = normalise(" ".join(questions))
        for period in self._definitions.periods:
            if any(normalise(name) in said for name in period.names):
                used.add(self._place("period", period.names[0]))
        for role in roles:
            used |= {Place("route", name=f"{role} {is_fallback}") for is_fallback in (False, True)}
            used |= {Place("prompt", name=ANY), Place("skill", name=ANY)}
        return sorted(used)

    def _behind(self, answer: Answer) -> Iterator[Place]:
        starts = set()
        for metric, _colon, name in (caliber.partition(":") for caliber in answer.calibers):
            for kind, of_metric, own in self._footings.of(metric, name):
                yield Place(kind, self._source, of_metric, own)
                if kind == "caliber":
                    yield Place("metric", self._source, of_metric, of_metric)
                    caliber = self._definitions.metric[of_metric].caliber(own)
                    starts |= {caliber.dataset} if caliber and caliber.dataset else set()
        if answer.request:
            yield from self._named_by(answer.request, starts)
        if answer.approved:
            yield self._place("approved", answer.approved)
        if answer.rung == 4:  # any of them can have been shown to the model
            yield from (self._place("approved", ANY), self._place("lesson", ANY))

    def _named_by(self, request: MetricQuery, starts: set[str]) -> Iterator[Place]:
        definitions = self._definitions
        filters = [*request.filters, *(segment.filter for segment in request.segments)]
        filters += request.share.part if request.share else ()
        terms = [definitions.term[name] for condition in filters for name in condition.terms]
        yield from (self._place("term", term.name) for term in terms)
        names = {*request.group_by, *(condition.dimension for condition in filters)}
        names |= {condition.dimension for term in terms for condition in term.where}
        for dimension in (each for each in definitions.dimensions if each.name in names):
            yield self._place("dimension", dimension.name)
            for start in starts or {dimension.dataset}:
                if place := self._joins.place(start, dimension):
                    path = self._joins.reach(start).paths.get(place.dataset, ())
                    yield from (self._place("dataset", name) for name in (start, *(step.join.to for step in path)))

    def _place(self, kind: str, name: str) -> Place:
        return Place(kind, self._source, name=name)


def changes_used(result: Result, changes: Iterable[Change]) -> list[Change]:
    """Those of the changes that this result used, or that the same case used before."""
    used = {Place(*place) for each in (result, result.before) if each for place in each.used}
    if result.answer and result.answer.status is not Status.ANSWERED:
        # Any caliber of a metric can be what made it ask back.
        used |= {Place("caliber", place.source, place.metric, ANY) for place in used if place.kind == "metric"}
    return [
        change for change in changes if any({part.place, part.place._replace(name=ANY)} & used for part in change.whole)
    ]
