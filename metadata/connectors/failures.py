"""What went wrong in an engine, in our words, with the engine's own kept apart."""

from enum import Enum, auto

from metadata.connectors.settings import ConnectionSettings
from metadata.language import gettext as _
from metadata.problems import Code, Problem, Refusal


class Cause(Enum):
    UNREACHABLE = auto()
    SIGN_IN = auto()
    NO_DATABASE = auto()
    TLS = auto()
    BAD_FILE = auto()
    LOCKED = auto()
    TIMEOUT = auto()
    WRITE = auto()
    DENIED = auto()
    MISSING = auto()
    TOO_BIG = auto()
    OTHER = auto()


class EngineFailure(Refusal):
    """The message quotes no data. `detail` is the engine's text, which can quote any cell that the query read."""

    def __init__(self, problem: Problem, detail: str = "") -> None:
        super().__init__(problem)
        self.detail = detail


def failure(cause: Cause, detail: str, settings: ConnectionSettings) -> EngineFailure:
    if settings.password:
        detail = detail.replace(settings.password, "***")
    return EngineFailure(_connection_problem(cause, settings) or _query_problem(cause), detail.strip())


def _connection_problem(cause: Cause, settings: ConnectionSettings) -> Problem | None:
    match cause:
        case Cause.UNREACHABLE:
            message = _("The source at {address} does not answer. Check the host, the port and that it is running.")
        case Cause.SIGN_IN:
            message = _("The source at {address} refused the account. Check the user, the password and their rights.")
        case Cause.NO_DATABASE:
            message = _("There is no database at {address}.")
        case Cause.TLS:
            message = _("No secure connection to {address} could be made. Check the TLS options and the certificates.")
        case Cause.BAD_FILE:
            message = _("{address} cannot be read as a {engine} database.")
        case Cause.LOCKED:
            message = _("Another program is writing to {address}. Try again when it has finished.")
        case _:
            return None
    return Problem(Code.SOURCE_UNAVAILABLE, message.format(address=settings.address, engine=settings.engine))


def _query_problem(cause: Cause) -> Problem:
    match cause:
        case Cause.TIMEOUT:
            return Problem(Code.TIMEOUT, _("The source stopped the query at its own time limit."))
        case Cause.WRITE:
            return Problem(Code.NOT_READ_ONLY, _("The source is read-only, and the statement does more than read it."))
        case Cause.DENIED:
            return Problem(Code.PERM_DENIED, _("AskData's account on the source may not read what the query asks for."))
        case Cause.MISSING:
            message = _("The source lacks a table or a column that the query names.")
            return Problem(Code.NOT_FOUND, message, _("If its schema has changed, a data owner should sync it."))
        case Cause.TOO_BIG:
            message = _("The query needs more than the source allows one query.")
            return Problem(Code.TOO_EXPENSIVE, message, _("Narrow the period or add a filter."))
        case _:
            return Problem(Code.QUERY_FAILED, _("The source could not run the query."))
