"""Stretches of a question, with everything that each could mean."""

from collections.abc import Iterable, Mapping
from typing import Any

# Kinds that change no number. Rules see through them, and they may be left over.
TRANSPARENT = frozenset(
    {"glue", "filler", "aside", "greeting", "afresh", "quote", "in", "inside"}
    | {"asks", "many", "list", "total", "only", "about", "refers"}
)
# Kinds that keep phrases apart, and may be left over too.
SEPARATORS = frozenset({"pause", "and", "so", "both", "also", "instead", "replace", "head"})
# What the definitions and the asker have named.
NAMES = frozenset({"measure", "dimension", "value", "term", "own"})
# Kinds that mean something only beside another span.
PARTS = frozenset({"role", "noun", "variant", "counted", "code", "meaning"})


class Span:
    """`senses` maps each kind that the span can be to its meaning as that kind."""

    __slots__ = ("end", "is_transparent", "senses", "start")

    def __init__(self, start: int, end: int, senses: Mapping[str, Any]) -> None:
        self.start, self.end, self.senses = start, end, senses
        self.is_transparent = not TRANSPARENT.isdisjoint(senses)

    def __getitem__(self, kind: str) -> Any:
        return self.senses[kind]

    def __repr__(self) -> str:
        return f"Span({self.start}, {self.end}, {self.senses})"

    def is_a(self, *kinds: str) -> bool:
        return not self.senses.keys().isdisjoint(kinds)

    def is_filler(self, sort: str) -> bool:
        return bool(self.senses.get("filler") == sort)

    def meaning(self, **senses: Any) -> "Span":
        """The same stretch with other senses."""
        return Span(self.start, self.end, senses)


EDGE = Span(0, 0, {"edge": ""})  # the neighbour of the first and the last span


def any_is(spans: Iterable[Span], *kinds: str) -> bool:
    return any(span.is_a(*kinds) for span in spans)


class Sentence:
    """A question's spans in order, and which of them have been accounted for."""

    def __init__(self, text: str, spans: Iterable[Span]) -> None:
        self.text = text
        self.spans = list(spans)
        self._used: set[Span] = set()

    def words(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def kinds(self) -> set[str]:
        return {kind for span in self.spans for kind in span.senses}

    def find(self, *kinds: str) -> list[Span]:
        """The spans of these kinds that are not yet accounted for."""
        return [s for s in self.spans if not s.senses.keys().isdisjoint(kinds) and s not in self._used]

    def take(self, *kinds: str) -> list[Span]:
        found = self.find(*kinds)
        self.use(*found)
        return found

    def use(self, *spans: Span) -> None:
        self._used.update(spans)

    def replace(self, span: Span, **senses: Any) -> None:
        self.spans[self.spans.index(span)] = span.meaning(**senses)

    def use_beside(self, span: Span, *kinds: str) -> None:
        self.use(*(word for word in self.neighbours(span) if word.is_a(*kinds)))

    def left_over(self) -> list[Span]:
        return [s for s in self.spans if s not in self._used and not s.is_transparent and not s.is_a(*SEPARATORS)]

    def before(self, span: Span, past: tuple[str, ...] = ()) -> Span:
        """The nearest span to the left that is neither transparent nor of a kind in `past`."""
        return _first_solid((other for other in reversed(self.spans) if other.end <= span.start), past)

    def after(self, span: Span, past: tuple[str, ...] = ()) -> Span:
        return EDGE if span is EDGE else _first_solid((other for other in self.spans if other.start >= span.end), past)

    def touching(self, span: Span, step: int) -> Span:
        """The span that many places away, even one that is passed over."""
        index = self.spans.index(span) + step
        return self.spans[index] if 0 <= index < len(self.spans) else EDGE

    def earlier(self, span: Span) -> list[Span]:
        return self.spans[: self.spans.index(span)]

    def neighbours(self, span: Span) -> tuple[Span, Span]:
        return self.before(span), self.after(span)

    def between(self, one: Span, other: Span) -> list[Span]:
        start, end = min(one.end, other.end), max(one.start, other.start)
        return [span for span in self.spans if start <= span.start and span.end <= end]

    def leading(self, span: Span) -> list[Span]:
        """The transparent spans just before this one."""
        return self.between(self.before(span), span)

    def trailing(self, span: Span) -> list[Span]:
        end = len(self.text) if (following := self.after(span)) is EDGE else following.start
        return [other for other in self.spans if span.end <= other.start and other.end <= end]

    def asks_each(self, one: Span, other: Span) -> bool:
        """A? B?; how much in A and how much in B; A多少，B多少. Each of the two wants a figure of its own."""
        between, tails = self.between(one, other), (self.touching(one, 1), self.touching(other, 1))
        if any(all(tail.is_a(*kinds) for tail in tails) for kinds in (("asks", "many"), ("about",))):
            return True
        asks_again = any_is(between, "and") and any_is(between, "asks", "many", "about")
        return asks_again or any(self.words(span) == "?" for span in between)

    def starts_clause(self, span: Span) -> bool:
        return self.before(span).is_a("edge", "pause", "so", "also")

    def ends_clause(self, span: Span) -> bool:
        return self.after(span).is_a("edge", "pause")


def _first_solid(spans: Iterable[Span], past: tuple[str, ...]) -> Span:
    return next((span for span in spans if not span.is_transparent and not (past and span.is_a(*past))), EDGE)
