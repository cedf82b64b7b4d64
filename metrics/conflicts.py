"""Definitions that are each valid, but that make AskData ask back or let one number go by two names."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Literal

from sqlglot import exp

from metadata.catalog import Engine
from metadata.problems import Refusal
from metrics.calibers import highest, in_force
from metrics.compiler.expressions.fragments import parse_expression
from metrics.definitions import Caliber, Definitions, Metric
from metrics.reading.atoms import key_of

_CALCULATION = {"dataset", "time", "over_time", "whole_period", "to_date", "trailing_days"}


@dataclass(frozen=True, slots=True)
class Party:
    kind: Literal["metric", "caliber", "dimension", "value", "term", "period"]
    name: str  # for a value, its dimension's
    label: str
    metric: str = ""
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Conflict:
    kind: Literal["tie", "name", "expression"]
    subject: str
    parties: tuple[Party, ...]


def find_conflicts(definitions: Definitions, engine: Engine, today: date) -> list[Conflict]:
    return [*_ties(definitions, today), *_shared_names(definitions), *_same_expressions(definitions, engine, today)]


def _ties(definitions: Definitions, today: date) -> Iterator[Conflict]:
    for metric in definitions.metrics:
        if len(tied := highest(in_force(metric, today))) > 1:
            yield Conflict("tie", metric.label, tuple(_caliber(metric, caliber) for caliber in tied))


def _shared_names(definitions: Definitions) -> Iterator[Conflict]:
    bearers: dict[str, dict[Party, str]] = defaultdict(dict)
    for party, names in _named(definitions):
        for name in names:
            bearers[key_of(name)][party] = name
    for found in bearers.values():
        # One value in several dimensions is usual, and is settled by the joins.
        is_usual = len({party.name for party in found if party.kind == "value"}) == len(found)
        if len(found) > 1 and not is_usual:
            yield Conflict("name", next(iter(found.values())), tuple(found))


def _named(definitions: Definitions) -> Iterator[tuple[Party, tuple[str, ...]]]:
    for metric in definitions.metrics:
        yield Party("metric", metric.name, metric.label, metric.name, metric.name), (*metric.names, metric.name)
        own = set(map(key_of, (*metric.names, metric.name)))
        for caliber in metric.calibers:
            yield _caliber(metric, caliber), tuple(name for name in caliber.names if key_of(name) not in own)
    for dimension in definitions.dimensions:
        yield (
            Party("dimension", dimension.name, dimension.label, "", dimension.name),
            (*dimension.names, dimension.name),
        )
        for value, names in dimension.values.items():
            yield Party("value", dimension.name, f"{dimension.label} = {value}"), names
    yield from ((Party("term", term.name, term.label, "", term.definition), term.names) for term in definitions.terms)
    yield from ((Party("period", period.names[0], period.names[0]), period.names) for period in definitions.periods)


def _same_expressions(definitions: Definitions, engine: Engine, today: date) -> Iterator[Conflict]:
    alike = defaultdict(list)
    for metric in definitions.metrics:
        for caliber in in_force(metric, today):
            texts = (caliber.aggregate, caliber.filter, caliber.formula)
            spelling = tuple(_spelling(text, caliber.dataset, engine) if text else "" for text in texts)
            alike[spelling, caliber.model_dump_json(include=_CALCULATION)].append((metric, caliber))
    for found in alike.values():
        if len({metric.name for metric, _each in found}) > 1:
            subject = found[0][1].aggregate or found[0][1].formula or ""
            yield Conflict("expression", subject, tuple(_caliber(*pair) for pair in found))


@lru_cache(maxsize=20_000)  # the admin's home page counts the conflicts each time that it is opened
def _spelling(text: str, dataset: str | None, engine: Engine) -> str:
    try:
        return _canonical(parse_expression(text, engine), dataset)
    except Refusal:
        return text


def _canonical(node: object, dataset: str | None) -> str:
    """The same for SUM(b * a) and sum( (A*orders.b) ): case, brackets and the order of factors do not count."""
    match node:
        case exp.Paren():
            return _canonical(node.this, dataset)
        case exp.Column():
            return f"{node.table or dataset}.{node.name}".casefold()
        case exp.Count(this=exp.Star() | exp.Literal()):
            return "count"
        case exp.Add() | exp.Mul() | exp.And() | exp.Or() | exp.EQ() | exp.NEQ():
            return f"{node.key}{sorted(_canonical(operand, dataset) for operand in node.flatten())}"
        case exp.Expr():
            return f"{node.key}{[(key, _canonical(part, dataset)) for key, part in sorted(node.args.items()) if part]}"
        case list():
            return str([_canonical(item, dataset) for item in node])
    return str(node)


def _caliber(metric: Metric, caliber: Caliber) -> Party:
    return Party("caliber", caliber.name, f"{metric.label} › {caliber.label}", metric.name, caliber.definition)
