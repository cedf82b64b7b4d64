"""A sheet has a row for each part of an entry: each caliber of a metric, or each condition of a term."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from metrics.definitions import Definitions
from metrics.models.draft import Entry
from metrics.sheets import columns
from metrics.sheets.columns import SheetColumn


@dataclass(frozen=True, slots=True)
class Layout:
    section: str  # of `Definitions`
    parts: str  # the key under which an entry holds its parts
    own: Sequence[SheetColumn]  # the first identifies the entry
    of_part: Sequence[SheetColumn]

    @property
    def columns(self) -> list[SheetColumn]:
        return [*self.own, *self.of_part]

    def entries(self, definitions: Definitions) -> list[Entry]:
        return [entry.model_dump(mode="json") for entry in getattr(definitions, self.section)]

    def rows(self, definitions: Definitions) -> Iterator[list[str]]:
        """The header first."""
        yield [str(column.heading) for column in self.columns]
        for entry in self.entries(definitions):
            for part in entry[self.parts] or [{}]:
                yield [*cells(self.own, entry), *cells(self.of_part, part)]


LAYOUTS = {
    "calibers": Layout("metrics", "calibers", columns.METRIC, columns.CALIBER),
    "glossary": Layout("terms", "where", columns.TERM, columns.CONDITION),
}


def cells(of: Sequence[SheetColumn], entry: Entry) -> list[str]:
    return [column.cell(entry.get(column.field.name)) for column in of]
