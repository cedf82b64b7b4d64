"""What a viewer must be allowed to see for a piece of text to count in their search."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Literal, NamedTuple

from agents.source_view import SourceView
from metadata.access.policy import Policy
from metadata.access.withholding import rows_are_withheld
from metadata.snapshots import catalog_of
from metrics.compiler.admitting.validation import filters_of
from metrics.query import MetricQuery


class Need(NamedTuple):
    what: Literal["column", "values", "whole", "caliber", "dimension", "sql", "request"]
    name: str  # a table, metric or dimension; or the SQL, or the request as JSON
    parts: tuple[str, ...] = ()  # the table's columns, the metric's caliber, or the tables that the SQL reads


class Permissions:
    def __init__(self, view: SourceView, policy: Policy | None = None) -> None:
        self._view, self._policy, self._catalog = view, policy or view.policy, catalog_of(view.source)
        self._shows_values = not rows_are_withheld()

    def __call__(self, need: Need) -> bool:
        policy, (what, name, parts) = self._policy, need
        match what:
            case "column":
                return policy.can_read(name) and all(policy.can_read(name, column) for column in parts)
            case "values":
                return self._shows_values and policy.sees_whole(name, *parts)
            case "whole":
                return policy.can_read(name) and not self._hidden_columns(name)
            case "caliber":
                return (name, *parts) in self._calibers
            case "dimension":
                return name in self._dimensions
            case "sql":
                return self.can_show(name, parts)
            case "request":
                return self._can_ask(MetricQuery.model_validate_json(name))

    def can_show(self, text: str, tables: Iterable[str]) -> bool:
        """For text about these tables: they must all be there and open, and it must name no denied column."""
        return all(
            self._catalog.table(table)
            and self._policy.can_read(table)
            and not any(mentions(text, column) for column in self._hidden_columns(table))
            for table in tables
        )

    def _hidden_columns(self, name: str) -> list[str]:
        table = None if self._policy.is_unrestricted else self._catalog.table(name)
        return (
            [column.name for column in table.columns if not self._policy.can_read(name, column.name)] if table else []
        )

    def _can_ask(self, request: MetricQuery) -> bool:
        metrics = {metric for metric, _caliber in self._calibers}
        dimensions = {*request.group_by, *(each.dimension for each in filters_of(request) if each.dimension)}
        return dimensions <= self._dimensions and all(
            (measure.metric, measure.caliber) in self._calibers if measure.caliber else measure.metric in metrics
            for measure in request.measures
        )

    @cached_property
    def _calibers(self) -> set[tuple[str, str]]:
        return {(listed.metric.name, each.caliber.name) for listed in self._view.metrics for each in listed.calibers}

    @cached_property
    def _dimensions(self) -> set[str]:
        calibers = (each for listed in self._view.metrics for each in listed.calibers)
        return {dimension.name for each in calibers for dimension in each.dimensions}


def mentions(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![a-z0-9_]){re.escape(name)}(?![a-z0-9_])", text, re.IGNORECASE))
