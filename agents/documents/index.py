"""The words of every passage, held in each process. A change to the library indexes only what changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from agents.documents.embedding import in_context
from agents.documents.library import library_version
from agents.models import Passage
from agents.retrieval.shelves import digest
from agents.retrieval.terms import prose_terms
from metadata.language import language_of
from metadata.search.bm25 import Field, Floats, Index, Part, Sight

LARGEST_SEGMENT = 10_000  # passages; it bounds the memory that indexing takes
SMALLEST_SEGMENT = 200  # a smaller one is indexed again with the next change, so that segments stay few
_COUNTS = Field("text", weight=1, dilution=0)  # lengths are compared later, over all that one reader may see
_ROW = np.dtype(
    [
        ("pk", np.int64),
        ("document", np.int64),
        ("stamp", np.int64),
        ("size", np.int64),
        ("digest", object),
        ("language", "U2"),
    ]
)


@dataclass(frozen=True, slots=True)
class Segment:
    rows: NDArray[np.void]
    words: Sight


class PassageIndex:
    """Every array has one place for each passage that was indexed. Some have since been replaced or deleted."""

    def __init__(self, segments: Sequence[Segment], stamps: dict[int, int]) -> None:
        self.segments = segments
        rows = np.concatenate([np.empty(0, _ROW), *(segment.rows for segment in segments)])
        self.pks, self.documents, self.sizes = (rows[name].copy() for name in ("pk", "document", "size"))
        self.digests, self.languages = rows["digest"].copy(), rows["language"].copy()
        self.is_current = _is_current(rows, stamps)

    def counts(self, term: str) -> Floats:
        """How often each passage holds the term."""
        found = ((segment.words.frequencies(term), len(segment.rows)) for segment in self.segments)
        return np.concatenate([np.zeros(size) if counts is None else counts for counts, size in found])

    def refreshed(self) -> "PassageIndex":
        stamps = dict(Passage.objects.order_by("pk").values_list("pk", "document__stamp"))
        kept, missing = [], dict(stamps)
        for segment in self.segments:
            current = segment.rows["pk"][_is_current(segment.rows, stamps)].tolist()
            if len(current) >= max(SMALLEST_SEGMENT, len(segment.rows) / 2):
                kept.append(segment)
                for pk in current:
                    del missing[pk]
        return PassageIndex([*kept, *_segments(list(missing))], stamps)


class _Held:
    def __init__(self) -> None:
        self._lock, self._version, self._index = Lock(), (0, 0), PassageIndex([], {})

    def current(self) -> PassageIndex:
        with self._lock:
            if (version := library_version()) != self._version:
                self._index, self._version = self._index.refreshed(), version
            return self._index


def _is_current(rows: NDArray[np.void], stamps: dict[int, int]) -> NDArray[np.bool_]:
    return np.array([stamps.get(pk) == stamp for pk, stamp in rows[["pk", "stamp"]].tolist()], bool)


def _segments(pks: list[int]) -> Iterator[Segment]:
    for start in range(0, len(pks), LARGEST_SEGMENT):
        passages = Passage.objects.filter(pk__in=pks[start : start + LARGEST_SEGMENT]).order_by("pk")
        stored = passages.values_list("pk", "document", "document__stamp", "document__title", "heading", "text")
        texts = [in_context(*row[3:]) for row in stored]
        rows = [
            (*row[:3], len(text.encode()), digest(text), language_of(row[-1]))
            for row, text in zip(stored, texts, strict=True)
        ]
        parts = (Part(place, _COUNTS, prose_terms(text), None) for place, text in enumerate(texts))
        yield Segment(np.array(rows, _ROW), Index(len(texts), parts).seen_by(lambda _need: True))


current_index = _Held().current
