"""Noticing work that a fault has left behind."""

import logging
import threading
import time

from django.db import connection

from askdata.bots.scheduling import resume_stalled
from metadata import jobs

logger = logging.getLogger(__name__)


def keep_recovering() -> None:
    """For each web process and worker. A scheduled task would itself need Redis, and a worker with a free thread."""
    threading.Thread(target=_recover, name="recovery", daemon=True).start()


def _recover() -> None:
    while True:
        try:
            jobs.fail_abandoned()
            jobs.resend_waiting()
            resume_stalled()
        except Exception as error:  # it must outlive any fault
            logger.warning("Unfinished jobs could not be checked: %r", error)
        finally:
            connection.close()
        time.sleep(jobs.LEASE.total_seconds() / 4)
