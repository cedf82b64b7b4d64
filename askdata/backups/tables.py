"""A table's rows as lines of JSON that mean the same on SQLite and on PostgreSQL.

Django's own fixtures would cut times to milliseconds, stamp `auto_now` fields anew, and hold a table in memory.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from typing import IO, Any

from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, models, transaction
from django.db.models.functions import Cast
from django.utils.duration import duration_iso_string
from sqlglot import exp

from agents.models.embeddings import VectorField
from agents.retrieval import vectors
from askdata.backups.archive import Table
from metadata.language import gettext as _
from metadata.problems import Code, refuse

ROWS_AT_ONCE, BYTES_AT_ONCE = 100, 2**20
Model = type[models.Model]


def columns_of(model: Model) -> dict[str, "models.Field[Any, Any]"]:
    return {str(field.column): field for field in model._meta.local_concrete_fields if not field.generated}


def dump(model: Model, file: IO[bytes]) -> Table:
    fields = list(columns_of(model).values())
    # JSON travels as its text, which keeps every digit, and `null` apart from NULL.
    read = [Cast(f.attname, models.TextField()) if isinstance(f, models.JSONField) else f.attname for f in fields]
    is_vector = [isinstance(field, VectorField) for field in fields]
    count = 0
    for row in model._base_manager.order_by("pk").values_list(*read).iterator(ROWS_AT_ONCE):
        cells = [vectors.packed(cell) if packs else cell for cell, packs in zip(row, is_vector, strict=True)]
        file.write(json.dumps(cells, ensure_ascii=False, default=_as_text).encode() + b"\n")
        count += 1
    return Table(columns=list(columns_of(model)), rows=count, last_id=_last_id(model))


def load(model: Model, table: Table, file: IO[bytes]) -> None:
    """Straight into the table, so that no default, signal or history has a say."""
    readers = [_reader(columns_of(model)[column]) for column in table.columns]
    values = exp.values([tuple(exp.var("%s") for _column in table.columns)])
    into = exp.table_(model._meta.db_table)
    statement = exp.insert(values, into, columns=table.columns).sql("postgres", identify=True)  # SQLite's is the same
    while lines := file.readlines(BYTES_AT_ONCE):
        rows = [
            [cell if cell is None else read(cell) for read, cell in zip(readers, json.loads(line), strict=True)]
            for line in lines
        ]
        _insert(statement, rows, model, table.columns.index(str(model._meta.pk.column)))
    if table.last_id:
        _set_last_id(model, table.last_id)


def _as_text(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return duration_iso_string(value) if isinstance(value, timedelta) else str(value)


def _reader(field: "models.Field[Any, Any]") -> Callable[[Any], object]:
    if isinstance(field, models.JSONField):
        return str
    if isinstance(field, VectorField):
        return lambda text: vectors.as_stored(b64decode(text))
    prepare = partial(field.get_db_prep_save, connection=connections[DEFAULT_DB_ALIAS])
    return lambda cell: prepare(field.to_python(cell))


def _insert(statement: str, rows: Sequence[Sequence[Any]], model: Model, key: int) -> None:
    """SQLite stores some things that PostgreSQL will not, such as NUL. Halving finds the row to name."""
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(statement, rows)
    except DatabaseError as error:
        if len(rows) == 1:
            message = _("The database will not take row {key} of {table}: {cause}")
            cause = str(error).partition("\n")[0]
            raise refuse(
                Code.INVALID, message.format(key=rows[0][key], table=model._meta.db_table, cause=cause)
            ) from None
        for half in (rows[: len(rows) // 2], rows[len(rows) // 2 :]):
            _insert(statement, half, model, key)


def _last_id(model: Model) -> int | None:
    """An id is never used twice: a new row would inherit the history of the deleted one."""
    if not (field := model._meta.auto_field):
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", _serial(field))
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        last: int | None = cursor.fetchone()[0]
    return last


def _set_last_id(model: Model, last: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [*_serial(model._meta.pk), last])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [model._meta.db_table, last])


def _serial(field: "models.Field[Any, Any]") -> list[str]:
    return [connection.ops.quote_name(field.model._meta.db_table), str(field.column)]
