"""The values of category dimensions: read from the warehouse when publishing and daily, and looked up on demand."""

import json
import logging
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from hashlib import sha256
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, QuerySet, Window
from django.utils import timezone
from sqlglot import exp

from metadata.access.policy import Policy
from metadata.cells import to_json
from metadata.compiled import compiled
from metadata.executor import SYSTEM, run_query, stream
from metadata.models import Source
from metadata.notes import masked_columns
from metadata.problems import Code, Refusal
from metadata.snapshots import catalog_of
from metrics.definitions import Definitions, Value
from metrics.existence import zoned
from metrics.models import ValueList
from metrics.packed import PackedValues
from metrics.value_queries import ValueColumn, model_for_values

MAX_VALUES = 500_000  # for one source; the shortest lists are held first
KEPT_OF_TOO_MANY = 10_000  # the commonest values of a column that has more than MAX_VALUES
MAX_LENGTH = 200  # nobody types a longer value into a question
_ANY_DAY = date(2000, 1, 1)

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class DimensionValues:
    """Read over all rows. Before showing one of these to a restricted user, confirm it with `look_up`."""

    by_dimension: Mapping[str, PackedValues]
    partial: frozenset[str]  # dimensions that may have other values: too many, sensitive, or not read yet
    version: str


class _Columns:
    """Where one source's values come from, for one set of definitions and one revision of the source."""

    def __init__(self, source: Source, definitions: Definitions) -> None:
        self.definitions, self.revision = definitions, source.revision
        self.model = model_for_values(zoned(definitions, source.time_zone), catalog_of(source))
        self.version = _digest(f"{source.revision}{definitions.model_dump_json()}")
        self.values: DimensionValues | None = None
        self._masked = masked_columns(source)

    @cached_property
    def by_dimension(self) -> dict[str, dict[str, ValueColumn]]:
        """Each category's columns by their queries' fingerprints; none for one that is sensitive or broken."""
        categories = (known.name for known in self.definitions.dimensions if known.type == "category")
        return {name: self._listable(name) for name in categories}

    @cached_property
    def by_fingerprint(self) -> dict[str, ValueColumn]:
        return {key: column for columns in self.by_dimension.values() for key, column in columns.items()}

    def _listable(self, dimension: str) -> dict[str, ValueColumn]:
        with suppress(Refusal):
            columns = ValueColumn.each(self.model, dimension)
            read = (pair for column in columns for pair in column.stored_columns())
            if not any(name in self._masked.get(table, ()) for table, name in read):
                return {_digest(column.commonest_first(_ANY_DAY).sql()): column for column in columns}
        return {}


_held: dict[int, _Columns] = {}


def _columns(source: Source, definitions: Definitions) -> _Columns:
    held = _held.get(source.pk)
    is_current = held and held.revision == source.revision
    if not (held and is_current and (held.definitions is definitions or held.definitions == definitions)):
        held = _held[source.pk] = _Columns(source, definitions)
    return held


def dimension_values(source: Source, definitions: Definitions) -> DimensionValues:
    """The same object for as long as nothing has changed. It never calls the warehouse."""
    columns = _columns(source, definitions)
    version = columns.version + "".join(f":{last.count}:{last.changed_at}" for last in _last_changed(source.pk))
    if columns.values is None or columns.values.version != version:
        lists = ValueList.objects.filter(source=source)
        columns.values = _gather(columns, {found.fingerprint: found for found in lists}, version)
    return columns.values


@compiled
def _last_changed(source: int) -> QuerySet[Any]:
    """The list that changed last, with the `count` of them all."""
    lists = ValueList.objects.filter(source=source).only("changed_at")
    return lists.annotate(count=Window(Count("pk"))).order_by("-changed_at")[:1]


def _gather(columns: _Columns, stored: Mapping[str, ValueList], version: str) -> DimensionValues:
    lists = {name: [stored[key] for key in keys if key in stored] for name, keys in columns.by_dimension.items()}
    held: dict[str, PackedValues] = {}
    partial, room = set(), MAX_VALUES
    for name in sorted(lists, key=lambda name: sum(len(found.packed) for found in lists[name])):
        values = list(
            dict.fromkeys(value for found in lists[name] for value in json.loads(zlib.decompress(found.packed)))
        )
        whole = sum(not found.partial for found in lists[name])
        if len(values) > room or not whole or whole < len(columns.by_dimension[name]):
            partial.add(name)
        held[name] = PackedValues(values[:room])
        room -= len(held[name])
    return DimensionValues({name: held[name] for name in lists}, frozenset(partial), version)


def read_values(source: Source, definitions: Definitions) -> None:
    """Read every list anew. One that cannot be read keeps its values, but no longer counts as whole."""
    for fingerprint, column in _columns(source, definitions).by_fingerprint.items():
        stored = ValueList.objects.filter(source=source, fingerprint=fingerprint)
        try:
            values, partial = _read(source, column)
        except Refusal as refusal:
            logger.warning("The values of %s in %s were not read: %s", column.dimension, source, refusal)
            stored.filter(partial=False).update(partial=True, changed_at=timezone.now())
            continue
        content = {"packed": zlib.compress(json.dumps(values).encode(), 1), "partial": partial}
        if not stored.filter(**content).exists():
            ValueList.objects.update_or_create(content, source=source, fingerprint=fingerprint)


def _read(source: Source, column: ValueColumn) -> tuple[list[Value], bool]:
    query = column.commonest_first(source.today()).limit(MAX_VALUES + 1, copy=False)
    with stream(source, query, SYSTEM, purpose="values", limit=MAX_VALUES + 1) as result:
        found = _values(result.rows)
    kept = found[:KEPT_OF_TOO_MANY] if len(found) > MAX_VALUES else found
    # Sorted, so that the list changes only when its values do.
    kept = sorted((value for value in kept if len(str(value)) <= MAX_LENGTH), key=lambda v: (isinstance(v, str), v))
    return kept, len(kept) < len(found)


def forget_unused_values(source: Source, definitions: Definitions) -> None:
    used = _columns(source, definitions).by_fingerprint
    ValueList.objects.filter(source=source).exclude(fingerprint__in=used).delete()


def look_up(
    source: Source, definitions: Definitions, user: User, dimension: str, candidates: Iterable[Value]
) -> list[Value]:
    """The stored values that the candidates stand for, among the rows that the user may see now.

    Text that matches nothing exactly is tried in any letter case.
    """
    wanted, today = list(dict.fromkeys(candidates)), source.today()
    found: list[Value] = []
    for column in ValueColumn.each(_columns(source, definitions).model, dimension):
        known = set(map(str, found))
        found += _visible(source, column.equal_to([value for value in wanted if str(value) not in known], today), user)
        texts = [value for value in wanted if isinstance(value, str) and value not in found]
        found += _visible(source, column.equal_in_any_case(texts, today), user)
    return list(dict.fromkeys(found))


def visible_values(source: Source, definitions: Definitions, user: User, dimension: str, limit: int) -> list[Value]:
    """The commonest values among the rows that the user may see. None come from a sensitive column, for anyone."""
    found: list[Value] = []
    for column in _columns(source, definitions).by_dimension.get(dimension, {}).values():
        if len(set(found)) < limit:
            found += _visible(source, column.commonest_first(source.today()), user, min(limit, 1000))
    return list(dict.fromkeys(found))[:limit]


def sees_all_values(source: Source, definitions: Definitions, policy: Policy, dimension: str) -> bool:
    """Whether the held values need no confirming for a user with this policy."""
    if policy.is_unrestricted:
        return True
    columns = _columns(source, definitions).by_dimension.get(dimension, {}).values()
    read = [pair for column in columns for pair in column.stored_columns()]
    return bool(read) and all(policy.sees_whole(table, name) for table, name in read)


def _visible(source: Source, query: exp.Select | None, user: User, limit: int = 1000) -> list[Value]:
    if query is None:
        return []
    try:
        return _values(run_query(source, query, user, purpose="look-up", limit=limit, time_limit="lookup").rows)
    except Refusal as refusal:
        if refusal.problem.code is Code.PERM_DENIED:
            return []
        raise


def _values(rows: Iterable[Sequence[object]]) -> list[Value]:
    cells = (row[0] if isinstance(row[0], int) else to_json(row[0]) for row in rows)
    return [cell for cell in cells if isinstance(cell, Value)]


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()
