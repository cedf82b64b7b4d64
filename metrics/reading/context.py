"""All that a question is read against."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from metrics.definitions import Definitions
from metrics.query import Filter, MetricQuery
from metrics.reach import MetricReach
from metrics.reading.lexicon import Lexicon, Stored
from metrics.reading.outcomes import Alternative, Ambiguity, Meaning


@dataclass(frozen=True)
class ReadingContext:
    lexicon: Lexicon
    today: date
    last: MetricQuery | None = None
    decisions: Mapping[str, str] = field(default_factory=dict)  # answers to earlier ambiguities, by topic
    meanings: Sequence[Meaning] = ()
    looked_up: Sequence[Stored] = ()  # values that the lexicon lacks
    # Whether the asker may know that a value exists. A hidden one reads as an unknown word.
    may_see: Callable[[Stored], bool] = lambda stored: True

    @property
    def definitions(self) -> Definitions:
        return self.lexicon.definitions

    @property
    def reach(self) -> MetricReach:
        return self.lexicon.reach

    def about(self, condition: Filter) -> frozenset[str]:
        """The dimensions that a filter restricts."""
        through_terms = (where.dimension for term in condition.terms for where in self.definitions.term[term].where)
        return frozenset(filter(None, (condition.dimension, *through_terms)))

    def decide(self, topic: str, prompt: str, alternatives: Sequence[Alternative]) -> str:
        """The only alternative, or the one that the asker picked. Failing both, they are asked."""
        decisions = [alternative.decision for alternative in alternatives]
        if len(decisions) == 1:
            return decisions[0]
        if self.decisions.get(topic) in decisions:
            return self.decisions[topic]
        raise Ambiguity(topic, prompt, tuple(alternatives))
