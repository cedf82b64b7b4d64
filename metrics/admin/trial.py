"""Trying an edit on a source's drafts before it is saved, with the checks that a bundle gets."""

from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import ValidationError

from metadata.models import Source
from metadata.snapshots import catalog_of
from metrics.definitions import Definitions
from metrics.drafts import Drafts
from metrics.models.draft import Draft
from metrics.validation import validate
from metrics.validation.shape import shape_problems


@dataclass(frozen=True, slots=True)
class Finding:
    row: Draft | None
    field: str
    text: str
    is_new: bool  # false for a problem that the drafts already had, such as one that a schema change caused

    def __str__(self) -> str:
        return f"{self.row.title}: {self.text}" if self.row else self.text


def try_edit(source: Source, saved: Iterable[Draft] = (), deleted: Iterable[Draft] = ()) -> list[Finding]:
    """The problems that the drafts would have."""
    drafts = Drafts(source)
    for row in saved:
        drafts.put(row)
    for row in deleted:
        drafts.remove(row)
    after = _problems(drafts)
    before = {(type(row), row and row.pk, *rest) for row, *rest in _problems(Drafts(source))} if after else set()
    return [
        Finding(row, field, text, (type(row), row and row.pk, field, text) not in before) for row, field, text in after
    ]


def _problems(drafts: Drafts) -> list[tuple[Draft | None, str, str]]:
    try:
        problems = validate(Definitions.model_validate(drafts.entry()), catalog_of(drafts.source))
    except ValidationError as error:
        problems = shape_problems(error)
    places = (drafts.locate(problem.path) for problem in problems)
    return [(row, _field(rest), str(problem)) for (row, rest), problem in zip(places, problems, strict=True)]


def _field(path: Iterable[str | int]) -> str:
    match tuple(path):
        case ["partition", key, *_]:
            return f"partition_{key}"
        case ["partition"]:
            return "partition_column"
        case [str(key), *_]:
            return key
    return ""
