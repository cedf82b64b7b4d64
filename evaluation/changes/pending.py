"""How the drafts differ from the published release."""

from collections.abc import Iterable

from agents.releases.current import published
from agents.releases.drafts import draft_parts
from evaluation.changes.values import Change, changes_between
from metadata.models import Source
from metrics.drafts import drafts_of


def pending_changes(sources: Iterable[Source] | None = None) -> list[Change]:
    """Those of these sources, or of all, and those of what all sources share."""
    drafts = {
        each.source.name: each.definitions() for each in drafts_of(Source.objects.all() if sources is None else sources)
    }
    current = published().content
    answering = current.replacing(definitions={n: d for n, d in current.definitions.items() if n in drafts})
    drafted = current.replacing(definitions=drafts, **draft_parts())
    return [change for change in changes_between(answering, drafted) if change.place.source in ("", *drafts)]
