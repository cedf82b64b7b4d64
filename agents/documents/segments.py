"""The words of a batch of passages, and the file in the home folder that spares other processes indexing them.

The files are a cache: each row names its passage's version, so a stale, lost or damaged one only costs time.
"""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from agents.documents.embedding import in_context
from agents.models import Passage
from agents.retrieval.shelves import digest
from agents.retrieval.terms import prose_terms
from metadata.language import language_of
from metadata.search.postings import Postings

logger = logging.getLogger(__name__)

ROW = np.dtype(
    [
        ("pk", np.int64),
        ("document", np.int64),
        ("stamp", np.int64),
        ("size", np.int64),
        ("digest", "S32"),
        ("language", "U2"),
    ]
)


@dataclass(frozen=True, slots=True)
class Segment:
    rows: NDArray[np.void]
    words: Postings
    path: Path

    @classmethod
    def of(cls, pks: list[int]) -> Self:
        passages = Passage.objects.filter(pk__in=pks).order_by("pk")
        stored = passages.values_list("pk", "document", "document__stamp", "document__title", "heading", "text")
        texts = [in_context(*row[3:]) for row in stored]
        described = (
            (*row[:3], len(text.encode()), digest(text), language_of(row[-1]))
            for row, text in zip(stored, texts, strict=True)
        )
        rows = np.array(list(described), ROW)
        return cls(rows, Postings.of(map(prose_terms, texts)), _path_of(rows))

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """None where it is gone or damaged, or its terms were cut by other code."""
        if path.name.startswith(_edition()):
            with suppress(Exception), path.open("rb") as file:  # zipfile and NumPy raise a dozen kinds for damage
                saved = np.load(file, allow_pickle=False)
                terms = saved["terms"].tobytes().decode().splitlines()
                return cls(saved["rows"], Postings(terms, saved["starts"], saved["texts"]), path)
        return None

    def keeping(self, stamps: Mapping[int, int]) -> Self:
        """Only the passages of these ids and versions."""
        kept = np.array([stamps.get(pk) == stamp for pk, stamp in self.rows[["pk", "stamp"]].tolist()], bool)
        return self if kept.all() else type(self)(rows := self.rows[kept], self.words.keeping(kept), _path_of(rows))

    def save(self) -> None:
        terms = np.frombuffer("\n".join(self.words.terms).encode(), np.uint8)
        try:
            _folder().mkdir(mode=0o700, exist_ok=True)
            with TemporaryDirectory(dir=_folder()) as aside:  # no process may read half a file
                whole = Path(aside, self.path.name)
                np.savez(whole, rows=self.rows, terms=terms, starts=self.words.starts, texts=self.words.texts)
                whole.replace(self.path)
        except OSError as error:
            logger.warning("The documents' index could not be saved, so each process builds its own: %s", error)


def saved_paths() -> list[Path]:
    return sorted(_folder().glob("*.npz"))


def _path_of(rows: NDArray[np.void]) -> Path:
    return _folder() / f"{_edition()}-{digest(rows.tobytes().hex())}.npz"


def _folder() -> Path:
    return Path(settings.ASKDATA_HOME, "index")


@cache
def _edition() -> str:
    """Differs wherever a text could be cut into other terms."""
    rules = [files("agents.retrieval").joinpath(name).read_text("utf-8") for name in ("terms.py", "stop_words.txt")]
    return digest(" ".join([*rules, *map(version, ("askdata", "opencc", "pystemmer", "rjieba"))]))[:8]
