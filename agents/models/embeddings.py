"""Vectors of passages, computed once and kept."""

from typing import Any

from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper


class VectorField(models.Field[Any, Any]):
    """pgvector's type on PostgreSQL, and packed floats on SQLite. `agents.retrieval.vectors` reads and writes both."""

    def db_type(self, connection: BaseDatabaseWrapper) -> str:
        return "vector" if connection.vendor == "postgresql" else "blob"


class Embedding(models.Model):
    shelf = models.CharField(max_length=100)  # what is searched together, such as one source's tables
    model = models.CharField(max_length=200)
    digest = models.CharField(max_length=32)  # of the passage
    size = models.PositiveIntegerField()
    vector = VectorField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["shelf", "model", "digest"], name="one_vector_a_passage")]

    def __str__(self) -> str:
        return f"{self.shelf} {self.digest}"
