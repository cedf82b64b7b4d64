"""A small chart parser that finds every phrase of a grammar anywhere in a text.

A grammar has one rule a line, `symbol = elements -> result`. A line that starts with `=` adds to the symbol above.

    a|b_c        one of these words; `_` stands for a space
    <x|y>        one of these symbols; its value is passed to the result under the name x
    <x:name>     the same, under another name
    element?     optional
    !element     must not come next
    &element     must come next, and is not taken
    -> Kind a=1  builds a value, with constants
    -> 3         a constant
    (no arrow)   the value of the first element that has one

Where two rules give one symbol for the same words, the first to finish is kept.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

TOKEN = re.compile(r"[a-z]+|[0-9]+|\S")
LONGEST_PHRASE = 40  # tokens; it keeps the time linear in the length of the text

# The phrases that start at one token: by symbol, then by the position of the token after them, their values.
Cell = dict[str, dict[int, Any]]

_ELEMENT = re.compile(r"([!&]?)(?:<([a-z_|]+)(?::(\w+))?>|(.+?))(\??)")


@dataclass(frozen=True, slots=True)
class _Element:
    symbols: tuple[str, ...]
    name: str
    optional: bool
    looks: str  # "!", "&" or ""


@dataclass(frozen=True, slots=True)
class _Rule:
    symbol: str
    first_name: str
    rest: tuple[_Element, ...]
    needs: tuple[str, ...]  # one of these must follow the first element; empty if the rule can end there
    build: Callable[[dict[str, Any]], Any]


class Words:
    """Fixed phrases, each with a symbol and a value."""

    def __init__(self) -> None:
        self._by_first_token: dict[str, dict[tuple[tuple[str, ...], str], Any]] = {}

    def add(self, phrase: str, symbol: str, value: Any = None) -> None:
        if tokens := tuple(TOKEN.findall(phrase)):
            self._by_first_token.setdefault(tokens[0], {}).setdefault((tokens, symbol), value)

    def mark(self, tokens: tuple[str, ...], chart: Sequence[Cell]) -> None:
        for start, token in enumerate(tokens):
            if phrases := self._by_first_token.get(token):
                for (phrase, symbol), value in phrases.items():
                    if tokens[start : start + len(phrase)] == phrase:
                        chart[start].setdefault(symbol, {})[start + len(phrase)] = value


class Grammar:
    def __init__(self, lines: Iterable[str], names: Mapping[str, Any]) -> None:
        """`names` holds the kinds and constants that results may use."""
        self._names = names
        self._words = Words()
        self._starting_with: dict[str, list[_Rule]] = defaultdict(list)
        symbol = ""
        for line in map(str.strip, lines):
            if line and not line.startswith("#"):
                head, _, body = line.partition("= ")
                symbol = head.strip() or symbol
                self._add(symbol, body)

    def parse(self, tokens: tuple[str, ...], chart: Sequence[Cell]) -> None:
        """Fill in the chart, which has a cell for each token and one for the end, and may hold symbols already.

        It works from right to left, so all that could follow a rule's first element is known when that is found.
        """
        self._words.mark(tokens, chart)
        for start in reversed(range(len(tokens))):
            if chart[start]:
                self._complete(chart, start)

    def _complete(self, chart: Sequence[Cell], start: int) -> None:
        cell = chart[start]
        found = [(symbol, end, value) for symbol, ends in cell.items() for end, value in ends.items()]
        for symbol, after, value in found:  # grows as phrases are found
            following = chart[after].keys()
            for rule in self._starting_with.get(symbol, ()):
                if rule.needs and following.isdisjoint(rule.needs):
                    continue
                first = {} if value is None else {rule.first_name: value}
                for end, values in _matches(rule.rest, chart, after, first) if rule.rest else ((after, first),):
                    ends = cell.setdefault(rule.symbol, {})
                    if end not in ends and end - start <= LONGEST_PHRASE:
                        ends[end] = built = rule.build(values)
                        found.append((rule.symbol, end, built))

    def _add(self, symbol: str, body: str) -> None:
        pattern, _, result = body.partition(" -> ")
        parts, build = pattern.split(), self._builder(result.split())
        if len(parts) == 1 and not parts[0].startswith("<"):
            for word in parts[0].split("|"):
                self._words.add(word.replace("_", " "), symbol, build({}))
            return
        elements = tuple(map(self._element, parts))
        for index, first in enumerate(elements):
            rest = elements[index + 1 :]
            for start in first.symbols:
                self._starting_with[start].append(_Rule(symbol, first.name, rest, _next_symbols(rest), build))
            if not first.optional:
                break

    def _element(self, written: str) -> _Element:
        found = _ELEMENT.fullmatch(written)
        assert found
        looks, symbols, name, words, optional = found.groups()
        if symbols:
            return _Element(tuple(symbols.split("|")), name or symbols.split("|")[0], bool(optional), looks)
        symbol = f'"{words}"'
        for word in words.split("|"):
            self._words.add(word.replace("_", " "), symbol)
        return _Element((symbol,), "", bool(optional), looks)

    def _builder(self, result: list[str]) -> Callable[[dict[str, Any]], Any]:
        if not result:
            return lambda values: next(iter(values.values()), None)
        kind = self._constant(result[0])
        if not isinstance(kind, type):
            return lambda values: kind
        constants = {name: self._constant(value) for name, value in (each.split("=") for each in result[1:])}
        return lambda values: kind(**(constants | values))

    def _constant(self, written: str) -> Any:
        return int(written) if written[-1].isdigit() else self._names[written]


def _next_symbols(elements: Sequence[_Element]) -> tuple[str, ...]:
    symbols: tuple[str, ...] = ()
    for element in elements:
        if element.looks != "!":
            symbols += element.symbols
            if not element.optional:
                return symbols
    return ()


def _matches(
    elements: tuple[_Element, ...], chart: Sequence[Cell], position: int, values: dict[str, Any]
) -> list[tuple[int, dict[str, Any]]]:
    """Each way to match the elements from a position: where it ends, and the values taken."""
    ways = [(position, values)]
    for element in elements:
        if element.looks:
            ways = [way for way in ways if chart[way[0]].keys().isdisjoint(element.symbols) == (element.looks == "!")]
        else:
            taken = [
                (end, values if value is None else values | {element.name: value})
                for position, values in ways
                for symbol in element.symbols
                if symbol in chart[position]
                for end, value in chart[position][symbol].items()
            ]
            ways = taken + ways if element.optional else taken
        if not ways:
            break
    return ways
