"""The demo warehouse's tables as tables.yaml describes them, and the statements that create them."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import yaml
from sqlglot import exp

from metadata.frozen import Frozen

FOLDER = Path(__file__).parent


class DemoTable(Frozen):
    name: str
    layer: str
    owner: str
    comment: str
    key: tuple[str, ...]
    columns: tuple[str, ...]


class Dictionary(Frozen):
    columns: dict[str, tuple[str, str]]  # type and comment
    tables: tuple[DemoTable, ...]

    def statements(self) -> Iterator[exp.Expression]:
        for table in self.tables:
            yield self._create(table)
            yield _comment("TABLE", exp.table_(table.name), table.comment)
            for name in table.columns:
                yield _comment("COLUMN", exp.column(name, table.name), self.columns[name][1])

    def _create(self, table: DemoTable) -> exp.Create:
        columns = [
            exp.ColumnDef(this=exp.to_identifier(name), kind=exp.DataType.build(self.columns[name][0], "duckdb"))
            for name in table.columns
        ]
        key = exp.PrimaryKey(expressions=[exp.to_identifier(name) for name in table.key])
        return exp.Create(kind="TABLE", this=exp.Schema(this=exp.table_(table.name), expressions=[*columns, key]))


def _comment(kind: str, target: exp.Expression, text: str) -> exp.Comment:
    return exp.Comment(kind=kind, this=target, expression=exp.Literal.string(text))


@cache
def dictionary() -> Dictionary:
    return Dictionary.model_validate(yaml.safe_load((FOLDER / "tables.yaml").read_bytes()))
