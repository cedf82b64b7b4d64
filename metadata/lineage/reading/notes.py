"""What the readers of one script share: its tables, and how a piece of it becomes a step."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sqlglot import Dialect, exp
from sqlglot.errors import ErrorLevel
from sqlglot.tokenizer_core import Token

from metadata.language import gettext as _
from metadata.lineage.edges import EVERY, ROWS, Place, Step, StepKind
from metadata.lineage.reading.placeholders import Placeholders
from metadata.lineage.reading.relations import Field, Origin, Relation, joined
from metadata.lineage.reading.schema import Schema
from metadata.problems import Code, refuse

MOST_WORK = 3_000_000  # in one script, a second or two: each column passed on costs 10, and 1 for each of its steps
LONGEST_SQL = 2000  # of one step


class Notes:
    def __init__(self, dialect: Dialect, schema: Schema, placeholders: Placeholders, tokens: Sequence[Token]) -> None:
        self.dialect, self.schema, self.placeholders = dialect, schema, placeholders
        self.created: dict[str, tuple[str, ...]] = {}  # tables that the script has made so far
        self.variables: set[str] = set()  # the names that it declares, which are then written like columns
        self.engine = type(dialect).__name__
        self.database = ""  # the one that USE last named
        self._printer = dialect.generator(comments=False, unsupported_level=ErrorLevel.IGNORE)
        self._comments: dict[int, list[str]] = defaultdict(list)
        for token in tokens:
            if token.comments:
                self._comments[token.line] += token.comments
        self._work = 0

    def table_name(self, table: exp.Table) -> str:
        if isinstance(table.this, exp.Parameter):
            return f"@{table.this.name.lower()}"
        mark = "#" if isinstance(table.this, exp.Identifier) and table.this.args.get("temporary") else ""
        written = self.placeholders.restore(mark + ".".join(part.name for part in table.parts))
        written = written.removeprefix("global_temp.")  # where Spark keeps global temporary views
        if (
            self.database
            and not table.db
            and self.schema.columns(name := self.schema.name(f"{self.database}.{written}"))
        ):
            return name
        return self.schema.name(written)

    def columns(self, table: str) -> tuple[str, ...]:
        return self.created[table] if table in self.created else self.schema.columns(table)

    def stored(self, table: str, alias: str) -> Relation:
        fields = [Field(name, (Origin(table, name),)) for name in self.columns(table) or (EVERY,)]
        self.spend(len(fields) // 10 + 1)
        return Relation(fields, (Origin(table, ROWS),), alias.lower(), table)

    def text(self, node: exp.Expr) -> str:
        sql = self.placeholders.restore(self._printer.generate(node)).strip()
        self.spend(len(sql) // 4)
        return sql if len(sql) <= LONGEST_SQL else f"{sql[:LONGEST_SQL]}…"

    def step(self, kind: StepKind, node: exp.Expr, columns: Iterable[Place], sql: str = "") -> Step:
        return Step(kind, sql or self.text(node), tuple(dict.fromkeys(columns)), self._comment(node))

    def through(self, origins: Iterable[Origin], steps: Sequence[Step]) -> tuple[Origin, ...]:
        passed = tuple(Origin(t, c, joined(before, steps) if steps else before, d) for t, c, before, d in origins)
        self.spend(10 + sum(10 + len(origin.steps) for origin in passed))
        return passed

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > MOST_WORK:
            raise refuse(Code.TOO_LARGE, _("The script has too many columns and steps to follow."))

    def _comment(self, node: exp.Expr) -> str:
        if not self._comments:
            return ""
        lines = sorted(
            {part.meta["line"] for part in node.find_all(exp.Identifier, exp.Literal) if "line" in part.meta}
        )
        said = " ".join(comment.strip() for line in lines for comment in self._comments.get(line, ()))
        return self.placeholders.restore(said)[:LONGEST_SQL]
