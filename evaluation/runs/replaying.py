"""A sample of real questions, asked again as their askers, to find answers that have changed."""

import random
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import QuerySet

from agents.answers import Answer, Status
from agents.context import QueryContext
from agents.conversations.turns import day_of
from agents.models import Turn
from agents.rehearsal import Rehearsal
from agents.releases.current import Published
from evaluation.comparing import compare
from evaluation.models import Result, Run, Verdict
from evaluation.runs.layouts import Layout
from evaluation.runs.running import finish, release_numbered, stepping
from evaluation.runs.trying import converse
from evaluation.runs.usage import Uses
from metadata.access.grants import policy_for
from metadata.jobs import Progress
from metadata.language import gettext as _
from metadata.models import Source

LOOKS_BACK = timedelta(days=7)


def replayable(until: datetime) -> QuerySet[Turn]:
    recent = Turn.objects.filter(created_at__range=(until - LOOKS_BACK, until), conversation__user__is_active=True)
    recent = recent.exclude(context__has_key="typed")  # its line was only shown, and never read
    return recent.filter(answer__has_key="sql").exclude(answer__has_key="truncated")


def replay(run: Run, progress: Progress) -> None:
    release, done = release_numbered(run.base), set(run.results.values_list("key", flat=True))
    ids = list(replayable(run.started_at).values_list("pk", flat=True))
    sample = random.Random(run.pk).sample(ids, min(len(ids), settings.ASKDATA_REPLAY_SAMPLE))  # the same on resuming
    turns = [turn for turn in Turn.objects.filter(pk__in=sample) if _key(turn) not in done]
    for turn in stepping(run, turns, _("Replaying real questions"), progress, len(done)):
        if result := _ask_again(turn, release):
            result.run, result.key = run, _key(turn)
            result.save()
    finish(run)


def _ask_again(turn: Turn, release: Published) -> Result | None:
    """None where the asker's access has changed since, as their answer then should."""
    context, before = QueryContext.model_validate(turn.context), Answer.model_validate(turn.answer)
    user, source = turn.conversation.user, Source.objects.filter(name=before.source).first()
    if source is None or policy_for(user, source).fingerprint != turn.access:
        return None
    rehearsal = Rehearsal(user, release, source=source.name, today=day_of(turn, source))
    if previous := turn.conversation.turns.filter(pk__lt=turn.pk).last():
        rehearsal.state = QueryContext.model_validate(previous.context).state
    result, answers = converse(rehearsal, [context.question], user, source)
    result.verdict, result.reason = _verdict(before, answers[0])
    result.reference_sql, result.reference_access = before.sql or "", turn.access
    result.reference_rows = [list(row) for row in before.rows]
    result.used = Uses(release.content, source.name).of([context.question], answers, ())
    result.trace_id = ""  # none is kept: it would stand among the asker's own
    return result


def _verdict(before: Answer, now: Answer) -> tuple[Verdict, str]:
    if now.status is Status.FAILED and now.error:
        return Verdict.FAILED, _("A turn failed with {code}.").format(code=now.error.code)
    if now.status is not Status.ANSWERED:
        return Verdict.CHANGED, _("It is no longer answered.")
    is_ranked = bool(before.request and before.request.ranking)
    if compare(before.rows, now.rows, ordered=is_ranked).is_same:
        if Layout.of(now, before.rows).swaps(Layout.of(before, before.rows)):
            return Verdict.CHANGED, _("The values are the same, but under other headings.")
        return Verdict.PASSED, ""
    if now.sql == before.sql:
        return Verdict.CHANGED, _("The SQL is the same, so the data has changed.")
    return Verdict.CHANGED, _("Both the SQL and the rows have changed.")


def _key(turn: Turn) -> str:
    return f"#{turn.pk}"
