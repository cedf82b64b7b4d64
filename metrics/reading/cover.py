"""From text to spans: everything that could be meant, then the cover that leaves least unread."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

from metrics.definitions import Definitions
from metrics.numerals import find_numbers
from metrics.periods.calendar import Period
from metrics.periods.reading import PeriodContext, find_periods
from metrics.reading.atoms import ATOM, key_of
from metrics.reading.context import ReadingContext
from metrics.reading.joining import settle_joining
from metrics.reading.places import settle_by_place
from metrics.reading.spans import NAMES, PARTS, Span
from metrics.reading.vocabulary import vocabulary
from metrics.text import normalise

_BARE = re.compile(r"[\d .,]+|.")  # as a value, too easily something else
_SPACED_CHINESE = re.compile(r"[^\x00-\xff] [^\x00-\xff]")
_CAPITALS = re.compile(r"(?<![A-Za-z])[A-Z]{2,}(?![A-Za-z])")
_UNREAD_ATOM = 1000.0
_LONGEST_CODE = 3

Candidates = dict[tuple[int, int], dict[str, Any]]
Words = Mapping[str, dict[str, str]]


def cover(question: str, context: ReadingContext, more: Words | None = None) -> tuple[str, list[Span]]:
    """The normalised text, and spans that cover it without overlap. `more` adds to the languages' own words."""
    text = normalise(question)
    atoms = list(ATOM.finditer(text))
    calendar = period_context(context.definitions, context.today, context.last.period if context.last else None)
    candidates: Candidates = defaultdict(dict, _named(atoms, context, _in_capitals(question), more or {}))
    for period in find_periods(text, calendar):
        candidates[period.start, period.end]["period"] = period
    # A name such as "30-day retention" can run into the period beside it, so look again without the names.
    if blanked := _without_names_in_periods(text, candidates):
        for period in find_periods(blanked, calendar):
            candidates[period.start, period.end]["period"] = period
    for number in find_numbers(text):
        candidates[number.start, number.end]["number"] = number
    spans = settle_joining(_best(text, atoms, candidates), context.last is not None)
    return text, settle_by_place(question, text, spans)


def period_context(definitions: Definitions, today: date, previous: Period | None = None) -> PeriodContext:
    return PeriodContext(
        today=today,
        year=previous.start.year if previous and previous.start.year == previous.end.year else None,
        previous=previous,
        fiscal_year_start=definitions.fiscal_year_start,
        named=definitions.periods,
    )


def _in_capitals(question: str) -> set[str]:
    """The words that stand out by being in capitals."""
    if question.isascii() and question.isupper():
        return set()
    return {word.lower() for word in _CAPITALS.findall(question)}


def _named(
    atoms: list[re.Match[str]], context: ReadingContext, capitals: set[str], more: Words
) -> Iterator[tuple[tuple[int, int], dict[str, Any]]]:
    words, private = vocabulary().words, _private_names(context)
    longest_private = max((key.count(" ") + 1 for key in (*private, *more)), default=0)
    for index, first in enumerate(atoms):
        key = ""
        for atom in atoms[index : index + max(context.lexicon.longest(first[0]), longest_private)]:
            key = f"{key} {atom[0]}" if key else atom[0]
            senses = private.get(key) or context.lexicon.senses(key)
            if "value" in senses:
                senses = _with_usable_value(key, senses, context, key in capitals)
            kinds = words.get(key) or _drawn_out(key, senses)
            if key in more:
                kinds = kinds | more[key]
            if key in capitals and "pronoun" in kinds:
                kinds = {}  # US and IT are names, whether or not they are stored
            senses = kinds | senses
            if senses.keys() - {"end"}:
                yield (first.start(), atom.end()), senses


def _drawn_out(key: str, named: Mapping[str, Any]) -> dict[str, str]:
    """emmm, okk, pleaseee"""
    if named or len(key) < 3 or key[-1] != key[-2] or not key.isalpha():
        return {}
    kinds = vocabulary().words.get(key.rstrip(key[-1]) + key[-1], {})
    return kinds if kinds.keys() & {"filler", "greeting", "yes"} else {}


def _private_names(context: ReadingContext) -> dict[str, dict[str, Any]]:
    names: dict[str, dict[str, Any]] = {}
    for stored in context.looked_up:
        senses = names.setdefault(key_of(str(stored.value)), {"value": ()})
        senses["value"] += (stored,)
    for meaning in context.meanings:
        names[key_of(meaning.phrase)] = {"meaning": meaning} | (
            {"own": meaning} if meaning.filter else {"measure": (meaning.measure,)}
        )
    return names


def _with_usable_value(key: str, senses: Mapping[str, Any], context: ReadingContext, shouted: bool) -> dict[str, Any]:
    others = {kind: meaning for kind, meaning in senses.items() if kind != "value"}
    # One visible meaning keeps them all: dropping the rest would turn the question into another.
    if "term" in senses or not any(map(context.may_see, senses["value"])):
        return others
    kinds = vocabulary().words.get(key, {})
    is_short = key.isascii() and len(key) <= _LONGEST_CODE
    is_abbreviation = is_short and all(str(stored.value).isupper() for stored in senses["value"])
    is_grammar = "glue" in kinds or (bool(kinds) and is_abbreviation)  # "or" is not the state OR
    if _BARE.fullmatch(key) or (is_grammar and not shouted):
        return others | {"code": senses["value"]}
    return dict(senses)


def _without_names_in_periods(text: str, candidates: Candidates) -> str | None:
    periods = [place for place, senses in candidates.items() if "period" in senses]
    blanked = text
    for (start, end), senses in candidates.items():
        is_whole = "opener" in senses or not NAMES.isdisjoint(senses)
        if is_whole and any(a < start < b < end or start < a < end < b for a, b in periods):
            blanked = blanked[:start] + "|" * (end - start) + blanked[end:]
    return blanked if blanked != text else None


def _cost(words: str, senses: Mapping[str, Any], length: int) -> float:
    """Fewer spans are better; among equally many, those that give more of the text to metrics and other names."""
    if senses.keys() <= PARTS:
        return 2.1
    if " " in words and "period" not in senses and _SPACED_CHINESE.search(words):
        return 2.05  # keywords that were typed apart are two names, if they can be
    return 1 - length * (0.002 if "measure" in senses else 0.001 if NAMES & senses.keys() or "period" in senses else 0)


def _best(text: str, atoms: list[re.Match[str]], candidates: Candidates) -> list[Span]:
    starts = {atom.start(): index for index, atom in enumerate(atoms)}
    ends = {atom.end(): index + 1 for index, atom in enumerate(atoms)}
    arriving = defaultdict(list)
    for (start, end), senses in candidates.items():
        if start in starts and end in ends:
            arriving[ends[end]].append(
                (starts[start], senses, _cost(text[start:end], senses, ends[end] - starts[start]))
            )

    best: list[tuple[float, int, Mapping[str, Any]]] = [(0.0, 0, {})]
    for index in range(1, len(atoms) + 1):
        options = [(best[at][0] + cost, at, senses) for at, senses, cost in arriving[index]]
        best.append(min([*options, (best[-1][0] + _UNREAD_ATOM, index - 1, {})], key=lambda option: option[0]))

    spans: list[Span] = []
    index = len(atoms)
    while index:
        _, at, found = best[index]
        end = spans.pop().end if not found and spans and spans[-1].is_a("unknown") else atoms[index - 1].end()
        spans.append(Span(atoms[at].start(), end, found or {"unknown": ""}))
        index = at
    return spans[::-1]
