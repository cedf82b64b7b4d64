"""Whoever could rewrite the cases could publish anything, so a case that may hold a release back is a lead's."""

from django.contrib.admin.models import ADDITION, LogEntry
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType

from agents.releases.current import published
from evaluation.models import GoldenCase, Verdict
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.ownership import Holdings


def require_changeable(stored: GoldenCase, user: User) -> None:
    """Before it is taken out of use, or anything is changed that bears on its verdict."""
    if not stored.is_enabled or Holdings(user).is_lead:
        return
    on_release = stored.results.filter(run__release=published().number or 0)
    results = on_release.filter(digest=stored.case.digest)
    accepted = on_release.filter(accepted_digest=stored.case.digest)
    if results.filter(verdict=Verdict.PASSED).exists() or accepted.exists():
        message = _("{case} passed on the published release, so only a lead can change it or take it out of use.")
        advice = _("If its answer is meant to change, publish, and have a lead accept the new one.")
        raise refuse(Code.PERM_DENIED, message.format(case=stored), advice)
    if not results.exists() and not _is_just_added(stored, user):
        message = _("{case} has not been run on the published release, and may pass.").format(case=stored)
        raise refuse(Code.PERM_DENIED, message, _("Evaluate that release first, or ask a lead."))


def _is_just_added(stored: GoldenCase, user: User) -> bool:
    """By this user, and never run: a slip in it is theirs to mend."""
    entries = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(stored), object_id=str(stored.pk))
    return entries.filter(user=user, action_flag=ADDITION).exists() and not stored.results.exists()
