"""Queries that every request makes. Django takes several times as long to write their SQL as to run it."""

import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any, ParamSpec, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db.models import Model, QuerySet

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row", bound=Model)


def compiled(build: Callable[Arguments, QuerySet[Row]]) -> Callable[Arguments, list[Row]]:
    """Keeps the SQL for each set of arguments, and reads the rows anew on every call.

    The queryset must follow from the arguments alone, which are ids and names. It may use `only` and `annotate`, but
    not `values` or `select_related`.
    """

    @lru_cache(maxsize=2048)
    def statement(*args: Any, **kwargs: Any) -> tuple[type[Row], str, tuple[Any, ...]]:
        queryset = build(*args, **kwargs)
        sql, parameters = queryset.query.sql_with_params()
        return queryset.model, sys.intern(sql), parameters

    def rows(*args: Any, **kwargs: Any) -> list[Row]:
        try:
            model, sql, parameters = statement(*args, **kwargs)
        except EmptyResultSet:  # no row can match, so Django writes no SQL
            return []
        return list(model._default_manager.raw(sql, parameters))

    return rows
