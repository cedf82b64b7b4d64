"""Stores scripts with the lineage that is read from them, and says how much of it could be read."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Sum

from metadata.catalog import Engine
from metadata.language import gettext as _
from metadata.lineage.edges import Parsed
from metadata.lineage.reading import Schema, parse_script
from metadata.lineage.reading.dialects import dialect_named
from metadata.lineage.tracing import steps_adapter
from metadata.models import EtlScript, LineageEdge, ScriptOrigin, Source
from metadata.problems import Code, Problem, Refusal
from metadata.runs.connections import connector_for
from metadata.snapshots import catalog_of

LONGEST_NAME = 600


@dataclass(frozen=True, slots=True)
class Script:
    name: str
    text: str
    dialect: str = ""  # left empty, the source's own or else Spark's, whichever reads more of it
    target: str | None = None  # the table that a bare query defines
    problem: Problem | None = None  # why there is no text


@dataclass(frozen=True, slots=True)
class Coverage:
    scripts: int
    statements: int
    unread: int

    def __str__(self) -> str:
        read = self.statements - self.unread
        share = read * 1000 // self.statements / 1000 if self.statements else 0  # rounded down: 100% means all
        said = _("Scripts: {scripts:,}. Statements with column lineage: {read:,} of {statements:,} ({share:.1%}).")
        return said.format(scripts=self.scripts, read=read, statements=self.statements, share=share)


@dataclass(frozen=True, slots=True)
class Loaded:
    coverage: Coverage
    problems: tuple[tuple[str, Problem], ...]  # each with its script's name

    def lines(self) -> list[str]:
        return [str(self.coverage), *(f"{name}: {problem}" for name, problem in self.problems)]


def load_scripts(
    source: Source,
    scripts: Iterable[Script],
    origin: ScriptOrigin = ScriptOrigin.FILE,
    *,
    prune: bool = False,
) -> Loaded:
    """Each replaces the script of its name. With `prune`, the source's other scripts of this origin go."""
    schema, own = Schema.of(catalog_of(source)), Engine(source.engine).dialect
    named = {script.name[-LONGEST_NAME:]: script for script in scripts}
    for dialect in {script.dialect for script in named.values() if script.dialect}:
        dialect_named(dialect)
    stored, statements, problems = source.scripts.filter(origin=origin), 0, list[tuple[str, Problem]]()
    for name, script in named.items():
        dialect, parsed = _read(script, schema, own)
        _store(EtlScript(source=source, origin=origin, name=name, dialect=dialect, text=script.text), parsed)
        statements += parsed.statements
        problems += ((name, problem) for problem in parsed.problems)
    for pk, name in stored.values_list("pk", "name") if prune else ():
        if name not in named:
            stored.filter(pk=pk).delete()
    return Loaded(Coverage(len(named), statements, len(problems)), tuple(problems))


def load_views(source: Source) -> None:
    """Lineage is not worth a failed sync: if the views cannot be read now, what is known of them stays."""
    catalog, dialect = catalog_of(source), Engine(source.engine).dialect
    views = [table.full_name for table in catalog.tables if table.is_view]
    with suppress(Refusal):
        found = connector_for(source).read_views(source.metadata_timeout) if views else {}
        texts = {table.full_name: sql for name, sql in found.items() if (table := catalog.table(name))}
        unseen = Problem(Code.PERM_DENIED, _("The source's account may not see this view's definition."))
        scripts = (
            Script(name, texts.get(name, ""), dialect, name.lower(), None if texts.get(name) else unseen)
            for name in views
        )
        load_scripts(source, scripts, ScriptOrigin.VIEW, prune=True)


def coverage_of(source: Source) -> Coverage:
    totals = source.scripts.aggregate(a=Count("pk"), b=Sum("statements", default=0), c=Sum("unread", default=0))
    return Coverage(totals["a"], totals["b"], totals["c"])


def _read(script: Script, schema: Schema, own: str) -> tuple[str, Parsed]:
    dialect = script.dialect or own
    try:
        if script.problem:
            raise Refusal(script.problem)
        parsed = parse_script(script.text, dialect, schema, target=script.target)
        if parsed.problems and not script.dialect:
            as_spark = parse_script(script.text, "spark", schema, target=script.target)
            if len(as_spark.problems) < len(parsed.problems):
                return "spark", as_spark
    except Refusal as refusal:
        return dialect, Parsed((), 1, (refusal.problem,))
    return dialect, parsed


@transaction.atomic
def _store(script: EtlScript, parsed: Parsed) -> None:
    EtlScript.objects.filter(source=script.source, origin=script.origin, name=script.name).delete()
    script.statements, script.unread = parsed.statements, len(parsed.problems)
    script.problems = [[problem.line, problem.message] for problem in parsed.problems]
    script.save()
    rows = (
        LineageEdge(
            script=script,
            from_table=edge.from_table[:LONGEST_NAME],
            from_column=edge.from_column,
            to_table=edge.to_table[:LONGEST_NAME],
            to_column=edge.to_column,
            steps=steps_adapter().dump_python(edge.steps, mode="json", exclude_defaults=True),
            line=edge.line,
            doubt=edge.doubt,
        )
        for edge in parsed.edges
    )
    LineageEdge.objects.bulk_create(rows, batch_size=1000)
