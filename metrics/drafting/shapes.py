"""How a table keeps its rows: its key, and whether it holds versions, daily copies, a history or deleted rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sqlglot import exp

from metadata.catalog import Kind, Table
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.drafting import comments
from metrics.drafting.evidence import Evidence
from metrics.drafting.fields import Field
from metrics.drafting.words import Hint, subject_of, words_of

_LIVE = ("0", "n", "no", "false", "f", "否")
_GONE = re.compile("(?<![未不])(?<!没有)删除|(?<!not )(?:deleted|removed)", re.IGNORECASE)
MOST_KEY_COLUMNS = 6


@dataclass(frozen=True, eq=False)
class Shape:
    table: Table
    fields: Sequence[Field]
    key: Sequence[Field] = ()
    version: Field | None = None
    snapshot: Field | None = None
    valid: tuple[Field, Field] | None = None
    period: Field | None = None  # the same things have a row for each value of this
    deleted: Field | None = None
    filter: str | None = None
    mixes_currencies: bool = False

    @cached_property
    def subject(self) -> str:
        return subject_of(self.table.name)

    @property
    def nouns(self) -> list[str]:
        """What one row is, in each language in which the schema says so."""
        from_id = (Hint.ID.removed_from(name) for name in (self.own_id.names if self.own_id else ()))
        from_comment = (subject_of(label) for label in comments.labels(self.table.comment))
        in_other_script = [
            noun for noun in (*from_id, *from_comment) if noun and noun.isascii() != self.subject.isascii()
        ]
        shorter = [Hint.ID.removed_from(self.own_id.words)] if self.own_id and " " in self.own_id.words else []
        return list(dict.fromkeys([self.subject, *filter(self.is_about, shorter), *in_other_script[:1]]))

    @cached_property
    def own_id(self) -> Field | None:
        """A daily summary of stores is named for them, but its store id is only a reference."""
        if self.suggests(Hint.SUMMARY):
            return None
        named = (f for f in self.fields if f.is_id and (stem := Hint.ID.removed_from(f.words)) and self.is_about(stem))
        return next(named, None) or next((f for f in self.fields if f.words in ("id", "uuid", "编号")), None)

    def is_about(self, noun: str) -> bool:
        return f" {self.subject}".endswith(f" {subject_of(noun)}")

    def suggests(self, hint: Hint) -> bool:
        return any(map(hint.fits, (words_of(self.table.name), *comments.labels(self.table.comment))))

    def having(self, hint: Hint) -> list[Field]:
        return [found for found in self.fields if found.suggests(hint)]

    @property
    def ruling(self) -> list[Field]:
        """The columns that only say which rows exist."""
        return [found for found in (self.version, self.deleted, *(self.valid or ())) if found]

    def varies_within(self, group: Sequence[Field], other: Field) -> bool:
        """Whether sampled rows that agree on the group can differ in the other column."""
        return _different([*group, other]) > _different(group)

    def repeats(self, reference: Field) -> int:
        """How many sampled rows have the same value as an earlier one. Versions and copies of a row are one row."""
        rows = _different([reference, *self.key]) if self.key else len(reference.values)
        return rows - _different([reference])


def shape_of(table: Table, fields: Sequence[Field], evidence: Evidence) -> Shape:
    currencies = (found for found in fields if found.suggests(Hint.CURRENCY) and (found.is_category or found.is_id))
    is_mixed = any(len(evidence.distinct(table, found.name)) > 1 for found in currencies)
    shape = _with_soft_deletes(Shape(table, fields, mixes_currencies=is_mixed), evidence)
    known: dict[frozenset[str], bool] = {}

    def is_unique(columns: Sequence[Field]) -> bool:
        names = frozenset(column.name for column in columns)
        if names not in known:
            is_possible = _different(columns) == len(columns[0].values) and (names == declared or columns[0].values)
            known[names] = bool(is_possible) and evidence.is_unique(table, sorted(names))
        return known[names]

    declared = frozenset(table.primary_key)
    for candidate, columns in _candidates(shape):
        if columns and len(columns) <= MOST_KEY_COLUMNS and is_unique(columns):
            shape = candidate
            break
    if not shape.period and shape.suggests(Hint.BALANCE):
        # A counter as the key can hide that there is a row for each thing and day.
        grains = (grain for grain in _grains(shape, shape.key) if grain[0].is_time and is_unique(grain))
        grain = next((grain for grain in grains if len(grain) == 1 or not is_unique(grain[1:])), None)
        shape = replace(shape, period=grain[0]) if grain else shape
    return shape


def _candidates(shape: Shape) -> Iterator[tuple[Shape, list[Field]]]:
    """Each way in which the table might be kept, with the columns that would then be unique. The likeliest is first."""
    declared = [found for name in shape.table.primary_key for found in shape.fields if found.name == name]
    if len(declared) < len(shape.table.primary_key):  # a part of it is masked
        declared = []
    own = [shape.own_id] if shape.own_id else []
    copies = next((found for found in shape.having(Hint.PARTITION) if found.is_time), None)
    if own and copies and shape.suggests(Hint.COPIES):
        yield replace(shape, key=own, snapshot=copies, period=copies), [*own, copies]
    if len(declared) > 1:
        yield _explained(shape, declared), declared
    if own:
        if len(declared) == 1:
            yield replace(shape, key=declared), own
        yield replace(shape, key=own), own
        starts, partitions = shape.having(Hint.START), shape.having(Hint.PARTITION)
        for extra in (*shape.having(Hint.VERSION), *starts, *shape.having(Hint.UPDATED), *partitions):
            if not (explained := _explained(shape, [*own, extra])).key[1:]:
                yield explained, [*own, extra]
    yield _explained(shape, declared), declared
    if not own:
        first = [found for found in shape.fields[:1] if found.is_id or found.suggests(Hint.NAME)]
        for columns in (first, *_grains(shape, ())):
            yield _explained(shape, columns), columns


def _grains(shape: Shape, without: Sequence[Field]) -> Iterator[list[Field]]:
    """Combinations of a day, references and categories that could tell the rows apart."""
    fields = [found for found in shape.fields if found not in (*without, shape.deleted)]
    ids = [found for found in fields if found.is_id]
    categories = [found for found in fields if found.is_category and not found.is_id]
    times = [found for found in fields if found.is_time and not found.suggests(Hint.UPDATED)]
    for time in sorted(times, key=lambda found: not found.suggests(Hint.PARTITION))[:1]:
        yield from ([time, *rest] for rest in ([], ids, ids + categories[:1], ids + categories))
    yield from (ids[:2], ids)


def _explained(shape: Shape, columns: Sequence[Field]) -> Shape:
    """Takes the version, validity or snapshot column out of the unique columns."""
    end = next((found for found in shape.having(Hint.END) if found.is_time), None)
    for column in columns if len(columns) > 1 else ():
        key = [other for other in columns if other is not column]
        is_own = key == [shape.own_id]
        if column.suggests(Hint.VERSION) and column.column.kind.is_number:
            return replace(shape, key=key, version=column)
        if column.is_time and column.suggests(Hint.UPDATED) and is_own:
            return replace(shape, key=key, version=column)
        if column.is_time and column.suggests(Hint.START) and end and is_own:
            return replace(shape, key=key, valid=(column, end))
        if column.is_time and (shape.suggests(Hint.COPIES) or (is_own and column.suggests(Hint.PARTITION))):
            # An incremental table has a row only for the days on which it changed.
            if words_of(shape.table.name).endswith(" di"):
                return replace(shape, key=key, version=column)
            return replace(shape, key=key, snapshot=column, period=column)
    return replace(shape, key=columns, period=next((column for column in columns if column.is_time), None))


def _with_soft_deletes(shape: Shape, evidence: Evidence) -> Shape:
    flag = next(iter(shape.having(Hint.DELETED)), None)
    if flag is None:
        return shape
    is_live: exp.Expr = flag.reference.is_(exp.null())
    stored = evidence.distinct(shape.table, flag.name)
    if flag.is_time or flag.suggests(Hint.TIME):
        if stored and None not in flag.values:  # some stand-in date marks the live rows
            raise _unclear(flag)
    else:
        equals = flag.reference.eq(_live_value(flag, stored))
        is_live = exp.or_(equals, is_live) if flag.column.nullable else equals
    return replace(shape, deleted=flag, filter=is_live.sql(flag.engine.dialect))


def _live_value(flag: Field, stored: Sequence[object]) -> exp.Expr:
    if flag.column.kind is Kind.BOOLEAN:
        return exp.false()
    live = [code for code, name in flag.value_names.items() if not _GONE.search(name)]
    if len(live) != 1:
        live = [str(value) for value in stored if str(value).lower() in _LIVE]
    if len(live) > 1 or (not live and len(stored) > 1):
        raise _unclear(flag)
    code = live[0] if live else "0"
    return exp.Literal.number(code) if flag.column.kind.is_number else exp.Literal.string(code)


def _unclear(flag: Field) -> Exception:
    return refuse(Code.AMBIGUOUS, _("It is not clear which values of {column} mean deleted.").format(column=flag.name))


def _different(columns: Sequence[Field]) -> int:
    return len(set(zip(*(column.values for column in columns), strict=True)))
