"""Finds the approved query that a question is, with no model."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import islice

from agents.approved.filling import Unfit, fill_request, fill_sql
from agents.approved.gaps import Gap, gap_named
from agents.approved.phrasings import Filled, Token, exact_pattern, line_up, loose_pattern, period_moved, said_in
from agents.context import Question
from agents.releases.current import Published
from agents.releases.recent import Recent
from agents.releases.saved import Fill, Match, Template
from agents.source_view import SourceView
from metadata.executor import run_query
from metadata.problems import Refusal
from metadata.runs.survey import reference, select_from
from metadata.snapshots import catalog_of
from metrics.compiler import nodes
from metrics.query import MetricQuery
from metrics.reading.atoms import ATOM
from metrics.reading.context import ReadingContext
from metrics.text import normalise

_MOST_WAYS = 8  # of lining one question up; each may cost a look-up
_held: defaultdict[int, Recent] = defaultdict(lambda: Recent(4))  # by source


class _Patterns:
    """Each is filed under its rarest word, so that a question meets only the few that it could be."""

    def __init__(self, patterns: Iterable[tuple[list[Token], Template]]) -> None:
        fixed = [({t for t in pattern if not isinstance(t, Gap)}, pattern, template) for pattern, template in patterns]
        counts = Counter(token for words, *_rest in fixed for token in words)
        self._filed = defaultdict(list)
        for entry in fixed:
            self._filed[min(entry[0], key=counts.__getitem__, default=None)].append(entry)

    def within(self, tokens: Iterable[Token]) -> list[tuple[list[Token], Template]]:
        said = set(tokens)
        near = (entry for token in said for entry in self._filed.get(token, ()))
        return [(pattern, template) for words, pattern, template in near if words <= said]


def match(question: str, view: SourceView, release: Published, *, exact: bool) -> Match | None:
    """The one approved query that accounts for every word of the question, if there is one.

    `exact` wants a phrasing's very words, and is cheap enough to try before the reader. Otherwise courtesies may come
    and go, a thing may go by any of its names, and the period may be at either end.
    """
    templates = release.content.approved.get(view.name)
    if not templates:
        return None
    patterns = _exact_patterns(view, templates) if exact else _loose_patterns(view, templates)
    if exact and not patterns.within(ATOM.findall(normalise(question))):
        return None
    context = view.reading_context(Question(text=question))
    said = said_in(question, context, exact=exact)
    ways = (
        (template, filled)
        for pattern, template in patterns.within(said.tokens)
        for filled in islice(line_up(pattern, said, context), _MOST_WAYS)
    )
    found = [each for template, filled in ways if (each := _confirmed(template, filled, question, view))]
    # A phrasing that spells a value out is meant for that value, and wins over one with a gap there.
    closest = [each for each in found if len(each.fills) == min(len(other.fills) for other in found)]
    return closest[0] if closest and all(each == closest[0] for each in closest) else None


def without(release: Published, keys: Collection[str]) -> Published:
    """The release less these approved queries, which then neither answer nor guide: for scoring a case fairly."""
    approved = {
        source: tuple(each for each in templates if each.key not in keys)
        if any(each.key in keys for each in templates)
        else templates
        for source, templates in release.content.approved.items()
    }
    return replace(release, content=release.content.replacing(approved=approved))


def filled_in(template: Template, found: Match, view: SourceView) -> str | MetricQuery:
    fills = {gap: fill for name, fill in found.fills.items() if (gap := gap_named(name, view.definitions))}
    if template.request:
        return fill_request(template.request, fills)
    return fill_sql(template.sql, catalog_of(view.source).engine, fills, view.today)


def _exact_patterns(view: SourceView, templates: tuple[Template, ...]) -> _Patterns:
    def make() -> _Patterns:
        return _Patterns((exact_pattern(text, view.definitions), each) for each in templates for text in each.phrasings)

    return _held[view.source.pk].get("exact", [templates, view.definitions], make)


def _loose_patterns(view: SourceView, templates: tuple[Template, ...]) -> _Patterns:
    def make() -> _Patterns:
        context = ReadingContext(view.names.lexicon, view.today)
        patterns = ((loose_pattern(text, context), each) for each in templates for text in each.phrasings)
        return _Patterns((moved, each) for pattern, each in patterns for moved in period_moved(pattern))

    return _held[view.source.pk].get("loose", [templates, view.names.lexicon], make)


def _confirmed(template: Template, filled: Filled, question: str, view: SourceView) -> Match | None:
    fills = {}
    for gap, said in filled.items():
        if (fill := _stored(gap, said, question, view) if isinstance(said, str) else said) is None:
            return None
        fills[gap.name] = fill
    found = Match(key=template.key, fills=fills)
    try:
        filled_in(template, found, view)
    except Unfit:
        return None
    return found


def _stored(gap: Gap, words: str, question: str, view: SourceView) -> Fill | None:
    """Words fill a column's gap only if a row that the asker may see holds them. Anything else would answer 0."""
    if not (found := gap.column_in(catalog_of(view.source))):
        return None
    table, column = found
    typed = re.search(re.escape(words), question, re.IGNORECASE)
    spellings = dict.fromkeys([typed[0] if typed else words, words, words.title(), words.upper()])
    query = select_from(table, reference(column)).distinct()
    query = query.where(nodes.among(reference(column), [nodes.text(each) for each in spellings]))
    try:
        rows = run_query(view.source, query, view.user, purpose="look-up", limit=2, time_limit="lookup").rows
    except Refusal as refusal:
        if refusal.problem.code.is_fault:
            raise
        return None
    return Fill(values=(str(rows[0][0]),)) if len(rows) == 1 else None
