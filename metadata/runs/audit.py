"""One audit entry for each attempt, however it ends."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from metadata.models import AuditEntry, Outcome
from metadata.monitoring import QUERIES
from metadata.problems import Code, Refusal

LONGEST_TEXT = 20_000


@contextmanager
def audited(entry: AuditEntry, write: Callable[[AuditEntry], None]) -> Iterator[AuditEntry]:
    """The block fills the entry in. It is written once, at the end."""
    started = time.monotonic()
    try:
        yield entry
    except Refusal as refusal:
        problem = refusal.problem  # its suggestion is left out, since that may quote the engine
        entry.outcome, entry.code, entry.message = _outcome(problem.code), problem.code, problem.message
        raise
    except BaseException as error:
        entry.outcome, entry.code, entry.message = Outcome.FAILED, Code.INTERNAL, type(error).__name__
        raise
    finally:
        seconds = time.monotonic() - started
        entry.milliseconds = round(1000 * seconds)
        QUERIES.time(seconds, outcome=entry.outcome)
        entry.sql, entry.message = _storable(entry.sql), _storable(entry.message)
        entry.request_id = _storable(entry.request_id)[:200]
        write(entry)


def _outcome(code: Code) -> Outcome:
    return Outcome.CANCELLED if code is Code.CANCELLED else Outcome.FAILED if code.is_fault else Outcome.REFUSED


def _storable(text: str) -> str:
    """Refused SQL can be anything, and no database stores NUL or a lone surrogate as text."""
    return text[:LONGEST_TEXT].replace("\0", "\\0").encode(errors="backslashreplace").decode()
