"""The request while it is being composed."""

from collections.abc import Sequence

from metadata.language import gettext as _
from metrics.query import TIME, Filter, Measure, MetricQuery, Segment
from metrics.reading.context import ReadingContext
from metrics.reading.outcomes import Alternative, Unread
from metrics.reading.spans import Sentence, Span

_NOTHING = MetricQuery()


class Draft:
    """Starts as the last request in a follow-up, and empty otherwise."""

    def __init__(
        self, sentence: Sentence, context: ReadingContext, cues: frozenset[str], last: MetricQuery | None
    ) -> None:
        self.sentence = sentence
        self.context = context
        self.cues = cues  # the kinds of the question's words before rules joined them
        self.follows = last is not None
        self.last = base = last or _NOTHING

        self.shape = base.shape
        self.measures = list(base.measures)
        self.calibers = dict(base.calibers)
        self.period, self.all_time, self.comparison = base.period, base.all_time, base.comparison
        self.grain, self.group_by = base.grain, list(base.group_by)
        self.segments: list[Segment] = list(base.segments)
        self.filters: list[Filter] = [*base.filters, *(base.share.part if base.share else ())]
        self.share = base.share
        self.ranking, self.thresholds = base.ranking, list(base.thresholds)

        # What earlier steps found in this question, for later ones.
        self.measure_at: dict[Span, Measure] = {}
        self.filter_at: dict[Span, Filter] = {}
        self.group_at: dict[Span, str] = {}
        self.subject: str | None = None  # the group that is ranked, or that a threshold picks from
        self.listed_apart: list[str] = []  # dimensions grouped only to give listed values a row each
        self.notes: list[str] = []
        self.vague_period = False
        self.remember = sentence.take("remember")

    @property
    def groups(self) -> list[str]:
        return [TIME] * bool(self.grain) + self.group_by

    def reject(self, *spans: Span) -> None:
        """Give up on the question because of these spans, if there are any."""
        if spans:
            raise Unread(tuple(sorted((span.start, span.end) for span in spans)), self.sentence.text)

    def position(self, measure: Measure) -> int:
        if measure not in self.measures:
            self.measures.append(measure)
        return self.measures.index(measure)

    def nearest(self, dimensions: Sequence[str], words: str, also: Sequence[str] = ()) -> str:
        """Of the dimensions that `words` could mean, the one with the fewest joins from every measure."""
        if len(dimensions) == 1:
            return dimensions[0]
        closest: set[str] = set()
        for measure in self.measures:
            joins = {name: self.context.reach.reach(measure.metric, name, measure.caliber) for name in dimensions}
            fewest = min((count for count in joins.values() if count is not None), default=None)
            closest |= {name for name in dimensions if joins[name] == fewest}
        named = [
            self.context.definitions.dimension[name]
            for name in dimensions
            if name in (closest or dimensions) or name in also
        ]
        return self.context.decide(
            f"dimension:{words}",
            _("“{words}” can be read in more than one way. Which do you mean?").format(words=words),
            [Alternative(label=dimension.label, decision=dimension.name, names=dimension.names) for dimension in named],
        )

    def label(self, group: str) -> str:
        return _("time") if group == TIME else self.context.definitions.dimension[group].label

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
            calibers=self.calibers,
        )
