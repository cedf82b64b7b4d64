"""The guard's passes, in order, and what comes out of them."""

from dataclasses import InitVar, dataclass, replace

from sqlglot import exp
from sqlglot.errors import ErrorLevel, UnsupportedError

from metadata.access.policy import Policy
from metadata.catalog import Catalog
from metadata.guard.limit import limit_rows
from metadata.guard.names import resolve_names
from metadata.guard.nodes import allow_known_nodes, require_query
from metadata.guard.query import Query
from metadata.guard.restrict import apply_access
from metadata.guard.types import check_types
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metadata.verbatim import dialect_of, parse, too_deep

PASSES = (require_query, allow_known_nodes, resolve_names, check_types, apply_access, limit_rows)
_SEAL = object()


@dataclass(frozen=True, slots=True)
class CheckedQuery:
    """SQL that may run. Only `check` can make one."""

    seal: InitVar[object]
    sql: str  # printed from the checked tree, laid out for reading
    tables: tuple[str, ...]  # the full names of the tables that the query itself reads
    limited_by_access: bool  # whether a row rule applied
    lacks_attribute: bool  # whether one let nothing through, for want of a usable attribute
    notes: tuple[str, ...]
    columns: frozenset[tuple[str, str]]  # those that it reads, each with its table

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("Only the guard makes a CheckedQuery.")


def check(sql: str | exp.Expr, catalog: Catalog, policy: Policy, *, limit: int | None) -> CheckedQuery:
    """SQL that reads only what the policy allows and gives at most `limit` rows, or a Refusal.

    A tree is changed in place, so the caller must not use it again.
    """
    if not policy.is_unrestricted and policy.catalog is not catalog:
        policy = replace(policy, catalog=catalog)
    tree = parse(sql, catalog.engine) if isinstance(sql, str) else sql
    query = Query(tree, catalog, policy, limit, is_free=isinstance(sql, str))
    try:
        for step in PASSES:
            step(query)
        printed = query.tree.sql(
            dialect_of(catalog.engine), copy=False, pretty=True, comments=False, unsupported_level=ErrorLevel.RAISE
        )
    except RecursionError:
        raise too_deep() from None
    except UnsupportedError as error:
        raise refuse(Code.NOT_ALLOWED, _("This database cannot run the SQL: {reason}").format(reason=error)) from None
    tables = tuple(dict.fromkeys(read.table.full_name for read in query.reads))
    notes = tuple(dict.fromkeys(query.notes))
    columns = frozenset((read.table.full_name, name) for read in query.reads for name in read.used)
    return CheckedQuery(_SEAL, printed, tables, query.limited_by_access, query.lacks_attribute, notes, columns)
