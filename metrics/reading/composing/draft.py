"""The request while it is being composed."""

from collections.abc import Sequence
from typing import TypeVar

from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse
from metrics.definitions import Caliber
from metrics.query import TIME, Filter, Measure, MetricQuery
from metrics.reading.context import ReadingContext
from metrics.reading.outcomes import Alternative, Unread
from metrics.reading.spans import Sentence, Span

T = TypeVar("T")
_NOTHING = MetricQuery()


def cannot(message: str, suggestion: str = "") -> Refusal:
    return refuse(Code.UNANSWERABLE, message, suggestion)


class Draft:
    """Starts as the last request in a follow-up, and empty otherwise."""

    def __init__(
        self, sentence: Sentence, context: ReadingContext, cues: frozenset[str], last: MetricQuery | None
    ) -> None:
        self.sentence, self.context, self.definitions = sentence, context, context.definitions
        self.cues = cues  # the kinds of the question's words before rules joined them
        self.follows = last is not None
        self.last = base = last or _NOTHING

        self.shape = base.shape
        self.measures, self.calibers = list(base.measures), dict(base.calibers)
        self.period, self.all_time, self.comparison = base.period, base.all_time, base.comparison
        self.grain, self.group_by, self.segments = base.grain, list(base.group_by), list(base.segments)
        self.filters = [*base.filters, *(base.share.part if base.share else ())]
        self.share, self.ranking, self.thresholds = base.share, base.ranking, list(base.thresholds)

        # What earlier steps found in this question, for later ones.
        self.measure_at: dict[Span, Measure] = {}
        self.filter_at: dict[Span, Filter] = {}
        self.group_at: dict[Span, str] = {}
        self.subject: str | None = None  # the group that is ranked, or that a threshold picks from
        self.listed_apart: list[str] = []  # dimensions grouped only to give listed values a row each
        self.chosen: dict[str, str] = {}  # calibers that it sets, by metric
        self.notes: list[str] = []
        self.vague_period = False

    @property
    def groups(self) -> list[str]:
        return [TIME, *self.group_by] if self.grain else list(self.group_by)

    @property
    def last_picked(self) -> bool:
        """Whether the last request showed only some of its groups."""
        return bool(self.last.thresholds or (self.last.ranking and self.last.ranking.limit))

    def aggregates(self, *measures: Measure) -> list[Caliber]:
        """The calibers that read data for these measures, or for all of them."""
        reach = self.context.reach
        return [found for each in measures or self.measures for found in reach.aggregates(each.metric, each.caliber)]

    def position(self, measure: Measure) -> int:
        if measure not in self.measures:
            self.measures.append(measure)
        return self.measures.index(measure)

    def label(self, group: str) -> str:
        return _("period") if group == TIME else self.definitions.dimension[group].label

    def reject(self, *spans: Span) -> None:
        """Give up on the question because of these spans, if there are any."""
        if spans:
            raise self.unread(*spans)

    def unread(self, *spans: Span) -> Unread:
        return Unread(tuple(sorted((span.start, span.end) for span in spans)), self.sentence.text)

    def choose(self, topic: str, prompt: str, options: Sequence[tuple[str, T]]) -> T:
        """One of some labelled options, as the asker decides."""
        alternatives = [Alternative(label=label, decision=str(at)) for at, (label, _option) in enumerate(options)]
        return options[int(self.context.decide(topic, prompt, alternatives))][1]

    def which_named(self, words: str, alternatives: Sequence[Alternative]) -> str:
        prompt = _("“{words}” can be read in more than one way. Which do you mean?").format(words=words)
        return self.context.decide(f"name:{words}", prompt, alternatives)

    def nearest(self, dimensions: Sequence[str], words: str, also: Sequence[str] = ()) -> str:
        """Of the dimensions that `words` could mean, the one with the fewest joins from every measure."""
        if len(dimensions) == 1:
            return dimensions[0]
        closest = self.context.reach.nearest(dimensions, [(each.metric, each.caliber) for each in self.measures])
        named = [self.definitions.dimension[name] for name in dimensions if name in {*closest, *also}]
        return self.which_named(words, [Alternative.of(dimension) for dimension in named])

    def query(self) -> MetricQuery:
        return MetricQuery(
            shape=self.shape,
            measures=tuple(self.measures),
            period=self.period,
            all_time=self.all_time,
            grain=self.grain,
            group_by=tuple(self.group_by),
            segments=tuple(self.segments),
            filters=tuple(f for f in self.filters if not (self.share and f in self.share.part)),
            thresholds=tuple(self.thresholds),
            comparison=self.comparison,
            share=self.share,
            ranking=self.ranking,
            calibers=self.calibers | self.chosen,
        )
