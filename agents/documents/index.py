"""The words of every passage, held in each process. Only what no process has indexed yet is indexed."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock

import numpy as np
from django.db.models import Count, Sum

from agents.documents.segments import ROW, Segment, saved_paths
from agents.models import Document, Passage
from metadata.search.bm25 import Floats

LARGEST_SEGMENT = 10_000  # passages; it bounds the memory that indexing takes
SMALLEST_SEGMENT = 200  # a smaller one is not saved, and is indexed again with the next change, so that they stay few


class PassageIndex:
    """Every array has one place for each passage."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        rows = np.concatenate([np.empty(0, ROW), *(segment.rows for segment in segments)])
        self.pks, self.documents, self.sizes = (rows[name].copy() for name in ("pk", "document", "size"))
        self.digests, self.languages = rows["digest"].astype(str).astype(object), rows["language"].copy()

    def counts(self, term: str) -> Floats:
        """How often each passage holds the term."""
        counts = (np.bincount(*segment.words.matches(term), len(segment.rows)) for segment in self.segments)
        return np.concatenate([np.zeros(0), *counts])

    def refreshed(self) -> "PassageIndex":
        paths = saved_paths()  # before the stamps, so that a newer file is never taken for a stale one
        missing = dict(Passage.objects.order_by("pk").values_list("pk", "document__stamp"))
        held, segments = {segment.path: segment for segment in self.segments}, []
        for path in dict.fromkeys([*paths, *held]):  # files first, so that processes settle on the same ones
            if not (found := held.get(path) or Segment.read(path)):
                _remove(path)
            elif len((segment := found.keeping(missing)).rows) >= SMALLEST_SEGMENT:
                segments.append(segment)
                for pk in segment.rows["pk"].tolist():
                    del missing[pk]
        pks = list(missing)
        segments += (Segment.of(pks[at : at + LARGEST_SEGMENT]) for at in range(0, len(pks), LARGEST_SEGMENT))
        for segment in segments:
            if len(segment.rows) >= SMALLEST_SEGMENT and not segment.path.exists():
                segment.save()
        for path in set(paths) - {segment.path for segment in segments}:
            _remove(path)
        return PassageIndex(segments)


class _Held:
    def __init__(self) -> None:
        self._lock, self._version, self._index = Lock(), (-1, 0), PassageIndex([])

    def current(self) -> PassageIndex:
        with self._lock:
            if (version := library_version()) != self._version:
                self._index, self._version = self._index.refreshed(), version
            return self._index


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def library_version() -> tuple[int, int]:
    """Differs once any passage or title was added, changed or removed, by any process. Access is no part of it."""
    totals = Document.objects.aggregate(count=Count("pk"), stamps=Sum("stamp", default=0))
    return totals["count"], totals["stamps"]


current_index = _Held().current
