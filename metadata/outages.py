"""What people are told while AskData's own database is away."""

from django.db import InterfaceError, OperationalError

from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse

DATABASE_DOWN = (OperationalError, InterfaceError)


def unavailable() -> Refusal:
    return refuse(Code.UNAVAILABLE, _("AskData cannot use its own database right now."), _("Try again in a moment."))
