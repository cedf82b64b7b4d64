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
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

TOKEN = re.compile(r"[a-z]+|[0-9]+|\S")
LONGEST_PHRASE = 40  # tokens; it keeps the time linear in the length of the text

# The phrases that start at one token: by symbol, then by the position of the token after them, their values.
Cell = dict[str, dict[int, Any]]

_ELEMENT = re.compile(r"([!&]?)(?:<([a-z_|]+)(?::(\w+))?>|(.+?))(\??)")


@dataclass(frozen=True, slots=True)
class _Element:
    symbols: frozenset[str]
    name: str
    optional: bool
    looks: str  # "!", "&" or ""


@dataclass(frozen=True, slots=True)
class _Rule:
    symbol: str
    first_name: str
    rest: tuple[_Element, ...]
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
        for start, cell in reversed(list(enumerate(chart))):
            found = [(symbol, end, value) for symbol, ends in cell.items() for end, value in ends.items()]
            for symbol, after, value in found:  # grows as phrases are found
                for rule in self._starting_with.get(symbol, ()):
                    if rule.rest and _cannot_follow(rule.rest[0], chart[after]):
                        continue
                    for end, values in _matches(rule.rest, chart, after, _bind({}, rule.first_name, value)):
                        ends = cell.setdefault(rule.symbol, {})
                        if end not in ends and end - start <= LONGEST_PHRASE:
                            ends[end] = rule.build(values)
                            found.append((rule.symbol, end, ends[end]))

    def _add(self, symbol: str, body: str) -> None:
        pattern, _, result = body.partition(" -> ")
        parts, build = pattern.split(), self._builder(result.split())
        if len(parts) == 1 and not parts[0].startswith("<"):
            for word in parts[0].split("|"):
                self._words.add(word.replace("_", " "), symbol, build({}))
            return
        elements = tuple(map(self._element, parts))
        for index, first in enumerate(elements):
            for start in first.symbols:
                self._starting_with[start].append(_Rule(symbol, first.name, elements[index + 1 :], build))
            if not first.optional:
                break

    def _element(self, written: str) -> _Element:
        found = _ELEMENT.fullmatch(written)
        assert found
        looks, symbols, name, words, optional = found.groups()
        if symbols:
            return _Element(frozenset(symbols.split("|")), name or symbols.split("|")[0], bool(optional), looks)
        symbol = f'"{words}"'
        for word in words.split("|"):
            self._words.add(word.replace("_", " "), symbol)
        return _Element(frozenset([symbol]), "", bool(optional), looks)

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


def _cannot_follow(element: _Element, cell: Cell) -> bool:
    return not element.optional and element.looks != "!" and element.symbols.isdisjoint(cell)


def _bind(values: dict[str, Any], name: str, value: Any) -> dict[str, Any]:
    return values if value is None else values | {name: value}


def _matches(
    elements: tuple[_Element, ...], chart: Sequence[Cell], position: int, values: dict[str, Any]
) -> Iterator[tuple[int, dict[str, Any]]]:
    if not elements:
        yield position, values
        return
    element, rest, cell = elements[0], elements[1:], chart[position]
    present = sorted(element.symbols.intersection(cell))
    if element.looks:
        if bool(present) == (element.looks == "&"):
            yield from _matches(rest, chart, position, values)
        return
    for symbol in present:
        for end, value in cell[symbol].items():
            yield from _matches(rest, chart, end, _bind(values, element.name, value))
    if element.optional:
        yield from _matches(rest, chart, position, values)
