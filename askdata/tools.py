"""Every module that holds tools. Importing one registers them, and a skill may name any."""

from agents.documents import searching
from agents.explaining import tracing
from agents.explaining.calibers import checking, describing, risks
from agents.outside import tools as outside
from agents.tools import lineage, listings, queries, reports, schedule, schemas
from evaluation import impact, impact_report

__all__ = [
    "checking",
    "describing",
    "impact",
    "impact_report",
    "lineage",
    "listings",
    "outside",
    "queries",
    "reports",
    "risks",
    "schedule",
    "schemas",
    "searching",
    "tracing",
]
