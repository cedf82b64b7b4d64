"""Patterns over kinds of span.

`by counter? what:dimension|unit` matches three spans, the second optional. Each is known to the rule by the name before
its colon, or else by its kind. Transparent spans between them are passed over, except before an element marked `.`.
"""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from typing import Any

from metrics.reading.context import ReadingContext
from metrics.reading.spans import Sentence, Span

Senses = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Match:
    spans: Mapping[str, Span]
    sentence: Sentence
    context: ReadingContext

    def __getitem__(self, name: str) -> Span:
        return self.spans[name]

    def __contains__(self, name: str) -> bool:
        return name in self.spans


# What the matched spans become: one span with these senses, or the given spans. None declines the match.
Rewrite = Callable[[Match], Senses | list[Span] | None]


@dataclass(frozen=True, slots=True)
class _Element:
    name: str
    kinds: frozenset[str]
    optional: bool
    adjacent: bool

    @classmethod
    def parse(cls, text: str) -> "_Element":
        name, _, kinds = text.strip(".?").rpartition(":")
        return cls(name or kinds, frozenset(kinds.split("|")), text.endswith("?"), text.startswith("."))


class Rule:
    def __init__(self, pattern: str, rewrite: Rewrite) -> None:
        self._elements = tuple(map(_Element.parse, pattern.split()))
        self._required = [element.kinds for element in self._elements if not element.optional]
        self.rewrite = rewrite

    def could_match(self, kinds: Set[str]) -> bool:
        return not any(map(kinds.isdisjoint, self._required))

    def apply(self, sentence: Sentence, context: ReadingContext) -> bool:
        """Rewrite each match from left to right. A shorter result is tried again, so that lists grow."""
        spans, index, changed = sentence.spans, 0, False
        while index < len(spans):
            found = self._match(spans, index)
            result = self.rewrite(Match(found[1], sentence, context)) if found else None
            if found and result is not None:
                end = found[0]
                new = result if isinstance(result, list) else [Span(spans[index].start, spans[end - 1].end, result)]
                spans[index:end], changed = new, True
                if len(new) == 1 < end - index:
                    continue
            index += 1
        return changed

    def _match(self, spans: list[Span], index: int) -> tuple[int, dict[str, Span]] | None:
        matched: dict[str, Span] = {}
        for element in self._elements:
            at = index
            while at < len(spans) and element.kinds.isdisjoint(spans[at].senses):
                at = at + 1 if matched and not element.adjacent and spans[at].is_transparent else len(spans)
            if at < len(spans):
                matched[element.name], index = spans[at], at + 1
            elif not element.optional:
                return None
        return index, matched


def rule(pattern: str) -> Callable[[Rewrite], Rule]:
    return lambda rewrite: Rule(pattern, rewrite)


def doubt(kinds: str) -> Callable[[Callable[[Sentence, Span], bool]], Rule]:
    """A rule that makes a word of these kinds unknown where the test holds."""
    return lambda test: Rule(
        f"word:{kinds}", lambda match: {"unknown": ""} if test(match.sentence, match["word"]) else None
    )
