"""The way back: an earlier release's content, published again. It waits for no run, and no case can block it."""

from django.contrib.auth.models import User
from django.db import transaction

from agents.models import Release
from agents.releases.current import activate, content_of, published
from evaluation.gate.checking import without_deleted_sources
from evaluation.gate.rulings import require_lead, undo_accepted
from evaluation.models import Decision
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metadata.sources import get_source
from metrics.health import check_keys, record_keys
from metrics.values import read_values


def roll_back(to: int | None = None, *, author: User | None = None, reason: str = "") -> Decision:
    """Drafts and access stay as they are. A publish that is under way finds that it comes too late."""
    require_lead(author)
    current, to = published(), previous_release() if to is None else to
    if to is None:
        raise refuse(Code.NOT_FOUND, _("There is no earlier release to go back to."))
    if not (release := Release.objects.filter(number=to).first()):
        raise refuse(Code.NOT_FOUND, _("There is no release {number}.").format(number=to))
    content = without_deleted_sources(content_of(release))
    if content.digest == current.content.digest:
        raise refuse(Code.INVALID, _("Release {number} already holds these definitions.").format(number=current.number))
    findings = {}
    for name, old in content.definitions.items():
        now, source = current.definitions.get(name), get_source(name)
        if now is None or (old.datasets, old.dimensions) != (now.datasets, now.dimensions):
            # A key that no longer holds stops the answers that read it, as it would have done in that release.
            findings[source] = check_keys(source, old)
            read_values(source, old)
    note = " ".join([_("Back to release {number}.").format(number=to), reason]).strip()
    with transaction.atomic():
        number = activate(content, after=current.number, author=author, note=note).number
        for source, found in findings.items():
            record_keys(source, content.definitions[source.name], found)
        undo_accepted(after=to)
        return Decision.objects.create(
            kind=Decision.Kind.ROLLBACK, author=author, reason=reason, release=number, restored=to
        )


def previous_release() -> int | None:
    """The one that answered before the published content first did. So rolling back twice goes two steps back."""
    restored = dict(Decision.objects.filter(kind=Decision.Kind.ROLLBACK).values_list("release", "restored"))
    number = published().number
    while number in restored:
        number = restored[number]
    return number - 1 if number and number > 1 else None


def told(rollback: Decision) -> str:
    message = _("Published release {number}, a copy of release {restored}.")
    return message.format(number=rollback.release, restored=rollback.restored)
