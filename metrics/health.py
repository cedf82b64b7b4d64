"""Whether the data still bears out the definitions: checked when publishing, and again each day."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from metadata.compiled import compiled
from metadata.executor import SYSTEM, run_query
from metadata.models import Source
from metadata.problems import Problem, Refusal
from metadata.snapshots import catalog_of
from metrics.compiler.model import SemanticModel
from metrics.definitions import Dataset, Definitions
from metrics.existence import zoned
from metrics.keys import Fault, fault_queries
from metrics.models import KeyCheck
from metrics.values import forget_unused_values, read_values

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class KeyFinding:
    dataset: Dataset
    fault: Fault | None = None
    sql: str = ""  # lists the keys at fault
    obstacle: Problem | None = None  # why the check could not run, which is neither a pass nor a fault


def check_keys(source: Source, definitions: Definitions) -> list[KeyFinding]:
    """Ask the warehouse about each dataset. Nothing is stored."""
    model = SemanticModel(zoned(definitions, source.time_zone), catalog_of(source))
    return [_check(source, dataset, model) for dataset in definitions.datasets]


def _check(source: Source, dataset: Dataset, model: SemanticModel) -> KeyFinding:
    try:
        for fault, query in fault_queries(dataset, model):
            sql = query.sql(model.catalog.engine.dialect)
            if run_query(source, query, SYSTEM, purpose="key check", limit=1).rows:
                return KeyFinding(dataset, fault, sql)
    except Refusal as refusal:
        return KeyFinding(dataset, obstacle=refusal.problem)
    return KeyFinding(dataset)


@transaction.atomic
def record_keys(source: Source, definitions: Definitions, findings: Iterable[KeyFinding]) -> None:
    """Store the findings that are about these, the published, datasets. A check that could not run changes nothing."""
    KeyCheck.objects.filter(source=source).exclude(dataset__in=definitions.dataset).delete()
    checks = [
        KeyCheck(
            source=source, dataset=found.dataset.name, key=found.dataset.key, fault=found.fault or "", sql=found.sql
        )
        for found in findings
        if not found.obstacle and definitions.dataset.get(found.dataset.name) == found.dataset
    ]
    updated = ["key", "fault", "sql", "checked_at"]
    KeyCheck.objects.bulk_create(
        checks, update_conflicts=True, update_fields=updated, unique_fields=["source", "dataset"]
    )


def failed_keys(source: Source) -> Mapping[str, Problem]:
    """Why each of these datasets must not be read, until a later check passes."""
    return {check.dataset: Fault(check.fault).problem(check.dataset, check.key) for check in _failed(source.pk)}


@compiled
def _failed(source: int) -> QuerySet[KeyCheck]:
    return KeyCheck.objects.filter(source=source).exclude(fault="")


def refresh(source: Source, definitions: Definitions) -> None:
    """The daily round for a source's published definitions."""
    findings = check_keys(source, definitions)
    record_keys(source, definitions, findings)
    for finding in findings:
        if finding.obstacle:
            logger.warning("The key of %s in %s was not checked: %s", finding.dataset.name, source, finding.obstacle)
    forget_unused_values(source, definitions)
    read_values(source, definitions)
