"""Stores vectors and finds the nearest: with NumPy on SQLite, and with pgvector's HNSW on PostgreSQL."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np
from django.db import connection, transaction
from django.db.models import Count, Max, QuerySet
from django.db.models.functions import Cast
from numpy.typing import NDArray
from pgvector import HalfVector, Vector

from agents.models import Embedding
from agents.releases.recent import Recent

_LONGEST_INDEXED = 4000  # HNSW's limit at half precision; longer vectors are compared one by one
_MANY = 2000
_held: defaultdict[str, Recent] = defaultdict(lambda: Recent(1))


@dataclass(frozen=True, slots=True)
class Vectors:
    """One shelf's, from one model, each under its passage's digest."""

    shelf: str
    model: str

    @property
    def rows(self) -> QuerySet[Embedding]:
        return Embedding.objects.filter(shelf=self.shelf, model=self.model)

    def add(self, vectors: Mapping[str, Sequence[float]]) -> None:
        row = partial(Embedding, shelf=self.shelf, model=self.model)
        rows = (
            row(digest=digest, size=len(vector), vector=as_stored(_unit(vector).tobytes()))
            for digest, vector in vectors.items()
        )
        Embedding.objects.bulk_create(rows, ignore_conflicts=True)
        ensure_indexes({len(vector) for vector in vectors.values()})

    def nearest(self, vector: Sequence[float], among: Collection[str], limit: int) -> list[tuple[str, float]]:
        """Digests with their cosine similarity, nearest first."""
        if connection.vendor == "postgresql":
            return self._by_index(vector, among, limit)
        state = tuple(self.rows.aggregate(Count("pk"), Max("pk")).values())
        digests, matrix = _held[self.shelf].get((self.model, len(vector), state), (), lambda: self._load(len(vector)))
        similarity = matrix @ _unit(vector)
        places = (place for place in np.argsort(-similarity) if digests[place] in among)
        return [(digests[place], float(similarity[place])) for place in islice(places, limit)]

    def _load(self, size: int) -> tuple[list[str], NDArray[np.float32]]:
        stored = dict(self.rows.filter(size=size).values_list("digest", "vector"))
        return list(stored), np.frombuffer(b"".join(stored.values()), "<f4").reshape(len(stored), size)

    @transaction.atomic
    def _by_index(self, vector: Sequence[float], among: Collection[str], limit: int) -> list[tuple[str, float]]:
        from pgvector.django import CosineDistance, HalfVectorField  # loads the driver, which is slow to import

        with connection.cursor() as cursor:
            # Otherwise the index gives its first few, and the filters may leave none of them.
            cursor.execute("SET LOCAL hnsw.iterative_scan = strict_order")
        distance = CosineDistance(Cast("vector", HalfVectorField(dimensions=len(vector))), HalfVector(_unit(vector)))
        rows = self.rows.filter(size=len(vector)).annotate(distance=distance).order_by("distance")
        ranked = rows.values_list("digest", "distance")
        # Sending so many digests costs more than the search, and enough of the nearest are usually among them.
        found = [row for row in ranked[: limit * 8] if row[0] in among] if len(among) > _MANY else []
        if len(found) < limit:
            found = list(ranked.filter(digest__in=among)[:limit])
        return [(digest, 1 - far) for digest, far in found[:limit] if far <= 2]


def packed(stored: str | bytes) -> bytes:
    """What either database holds, as SQLite holds it."""
    return Vector.from_text(stored).to_numpy().astype("<f4").tobytes() if isinstance(stored, str) else stored


def as_stored(floats: bytes) -> str | bytes:
    return Vector(np.frombuffer(floats, "<f4")).to_text() if connection.vendor == "postgresql" else floats


def ensure_indexes(sizes: Iterable[int]) -> None:
    for size in sizes:
        if connection.vendor == "postgresql" and size <= _LONGEST_INDEXED:
            _ensure_index(size)


def _unit(vector: Sequence[float]) -> NDArray[np.float32]:
    values = np.asarray(vector, np.float64)
    return (values / (np.linalg.norm(values) or 1)).astype("<f4")


def _ensure_index(size: int) -> None:
    """An index holds vectors of one length, which is not known until a model has answered."""
    with connection.cursor() as cursor:
        cursor.execute(
            f"CREATE INDEX IF NOT EXISTS embedding_hnsw_{size:d} ON agents_embedding"
            f" USING hnsw ((vector::halfvec({size:d})) halfvec_cosine_ops) WHERE size = {size:d}"
        )
