"""The indexes, held in memory: one shelf for each kind of thing in each source, shared by all its viewers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from agents.releases.recent import Recent
from agents.releases.saved import Template
from agents.retrieval.entries import Entry, Join, caliber_entries, joins_of, table_entries, template_entries
from agents.retrieval.hits import Kind
from agents.retrieval.needs import Need, Permissions
from agents.source_view import SourceView
from metadata.access.withholding import rows_are_withheld
from metadata.models import Source
from metadata.search.bm25 import Index, Part, Sight
from metadata.search.neighbours import Links
from metadata.snapshots import catalog_of
from metrics.definitions import Definitions

_MOST_SIGHTS = 32  # for one shelf; users with the same grants share one
_MOST_VERSIONS = 2  # the published release, and a candidate that is being evaluated


@dataclass(frozen=True, eq=False)
class Seen:
    """A shelf as one set of grants shows it."""

    shelf: "Shelf"
    sight: Sight
    links: Links
    allows: Callable[[Need], bool]

    @cached_property
    def passages(self) -> dict[str, list[int]]:
        """The entries' places, by the digest of the passage that stands for each."""
        found: dict[str, list[int]] = {}
        for place, passages in enumerate(self.shelf.passages):
            if text := next((passage.text for passage in passages if self.allows(passage.need)), None):
                found.setdefault(digest(text), []).append(place)
        return found


class Shelf:
    def __init__(self, source: Source, kind: str, entries: Iterable[Entry], joins: Iterable[Join] = ()) -> None:
        entries = list(entries)
        self.source_name, self.key = source.name, f"{source.pk} {kind}"
        self.names = [entry.name for entry in entries]
        self.templates = [entry.template for entry in entries]
        self.passages = [entry.passages for entry in entries]
        self._index = Index(len(entries), (Part(at, *part) for at, entry in enumerate(entries) for part in entry.parts))
        self._joins = list(joins)
        self._seen = Recent(_MOST_SIGHTS)

    def seen_by(self, view: SourceView, *, for_sql: bool = False) -> Seen:
        policy = view.policy.for_free_sql if for_sql and view.policy.may_run_sql else view.policy

        def look() -> Seen:
            allows, place = Permissions(view, policy), {name: at for at, name in enumerate(self.names)}
            pairs = (
                (place[one.name], place[other.name]) for one, other in self._joins if allows(one) and allows(other)
            )
            return Seen(self, self._index.seen_by(allows), Links(pairs), allows)

        # A user's attributes pick rows, and nothing here depends on which rows they are.
        key = (view.source.revision, policy.is_unrestricted, view.today, rows_are_withheld())
        return self._seen.get(key, (view.policy.grants,), look)


_shelves: defaultdict[tuple[int, Kind], Recent] = defaultdict(lambda: Recent(_MOST_VERSIONS))


def shelf_of(kind: Kind, source: Source, definitions: Definitions, approved: Sequence[Template]) -> Shelf:
    recent = _shelves[source.pk, kind]
    if kind is Kind.CALIBER:
        return recent.get(source.name, [definitions], lambda: Shelf(source, kind, caliber_entries(definitions)))
    if kind is Kind.APPROVED:
        return recent.get(source.name, [approved, definitions], lambda: Shelf(source, kind, template_entries(approved)))
    catalog = catalog_of(source)
    return recent.get(
        (source.revision, source.profiled_at),
        [definitions],
        lambda: Shelf(source, kind, table_entries(source, catalog, definitions), joins_of(catalog, definitions)),
    )


def digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:32]
