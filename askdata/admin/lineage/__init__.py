"""Scripts, tasks and reports in the admin, with the pages that trace lineage and show a change's impact."""

from askdata.admin.lineage import reports, scripts, tasks

__all__ = ["reports", "scripts", "tasks"]
