"""Lineage and tasks from a dbt manifest, and their runs from dbt's run results."""

import re
from collections.abc import Iterator, Sequence

from metadata.catalog import Engine
from metadata.dbt import Manifest, Node, NodeResult, RunResults, read_manifest, read_run_results
from metadata.language import gettext as _
from metadata.lineage.loading import Loaded, Script, load_scripts
from metadata.lineage.naming import lineage_name
from metadata.lineage.reading.dialects import DIALECTS
from metadata.lineage.recording import RunEntry, TaskEntry, record_tasks
from metadata.models import ScriptOrigin, Source, TaskStatus
from metadata.problems import Code, Problem, refuse
from metadata.snapshots import catalog_of

_RUN_RESULTS = re.compile(rb'"dbt_schema_version":\s*"[^"]*/run-results/')
_LOADING = ("run", "build", "seed", "snapshot", "retry")
_STATUSES = {"success": TaskStatus.SUCCEEDED, "skipped": TaskStatus.SKIPPED, "no-op": TaskStatus.SKIPPED}


def load_artifacts(source: Source, files: Sequence[bytes]) -> list[str]:
    """Manifests and run results, each known by the schema that it names. Gives a report, line by line."""
    results = [read_run_results(file) for file in files if _RUN_RESULTS.search(file)]
    manifests = [read_manifest(file) for file in files if not _RUN_RESULTS.search(file)]
    said = [_("Runs recorded: {count:,}.").format(count=load_run_results(source, each)) for each in results]
    return [*(line for each in manifests for line in load_manifest(source, each).lines()), *said]


def load_manifest(source: Source, manifest: Manifest) -> Loaded:
    """It replaces the source's lineage from dbt. Each model, seed and snapshot is also a task, named by its id."""
    catalog, adapter = catalog_of(source), manifest.metadata.adapter_type
    dialect = adapter if adapter in DIALECTS else Engine(source.engine).dialect
    built = [node for node in manifest.nodes.values() if node.is_stored]
    record_tasks(source, [_task(node, manifest) for node in built])
    uncompiled = Problem(Code.PARSE_ERROR, _("The manifest has no compiled SQL for it. Run dbt compile."))
    scripts = [
        Script(
            node.unique_id,
            (node.compiled_code or "").replace("\0", ""),
            dialect,
            lineage_name(catalog, node.full_name),
            None if node.compiled_code else uncompiled,
        )
        for node in built
        if node.resource_type != "seed"
    ]
    return load_scripts(source, scripts, ScriptOrigin.DBT, prune=True)


def load_run_results(source: Source, results: RunResults) -> int:
    """Gives the number of runs. Tests, and commands that load nothing, are not runs."""
    if results.args.which not in _LOADING:
        message = _("These are the results of dbt {command}, which loads no data.").format(command=results.args.which)
        raise refuse(Code.INVALID, message, _("Use target/run_results.json, which dbt run writes."))
    entries = [
        TaskEntry(name=result.unique_id[:300], runs=[_run(result, results)])
        for result in results.results
        if result.unique_id.startswith(("model.", "seed.", "snapshot."))
    ]
    record_tasks(source, entries)
    return len(entries)


def _task(node: Node, manifest: Manifest) -> TaskEntry:
    given = {"description": (node.description or "")[:10_000], "owner": str(node.meta.get("owner") or "")[:200]}
    upstream = [name[:300] for name in _upstream(node, manifest, set())][:1000]
    entry = {"name": node.unique_id[:300], "tables": [node.full_name[:300]], "depends_on": upstream}
    return TaskEntry.model_validate(entry | {key: value for key, value in given.items() if value})


def _upstream(node: Node, manifest: Manifest, seen: set[str]) -> Iterator[str]:
    """An ephemeral model never runs, so what it needs is needed by those that use it."""
    for name in node.depends_on.nodes:
        if name not in seen and (parent := manifest.nodes.get(name)):
            seen.add(name)
            yield from [parent.unique_id] if parent.is_stored else _upstream(parent, manifest, seen)


def _run(result: NodeResult, results: RunResults) -> RunEntry:
    moments = [moment for each in result.timing for moment in (each.started_at, each.completed_at) if moment]
    moments, rows = moments or [results.metadata.generated_at], result.adapter_response.rows_affected
    return RunEntry(
        status=_STATUSES.get(result.status, TaskStatus.FAILED),
        started_at=min(moments),
        finished_at=max(moments),
        rows=rows if rows is not None and 0 <= rows < 2**63 else None,
        message=str(result.message or "").replace("\0", "")[:10_000],
    )
