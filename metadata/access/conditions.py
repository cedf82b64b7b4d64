"""Checks the SQL of a row rule, and puts it in the form in which it is stored."""

from dataclasses import dataclass

from sqlglot import exp
from sqlglot.tokenizer_core import TokenType

from metadata.access.attributes import MARKER, markers
from metadata.access.policy import Policy
from metadata.access.stored import Need
from metadata.catalog import Catalog, Kind, Table
from metadata.existence import select, stored_rows
from metadata.guard.names import resolve_names
from metadata.guard.nodes import allow_known_nodes
from metadata.guard.query import Query
from metadata.guard.types import check_types, kind_of, operands
from metadata.language import gettext as _
from metadata.nesting import require_shallow
from metadata.problems import Code, refuse
from metadata.verbatim import parse, tokenize


@dataclass(frozen=True, slots=True)
class Condition:
    sql: str
    needs: tuple[Need, ...]
    attributes: tuple[tuple[str, Kind], ...]
    other_tables: tuple[str, ...]  # those that its subqueries read


def read_condition(sql: str, table: Table, catalog: Catalog) -> Condition:
    """region IN :regions  ->  "stores"."region" IN (ATTRIBUTE('regions', 'text'))"""
    condition = parse(_mark_attributes(sql, catalog), catalog.engine)
    if not isinstance(condition, exp.Condition) or isinstance(condition, exp.Query) or condition in markers(condition):
        raise refuse(Code.INVALID, _("A row rule must be one condition, such as region = :region."))
    require_shallow(condition)
    tree = select([exp.Literal.number(1)], stored_rows(table), [exp.Paren(this=condition)])
    query = Query(tree, catalog, Policy.unrestricted(), is_free=True, more_functions=frozenset([MARKER.lower()]))
    for step in (allow_known_nodes, resolve_names, check_types):
        step(query)
    attributes = tuple((marker.expressions[0].name, _type_marker(marker, query)) for marker in markers(tree))
    needs = tuple(
        Need(table=read.table.full_name, column=column.name, kind=column.kind)
        for read in query.reads
        for column in read.table.columns
        if column.name in read.used
    )
    printed = tree.args["where"].this.this.sql(catalog.engine.dialect)
    return Condition(printed, needs, attributes, tuple(read.table.full_name for read in query.reads[1:]))


def _mark_attributes(sql: str, catalog: Catalog) -> str:
    """Each dialect reads :name in its own way, if at all, while all of them read a call alike."""
    tokens = tokenize(sql, catalog.engine)
    for index in reversed(range(len(tokens) - 1)):
        colon, word = tokens[index : index + 2]
        if colon.token_type is TokenType.COLON and word.start == colon.end + 1 and word.text.isidentifier():
            call = f"{MARKER}('{sql[word.start : word.end + 1]}')"
            is_list = index > 0 and tokens[index - 1].token_type is TokenType.IN
            sql = f"{sql[: colon.start]} {f'({call})' if is_list else call}{sql[word.end + 1 :]}"
    return sql


def _type_marker(marker: exp.Anonymous, query: Query) -> Kind:
    """Gives the marker the kind of what it is compared with. Where that is not plain, the attribute is text."""
    if len(marker.expressions) != 1 or not marker.expressions[0].is_string:
        raise refuse(Code.INVALID, _("Write an attribute as :name."))
    comparison = marker.parent
    while isinstance(comparison, exp.Paren):
        comparison = comparison.parent
    sides = [comparison.this, *operands(comparison)] if isinstance(comparison, exp.Predicate) else []
    kind = next(filter(None, (kind_of(side, query) for side in sides)), Kind.TEXT)
    marker.append("expressions", exp.Literal.string(kind.value))
    return kind
