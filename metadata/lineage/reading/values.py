"""Reads expressions: where a value comes from, and what a condition does to the rows."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable

from sqlglot import exp

from metadata.lineage.edges import Place, Step, StepKind
from metadata.lineage.reading.notes import Notes
from metadata.lineage.reading.placeholders import is_placeholder
from metadata.lineage.reading.relations import Deciders, Field, Origin, Relation, Scope, absorb, united

_LEAVES = (exp.Literal, exp.Identifier, exp.DataType, exp.Var, exp.Parameter)
_RANKINGS = (exp.RowNumber, exp.Rank, exp.DenseRank)
_FIRST_ONLY = {(exp.EQ, "1"), (exp.LTE, "1"), (exp.LT, "2")}
# Written like columns, where the dialect's parser does not know them.
_NOT_COLUMNS = re.compile(
    r"sysdate|systimestamp|rownum|default|current_(date|timestamp|user)|grouping__id|_table_suffix|.+\.(next|curr)val"
)
_TAKES_A_UNIT = re.compile(r"(date|time)\w*(add|sub|diff|part|trunc|name)", re.IGNORECASE)
_UNIT = re.compile(r"(year|quarter|month|week|day|hour|minute|(milli|micro)?second)s?|yy|yyyy|mm|dd|hh", re.IGNORECASE)


class ValueReader(ABC):
    """For one statement."""

    def __init__(self, notes: Notes) -> None:
        self.notes = notes
        self.deciders: Deciders = {}
        self.touched: list[Place] = []  # all that has been read, in order: a step's text names what it added here

    @abstractmethod
    def query(self, node: exp.Expr, outer: Scope) -> Relation: ...

    def value(self, node: exp.Expr, scope: Scope) -> Field:
        """Named after its column, if it is no more than one."""
        while isinstance(node, exp.Paren):
            node = node.this
        if isinstance(node, exp.Column) and not node.is_star:
            return self._column(node, scope)
        start = len(self.touched)
        origins = self._origins(node, scope)
        if not origins:
            return Field("", (), _ranking(node))
        step = self.notes.step(StepKind.CALCULATION, node, self.touched[start:])
        return Field("", self.notes.through(origins, [step]), _ranking(node))

    def conditions(self, node: exp.Expr | None, scope: Scope, is_join: bool = False) -> list[Step]:
        """A step for each part of an AND."""
        steps, waiting = [], [node] if node else []
        while waiting:
            part = waiting.pop()
            if isinstance(part, exp.And):
                waiting += [part.expression, part.this]
            elif isinstance(part, exp.Paren | exp.Where | exp.PreWhere | exp.Having | exp.Qualify):
                waiting.append(part.this)
            elif not _is_always_true(part):
                steps.append(self._condition(part, scope, is_join))
        return steps

    def clause(self, kind: StepKind, node: exp.Expr, scope: Scope, more: Iterable[Field] = (), sql: str = "") -> Step:
        """A step that acts on rows, by the columns in the node and in `more`."""
        start = len(self.touched)
        origins = [*self._origins(node, scope), *(origin for each in more for origin in each.origins)]
        step = self.notes.step(kind, node, [*self.touched[start:], *(origin[:2] for origin in origins)], sql)
        self.decide(origins, step)
        return step

    def decide(self, origins: Iterable[Origin], step: Step) -> None:
        for table, column, _steps, doubt in origins:
            absorb(self.deciders, Origin(table, column, (step,), doubt))
            self.notes.spend(len(self.deciders[table, column].steps))

    def _condition(self, node: exp.Expr, scope: Scope, is_join: bool) -> Step:
        left, right = node.args.get("this"), node.args.get("expression")
        if isinstance(left, exp.Expr) and isinstance(right, exp.Literal):
            ranking = self._column(left, scope).ranking if isinstance(left, exp.Column) else _ranking(left)
            if ranking:
                kind = StepKind.DEDUPLICATION if (type(node), right.name) in _FIRST_ONLY else StepKind.FILTER
                spelt_out = type(node)(this=ranking.copy(), expression=right.copy())
                return self.clause(kind, node, scope, sql=self.notes.text(spelt_out))
        is_pair = isinstance(node, exp.EQ) and all(_is_of_columns(side, is_join) for side in (left, right))
        is_key = is_pair and (is_join or len(scope.relations) > 1 or scope.parent is not None)
        return self.clause(StepKind.JOIN if is_key else StepKind.FILTER, node, scope)

    def _column(self, node: exp.Column, scope: Scope) -> Field:
        parts = [part.name.lower() for part in node.parts]
        written = ".".join(parts)
        is_keyword = _NOT_COLUMNS.fullmatch(written) and not node.this.args.get("quoted")
        is_variable = written in self.notes.variables and not any(
            written in relation.named for each in scope.chain() for relation in each.relations
        )
        if is_keyword or is_variable or is_placeholder(written):
            return Field(parts[-1])
        found = scope.resolve([self.notes.placeholders.restore(part) for part in parts])
        self.notes.spend(10 * (len(scope.relations) + len(found.origins)))
        self.touched += (origin[:2] for origin in found.origins)
        return found._replace(name=self.notes.placeholders.restore(parts[-1]))

    def _origins(self, root: exp.Expr, scope: Scope) -> tuple[Origin, ...]:
        found: list[Origin] = []
        waiting, windows = [root], dict(scope.windows)
        while waiting:
            node = waiting.pop()
            if isinstance(node, _LEAVES) or _is_unit(node):
                continue
            if isinstance(node, exp.Column) and not node.is_star:
                found += self._column(node, scope).origins
            elif isinstance(node, exp.Column | exp.Star):
                found += self._star(node, scope)
            elif isinstance(node, exp.Query):
                result = self.query(node, scope)
                by_value = (origin for each in result.fields for origin in each.origins)
                found += result.rows if isinstance(node.parent, exp.Exists) else by_value
            elif isinstance(node, exp.Cast):
                found += self._cast(node, scope)
            else:
                if isinstance(node, exp.Window) and node.alias.lower() in windows:
                    waiting.append(windows.pop(node.alias.lower()))
                waiting += node.iter_expressions(reverse=True)
        return united(found)

    def _cast(self, node: exp.Cast, scope: Scope) -> tuple[Origin, ...]:
        start = len(self.touched)
        origins = self._origins(node.this, scope)
        return origins and self.notes.through(origins, [self.notes.step(StepKind.CAST, node, self.touched[start:])])

    def _star(self, node: exp.Expr, scope: Scope) -> list[Origin]:
        one = scope.relation(node.table.lower()) if isinstance(node, exp.Column) else None
        relations = [one] if one else scope.relations
        if isinstance(node.parent, exp.Count):
            found = [origin for each in relations if one or not each.is_optional for origin in each.rows]
        else:
            found = [origin for each in relations for field in each.fields for origin in field.origins]
        self.notes.spend(10 * len(found))
        self.touched += (origin[:2] for origin in found)
        return found


def _ranking(node: exp.Expr) -> exp.Window | None:
    return node if isinstance(node, exp.Window) and isinstance(node.this, _RANKINGS) else None


def _is_unit(node: exp.Expr) -> bool:
    """Such as `day` in DATEADD(day, 1, x), where the parser does not know the function."""
    call = node.parent
    if not (isinstance(call, exp.Anonymous) and isinstance(node, exp.Column) and _TAKES_A_UNIT.fullmatch(call.name)):
        return False
    units = [each for each in call.expressions if _UNIT.fullmatch(each.name)]  # a quoted one, as in 'day', comes first
    has_room = len(call.expressions) > 2 or call.name.lower().endswith(("part", "trunc", "name"))
    return has_room and not node.table and bool(units) and units[0] is node


def _is_of_columns(node: exp.Expr | None, may_be_computed: bool) -> bool:
    column = node.find(exp.Column) if node and may_be_computed else node
    return isinstance(column, exp.Column) and not is_placeholder(column.name)


def _is_always_true(node: exp.Expr) -> bool:
    is_same = isinstance(node, exp.EQ) and isinstance(node.this, exp.Literal) and node.this == node.expression
    return is_same or (isinstance(node, exp.Boolean) and node.this is True)
