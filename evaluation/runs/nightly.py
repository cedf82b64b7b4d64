"""Each night the published release faces its cases again, and some of the week's real questions."""

from datetime import datetime, time, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from agents.models import Release
from agents.releases.current import published
from evaluation.models import Run, RunKind
from evaluation.runs.replaying import replayable
from evaluation.runs.running import cases_for
from evaluation.runs.starting import start_run

NIGHTLY_AT = time(6, 30)  # in the server's zone: after the sources' daily sync
KINDS = (RunKind.NIGHTLY, RunKind.REPLAY)


@transaction.atomic
def queue_nightly() -> None:
    """Safe to call at any time, from any number of schedulers. A night that was missed is made up once."""
    due = datetime.combine(timezone.localdate(), NIGHTLY_AT, timezone.get_current_timezone())
    due -= timedelta(days=due > timezone.now())
    if not Release.objects.select_for_update().filter(published_at__lt=due).values("pk").last():
        return
    started = set(Run.objects.filter(started_at__gte=due).values_list("kind", flat=True))
    if RunKind.NIGHTLY not in started and cases_for(published().content).exists():
        start_run(kind=RunKind.NIGHTLY)
    if RunKind.REPLAY not in started and settings.ASKDATA_REPLAY_SAMPLE and replayable(due).exists():
        start_run(kind=RunKind.REPLAY)
    Run.objects.filter(kind__in=KINDS, started_at__lt=due - timedelta(days=settings.ASKDATA_TRACE_DAYS)).delete()
