from metadata.models.access import AccessGrant, StandIn, UserAttribute
from metadata.models.audit import AuditEntry, KeptResult, Outcome
from metadata.models.catalog import CatalogColumn, CatalogTable, Detected, Layer, Sensitivity, Snapshot, TableProfile
from metadata.models.jobs import Job, JobKind, JobStatus
from metadata.models.lineage import EtlScript, LineageEdge, ScriptOrigin
from metadata.models.reports import PublishedValue, Report, ReportColumn, ReportMetric
from metadata.models.schedule import Task, TaskOutput, TaskRun, TaskStatus
from metadata.models.sources import Source
from metadata.models.uploads import Upload

__all__ = [
    "AccessGrant",
    "AuditEntry",
    "CatalogColumn",
    "CatalogTable",
    "Detected",
    "EtlScript",
    "Job",
    "JobKind",
    "JobStatus",
    "KeptResult",
    "Layer",
    "LineageEdge",
    "Outcome",
    "PublishedValue",
    "Report",
    "ReportColumn",
    "ReportMetric",
    "ScriptOrigin",
    "Sensitivity",
    "Snapshot",
    "Source",
    "StandIn",
    "TableProfile",
    "Task",
    "TaskOutput",
    "TaskRun",
    "TaskStatus",
    "Upload",
    "UserAttribute",
]
