"""Results kept under a user's request id, so that a retry does not run the query again."""

import pickle
from collections.abc import Callable
from datetime import timedelta
from hashlib import sha256

from django.utils import timezone

from metadata.encryption import decrypt, encrypt
from metadata.language import gettext as _
from metadata.models import KeptResult, Source
from metadata.problems import Code, refuse
from metadata.runs.results import Result
from metadata.runs.slots import slot

KEPT_FOR = timedelta(hours=24)
LOCKS = 256  # request ids share a fixed set of locks


def once(source: Source, request: str, asked: str, checked_sql: str, run: Callable[[], Result]) -> Result:
    """The result kept for this request, or else that of `run`.

    `checked_sql` has the user's present access written into it, so a kept result is good only while it is the same.
    """
    key = sha256(request.encode(errors="backslashreplace")).hexdigest()
    # A retry often arrives while the first attempt is still running.
    with slot(f"request-{int(key, 16) % LOCKS}", 1, source.query_timeout + source.lookup_timeout):
        if kept := KeptResult.objects.filter(key=key, kept_at__gt=timezone.now() - KEPT_FOR).first():
            # The cipher authenticates, so only what this function wrote is ever unpickled.
            earlier: tuple[str, Result] = pickle.loads(decrypt(kept.encrypted))
            if (kept.source_id, earlier[0]) != (source.pk, asked):
                raise refuse(Code.INVALID, _("This request id was already used for another query."))
            if earlier[1].sql == checked_sql:
                return earlier[1]
        result = run()
        KeptResult(key=key, source=source, encrypted=encrypt(pickle.dumps((asked, result)))).save()
        return result


def forget_old_results() -> None:
    KeptResult.objects.filter(kept_at__lte=timezone.now() - KEPT_FOR).delete()
