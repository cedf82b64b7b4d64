"""Stretches of a question, with everything that each could mean."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

# Kinds that change no number. Rules see through them, and they may be left over.
TRANSPARENT = frozenset(
    {"glue", "filler", "greeting", "quote", "in", "inside", "asks", "many", "list", "total", "only", "about", "refers"}
)
# Kinds that keep phrases apart, and may be left over too.
SEPARATORS = frozenset({"pause", "and", "so", "both", "also", "instead", "replace", "head"})


@dataclass(frozen=True, slots=True, eq=False)
class Span:
    """`senses` maps each kind that the span can be to its meaning as that kind."""

    start: int
    end: int
    senses: Mapping[str, Any] = field(default_factory=dict)

    def __getitem__(self, kind: str) -> Any:
        return self.senses[kind]

    def is_a(self, *kinds: str) -> bool:
        return not self.senses.keys().isdisjoint(kinds)

    @property
    def is_transparent(self) -> bool:
        return not TRANSPARENT.isdisjoint(self.senses)


EDGE = Span(0, 0, {"edge": ""})  # the neighbour of the first and the last span


class Sentence:
    """A question's spans in order, and which of them have been accounted for."""

    def __init__(self, text: str, spans: list[Span]) -> None:
        self.text = text
        self.spans = spans
        self._used: set[Span] = set()

    def words(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def find(self, *kinds: str) -> list[Span]:
        return [span for span in self.spans if span.is_a(*kinds) and span not in self._used]

    def take(self, *kinds: str) -> list[Span]:
        found = self.find(*kinds)
        self.use(*found)
        return found

    def use(self, *spans: Span) -> None:
        self._used.update(spans)

    def before(self, span: Span) -> Span:
        return next((s for s in reversed(self.spans) if s.end <= span.start and not s.is_transparent), EDGE)

    def after(self, span: Span) -> Span:
        return next((s for s in self.spans if s.start >= span.end and not s.is_transparent), EDGE)

    def between(self, first: Span, second: Span) -> list[Span]:
        return [span for span in self.spans if first.end <= span.start and span.end <= second.start]

    def leading_to(self, span: Span) -> list[Span]:
        """The transparent spans just before this one."""
        return self.between(self.before(span), span)

    def trailing(self, span: Span) -> list[Span]:
        following = self.after(span)
        return self.between(span, Span(len(self.text), len(self.text)) if following is EDGE else following)

    def left_over(self) -> Iterator[Span]:
        return (s for s in self.spans if s not in self._used and not s.is_a(*TRANSPARENT, *SEPARATORS))

    def kinds(self) -> set[str]:
        return {kind for span in self.spans for kind in span.senses}
