"""Column lineage of SQL that the caller sends. Nothing is run, and no source is read."""

from django.contrib.auth.models import User
from pydantic import Field

from agents.tools import Scope
from askdata.api.endpoints import endpoint
from metadata.frozen import Frozen
from metadata.lineage.edges import EVERY, ROWS, Doubt, Edge, StepKind
from metadata.lineage.reading import Schema, parse_script
from metadata.problems import Refusal
from metadata.rate import spend

MOST_CHARACTERS = 200_000


class Script(Frozen):
    sql: str = Field(min_length=1, max_length=MOST_CHARACTERS)
    dialect: str = Field("ansi", description="A sqlglot name, or ansi.")
    tables: dict[str, list[str]] | None = Field(None, alias="schema", description="Each table's columns, in order.")
    end_to_end: bool = Field(True, description="Follow a column that the script writes and then reads to its end.")


class WireStep(Frozen):
    kind: StepKind
    sql: str


class WireEdge(Frozen, serialize_by_alias=True):
    origin: str = Field(serialization_alias="from")
    to: str
    expression: str
    steps: tuple[WireStep, ...]
    line: int
    uncertain: bool
    candidates: tuple[str, ...] = Field(description="For a column that several tables could have: those tables.")


class Unparsed(Frozen):
    line: int | None
    message: str


class Lineage(Frozen):
    edges: list[WireEdge]
    conditions: list[WireEdge] = Field(description="The columns that decide which rows each table gets.")
    statements: int
    problems: list[Unparsed]


@endpoint("POST", Scope.METADATA)
def parse_lineage(user: User, given: Script) -> Lineage:
    """Which column feeds which. Names are in lower case, and qualified as far as the SQL is."""
    spend(user)
    schema = Schema.listing(given.tables or {})
    parsed = parse_script(given.sql, given.dialect, schema, end_to_end=given.end_to_end)
    if not parsed.statements:
        parsed = parse_script(given.sql, given.dialect, schema, target="")
    if parsed.problems and not parsed.edges:
        raise Refusal(*parsed.problems)
    return Lineage(
        edges=_on_the_wire([edge for edge in parsed.edges if edge.to_column != ROWS]),
        conditions=_on_the_wire([edge for edge in parsed.edges if edge.to_column == ROWS]),
        statements=parsed.statements,
        problems=[Unparsed(line=problem.line, message=problem.message) for problem in parsed.problems],
    )


def _on_the_wire(edges: list[Edge]) -> list[WireEdge]:
    pairs: dict[tuple[str, str], list[Edge]] = {}
    for edge in edges:
        table = "" if edge.doubt is Doubt.AMBIGUOUS else edge.from_table
        ends = (_dotted(table, edge.from_column or EVERY), _dotted(edge.to_table, edge.to_column))
        pairs.setdefault(ends, []).append(edge)
    return [
        WireEdge(
            origin=origin,
            to=to,
            expression=alike[0].expression,
            steps=tuple(dict.fromkeys(WireStep(kind=step.kind, sql=step.sql) for each in alike for step in each.steps)),
            line=alike[0].line,
            uncertain=all(each.doubt for each in alike),
            candidates=tuple(dict.fromkeys(each.from_table for each in alike if each.doubt is Doubt.AMBIGUOUS)),
        )
        for (origin, to), alike in pairs.items()
    ]


def _dotted(*parts: str) -> str:
    return ".".join(filter(None, parts))
