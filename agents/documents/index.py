"""The words of every passage, held in each process. Only what no process has indexed yet is indexed."""

from collections.abc import Sequence
from contextlib import suppress
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from agents.documents.library import library_version
from agents.documents.segments import ROW, Segment, saved_paths
from agents.models import Passage
from metadata.search.bm25 import Floats

LARGEST_SEGMENT = 10_000  # passages; it bounds the memory that indexing takes
SMALLEST_SEGMENT = 200  # a smaller one is not saved, and is indexed again with the next change, so that they stay few


class PassageIndex:
    """Every array has one place for each passage that was indexed. Some have since been replaced or deleted."""

    def __init__(self, segments: Sequence[Segment], stamps: dict[int, int]) -> None:
        self.segments = segments
        rows = np.concatenate([np.empty(0, ROW), *(segment.rows for segment in segments)])
        self.pks, self.documents, self.sizes = (rows[name].copy() for name in ("pk", "document", "size"))
        self.digests, self.languages = rows["digest"].astype(str).astype(object), rows["language"].copy()
        self.is_current = _is_current(rows, stamps)

    def counts(self, term: str) -> Floats:
        """How often each passage holds the term."""
        counts = (np.bincount(*segment.words.matches(term), len(segment.rows)) for segment in self.segments)
        return np.concatenate([np.zeros(0), *counts])

    def refreshed(self) -> "PassageIndex":
        paths = saved_paths()  # before the stamps, so that a newer file is never taken for a stale one
        stamps = dict(Passage.objects.order_by("pk").values_list("pk", "document__stamp"))
        held, segments, missing = {segment.path: segment for segment in self.segments}, [], set(stamps)
        for path in dict.fromkeys([*paths, *held]):  # files first, so that processes settle on the same ones
            segment = held.get(path) or Segment.read(path)
            current = segment.rows["pk"][_is_current(segment.rows, stamps)].tolist() if segment else []
            if segment and len(current) >= max(SMALLEST_SEGMENT, len(segment.rows) / 2) and missing.issuperset(current):
                segments.append(segment)
                missing.difference_update(current)
            else:
                with suppress(OSError):
                    path.unlink()
        pks = sorted(missing)
        segments += (Segment.of(pks[at : at + LARGEST_SEGMENT]) for at in range(0, len(pks), LARGEST_SEGMENT))
        for segment in segments:
            if len(segment.rows) >= SMALLEST_SEGMENT and not segment.path.exists():
                segment.save()
        return PassageIndex(segments, stamps)


class _Held:
    def __init__(self) -> None:
        self._lock, self._version, self._index = Lock(), (-1, 0), PassageIndex([], {})

    def current(self) -> PassageIndex:
        with self._lock:
            if (version := library_version()) != self._version:
                self._index, self._version = self._index.refreshed(), version
            return self._index


def _is_current(rows: NDArray[np.void], stamps: dict[int, int]) -> NDArray[np.bool_]:
    return np.array([stamps.get(pk) == stamp for pk, stamp in rows[["pk", "stamp"]].tolist()], bool)


current_index = _Held().current
