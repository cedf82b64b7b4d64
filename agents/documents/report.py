"""What a run of loading did, in words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby

from agents.models import Document
from metadata.language import gettext as _
from metadata.language import listed, sentences
from metadata.problems import Problem

MOST_NAMED = 10


class Outcome(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    REMOVED = "removed"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Entry:
    outcome: Outcome
    name: str
    detail: str = ""

    def __str__(self) -> str:
        sentence = {
            Outcome.ADDED: _("Added {name}."),
            Outcome.CHANGED: _("Updated {name}."),
            Outcome.UNCHANGED: _("{name} is unchanged."),
            Outcome.REMOVED: _("Removed {name}."),
            Outcome.FAILED: _("Could not load {name}."),
        }[self.outcome]
        return sentences(filter(None, [sentence.format(name=self.name), self.detail]))


@dataclass(slots=True)
class Report:
    entries: list[Entry] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # files of other kinds
    gone: list[str] = field(default_factory=list)  # documents that were kept, though their files are gone
    reshared: int = 0
    closed: int = 0  # new documents that only superusers get answers from

    def note(self, outcome: Outcome, name: str, document: Document | None = None) -> None:
        self.entries.append(Entry(outcome, name, missing_pages(document.pages_without_text) if document else ""))
        if outcome is Outcome.ADDED and document and not (document.everyone or document.groups.exists()):
            self.closed += 1

    def fail(self, name: str, problem: Problem, *, is_kept: bool = False) -> None:
        kept = [_("The earlier version stays in use.")] if is_kept else []
        self.entries.append(Entry(Outcome.FAILED, name, sentences([str(problem), *kept])))

    @property
    def all_failed(self) -> bool:
        return all(entry.outcome is Outcome.FAILED for entry in self.entries)

    @property
    def news(self) -> list[Entry]:
        """Failures come last, where they are seen."""
        entries = (entry for entry in self.entries if entry.outcome is not Outcome.UNCHANGED or entry.detail)
        return sorted(entries, key=lambda entry: entry.outcome is Outcome.FAILED)

    @property
    def summary(self) -> list[str]:
        counts = Counter(entry.outcome for entry in self.entries)
        totals = _("{added} added, {changed} changed, {unchanged} unchanged, {removed} removed, {failed} failed.")
        notes = {
            _("Skipped, since they are not documents: {names}.").format(names=_some(self.skipped)): self.skipped,
            _("Gone from the folder, but still in use: {names}. --prune removes them.").format(
                names=_some(self.gone)
            ): self.gone,
            _("Documents whose readers changed: {count}.").format(count=self.reshared): self.reshared,
            _("New documents with no group: {count}. Only superusers get answers from them.").format(
                count=self.closed
            ): self.closed,
        }
        lines = [note for note, applies in notes.items() if applies]
        return [*lines, totals.format(**{outcome.value: counts[outcome] for outcome in Outcome})]


def missing_pages(pages: Sequence[int]) -> str:
    runs = [[page for _index, page in run] for _gap, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])]
    spans = listed(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return _("These pages have no text, and may be scanned: {pages}.").format(pages=spans) if pages else ""


def _some(names: list[str]) -> str:
    return listed(names if len(names) <= MOST_NAMED else [*names[:MOST_NAMED], f"… (+{len(names) - MOST_NAMED})"])
