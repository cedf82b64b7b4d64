"""What people are told while AskData's own database is away, and what the operator is."""

import logging

from django.db import InterfaceError, OperationalError

from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse

logger = logging.getLogger(__name__)

DATABASE_DOWN = (OperationalError, InterfaceError)


def unavailable(cause: BaseException) -> Refusal:
    log_outage(cause)
    return refuse(Code.UNAVAILABLE, _("AskData cannot use its own database right now."), _("Try again in a moment."))


def log_outage(cause: BaseException) -> None:
    """A full disk, a missing column and a time limit all look alike to users. Later lines could quote a statement."""
    logger.warning("AskData's own database failed: %s", str(cause).partition("\n")[0])
