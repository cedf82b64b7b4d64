from metadata.models.access import AccessGrant, StandIn, UserAttribute
from metadata.models.audit import AuditEntry, KeptResult, Outcome
from metadata.models.catalog import CatalogColumn, CatalogTable, Detected, Layer, Sensitivity, Snapshot, TableProfile
from metadata.models.jobs import Job, JobKind, JobStatus
from metadata.models.sources import Source
from metadata.models.uploads import Upload

__all__ = [
    "AccessGrant",
    "AuditEntry",
    "CatalogColumn",
    "CatalogTable",
    "Detected",
    "Job",
    "JobKind",
    "JobStatus",
    "KeptResult",
    "Layer",
    "Outcome",
    "Sensitivity",
    "Snapshot",
    "Source",
    "StandIn",
    "TableProfile",
    "Upload",
    "UserAttribute",
]
