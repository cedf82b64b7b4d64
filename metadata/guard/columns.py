"""Resolves one column name, or a star, in its scope."""

from sqlglot import exp

from metadata.catalog import Engine
from metadata.guard import unknown
from metadata.guard.query import Query
from metadata.guard.scopes import CASE_MATTERS, Field, Relation, Scope, same, spell, stored_field
from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Code, did_you_mean, refuse

Match = tuple[Relation, Field]


def resolve_column(node: exp.Column, scope: Scope, query: Query, sees_aliases: bool) -> Field:
    """Qualifies the column and gives its field. With `sees_aliases`, the name may also mean an output."""
    name, qualifier = node.name, node.table
    query.settle(node)
    for exact in (True, False) if query.catalog.engine in CASE_MATTERS else (False,):
        matches = _matches(name, qualifier, scope, exact)
        aliases = scope.aliases.find(name, exact) if sees_aliases and not qualifier else []
        if aliases and aliases[0].name != scope.defining:
            return _leave_to_the_engine(node, aliases[0], matches, scope, query)
        if matches:
            return _bind(node, matches, scope, query)
    relations = [find_relation(qualifier, scope)] if qualifier else [r for s in scope.chain() for r in s.relations]
    refusal = unknown.unknown_column(name, relations, query)
    if not _is_sqlite_string(node, query, looks_like_a_column=bool(refusal.problem.suggestion)):
        raise refusal
    node.replace(exp.Literal.string(name))
    return Field(name)


def find_relation(alias: str, scope: Scope) -> Relation:
    """The nearest one, whether or not it has the column: PostgreSQL reads t.f as the call f(t) where it has not."""
    levels = scope.chain()
    for level in levels:
        for exact in (True, False):
            for relation in level.relations:
                if same(relation.alias, alias, exact):
                    return relation
    message = _("No table in this part of the query is called {table}.").format(table=alias)
    raise refuse(
        Code.NOT_FOUND,
        message,
        did_you_mean(alias, (relation.alias for level in levels for relation in level.relations)),
    )


def all_fields(relation: Relation, query: Query) -> list[Field]:
    """What `*` gives: the columns that the user may see."""
    if (read := relation.read) is None:
        return relation.fields
    read.is_loose = True
    visible = set(unknown.visible_names(relation, query))
    if len(visible) < len(read.table.columns):
        note = _("Columns of {table} to which you have no access are left out.")
        query.notes.append(note.format(table=read.table.full_name))
    return [stored_field(read, column) for column in read.table.columns if column.name in visible]


def require_readable(relation: Relation, field: Field, query: Query) -> None:
    if relation.read and not _is_readable(relation, field, query):
        raise unknown.denied_column(relation.read.table, field.name, query)


def _is_readable(relation: Relation, field: Field, query: Query) -> bool:
    return relation.read is None or query.policy.can_read(relation.read.table.full_name, field.name)


def _matches(name: str, qualifier: str, scope: Scope, exact: bool) -> list[Match]:
    levels = [[find_relation(qualifier, scope)]] if qualifier else (level.relations for level in scope.chain())
    for relations in levels:
        if found := [(relation, field) for relation in relations for field in relation.find(name, exact)]:
            return found
    return []


def _bind(node: exp.Column, matches: list[Match], scope: Scope, query: Query) -> Field:
    matches = [match for match in matches if not match[0].is_filter] or matches
    relation, field = matches[0]
    is_merged = any(other is not relation for other, _field in matches)
    if len(matches) > 1:
        _require_merged(node.name, matches)
        field = field._replace(origins=frozenset().union(*(other.origins for _relation, other in matches)))
    require_readable(relation, field, query)
    # There such a subquery counts NULL where no row matches, and takes an outer name for an inner one or an alias.
    if query.is_free and query.catalog.engine is Engine.CLICKHOUSE and relation not in scope.relations:
        message = _("ClickHouse can give wrong results for a subquery that uses {column} from the query around it.")
        raise refuse(Code.NOT_ALLOWED, message.format(column=node.name), _("Use a join, or IN with a subquery."))
    # MySQL names a result's column as it was written. Beyond ASCII, it may not agree on which letters are the same.
    spell(node, "this", node.name if query.catalog.engine is Engine.MYSQL and node.name.isascii() else field.name)
    if node.table or (relation.alias and not is_merged and not _is_shadowed(relation, scope)):
        spell(node, "table", relation.alias)
    elif not is_merged:
        scope.loosen()
    if node.args.get("db"):
        node.set("db", None)
        node.set("catalog", None)
    query.kinds[id(node)] = field.kind
    return field


def _require_merged(name: str, matches: list[Match]) -> None:
    """Several tables may have the column only if USING has made them one."""
    if any(other is not matches[0][0] and name.casefold() not in other.merged for other, _field in matches):
        names = listed(f"{other.alias}.{name}" for other, _field in matches)
        message = _("More than one table has a column {column}.").format(column=name)
        raise refuse(Code.AMBIGUOUS, message, _("Write one of these: {names}.").format(names=names))


def _is_shadowed(relation: Relation, scope: Scope) -> bool:
    namesakes = (
        other for level in scope.chain() for other in level.relations if same(other.alias, relation.alias, False)
    )
    return next(namesakes) is not relation


def _leave_to_the_engine(node: exp.Column, alias: Field, matches: list[Match], scope: Scope, query: Query) -> Field:
    """Engines differ on whether an output's name or a column's wins, so the name stays bare and both count as used."""
    spell(node, "this", alias.name)
    scope.used_aliases.add(alias.name)
    scope.loosen()
    for relation, field in matches:
        if _is_readable(relation, field, query):
            field.compute()
    return alias


def _is_sqlite_string(node: exp.Column, query: Query, looks_like_a_column: bool) -> bool:
    """SQLite takes a name in double quotes that matches no column for a string. So do we, unless it may be a typo."""
    if query.catalog.engine is not Engine.SQLITE or node.table or not node.this.meta.get("double_quoted"):
        return False
    is_compared_with = isinstance(node.parent, exp.Predicate) and node.arg_key != "this"
    return is_compared_with or not looks_like_a_column
