"""What reading a question can come to. A question that is understood but cannot be served is a `Refusal`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

from metadata.frozen import Frozen
from metrics.definitions import Named
from metrics.query import Filter, Measure, MetricQuery
from metrics.reading.atoms import whole_words

METRIC = "metric"  # the topic of the ambiguity that a question with no metric raises
Movement = Literal["rise", "fall", "any"]


@dataclass(frozen=True)
class Request:
    query: MetricQuery
    follows: bool = False  # whether it changes the last request
    notes: tuple[str, ...] = field(default=(), compare=False)  # what was assumed
    vague_period: bool = field(default=False, compare=False)
    remember: bool = False  # the asker wants the calibers that it names kept
    choices: dict[str, str] = field(default_factory=dict)  # calibers, by metric, that outlast this question
    meanings: tuple["Meaning", ...] = ()  # the asker's own phrases that it used
    why: Movement | None = None  # set where it asks why the figure moved, to the way that the asker says it did


class Alternative(Frozen):
    """One way to settle an ambiguity: read the question again with this decision made."""

    label: str
    decision: str
    detail: str = ""
    names: tuple[str, ...] = ()  # what else the asker may type to pick it

    @classmethod
    def of(cls, named: Named) -> Self:
        return cls(label=named.label, decision=named.name, names=named.names)


@dataclass
class Ambiguity(Exception):
    topic: str  # the key under which the decision is expected
    prompt: str
    alternatives: tuple[Alternative, ...]
    unknown_words: Sequence[str] = ()


@dataclass
class Unread(Exception):
    """Words that no rule accounted for."""

    places: tuple[tuple[int, int], ...]  # offsets into `text`
    text: str
    unknown: bool = False  # not even in the lexicon, as opposed to known but out of place
    stretches: tuple[tuple[int, int], ...] = ()  # those places with their neighbours: what may be one unknown name
    measures: tuple[Measure, ...] = ()  # what was recognised, or else was being discussed
    dimensions: frozenset[str] = frozenset()
    asks_why: bool = False  # no model may take it over, since a model could only supply causes of its own
    names: tuple[tuple[int, int], ...] = ()  # the places of the names and periods that were recognised

    @property
    def words(self) -> list[str]:
        places = whole_words(self.text, self.places, self.names) if self.unknown else self.places
        return list(dict.fromkeys(self.text[start:end] for start, end in places))


class Meaning(Frozen):
    """What one person means by a phrase."""

    phrase: str
    filter: Filter | None = None
    measure: Measure | None = None


@dataclass(frozen=True)
class Talk:
    """A question about AskData or its definitions, rather than for figures."""

    intent: Literal["greeting", "unclear", "help", "define", "memory", "remember", "forget"]
    measures: tuple[Measure, ...] = ()
    terms: tuple[str, ...] = ()
    meaning: Meaning | None = None


Reading = Request | Ambiguity | Unread | Talk
