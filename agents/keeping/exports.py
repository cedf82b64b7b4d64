"""An answer's full result as a file. It is written whole before any of it is handed out."""

import pickle
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from datetime import date, datetime
from itertools import islice
from operator import call
from tempfile import TemporaryFile
from typing import IO, Literal, NamedTuple

from django.contrib.auth.models import User
from django.utils import timezone

from agents.answers import Answer, AnswerColumn
from agents.keeping.recipes import Recipe, recipe_of, view_of
from agents.keeping.running import run, streamed
from agents.releases.current import Published, published
from agents.replying.display import show_period, show_unit, show_value
from agents.replying.replies import level_name, trust_label
from agents.source_view import SourceView
from metadata import rate
from metadata.cells import to_json
from metadata.connectors import Row
from metadata.language import gettext as _
from metadata.language import speaking
from metadata.problems import Code, refuse
from metadata.result_files import Heading, Style, write_csv, write_excel
from metrics.definitions import Level
from metrics.periods.calendar import Grain

MOST_EXPORTED = 100_000
_LONGEST_NAME = 60
_BATCH = 1000
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\\/:*?"<>|]+')
_BUCKETS: dict[Grain | None, Style] = {Grain.MONTH: "month", Grain.YEAR: "year"}

Format = Literal["csv", "xlsx"]


class Export(NamedTuple):
    name: str
    file: IO[bytes]  # temporary: closing it deletes it


def export(user: User, key: str, suffix: Format) -> Export:
    release = published()
    recipe, turn, shown = recipe_of(user, key, release)
    if not shown.rows:
        raise refuse(Code.UNANSWERABLE, _("This answer has no rows to export."))
    rate.spend(user)
    view = view_of(user, release, recipe.source, recipe.day)
    with speaking(shown.language), TemporaryFile() as spool, ExitStack() as unless_whole:
        _require_as_shown(shown, recipe, view, release)
        # The rows are set aside first, so that the source is not kept waiting and too many are refused at once.
        with streamed(recipe, view, release, MOST_EXPORTED) as (answer, found):
            count = _set_aside(found, spool)
        answer = _as_approved(answer, shown, release)
        file = unless_whole.enter_context(TemporaryFile())
        headings = [_heading(column, answer) for column in answer.columns]
        readers = list(map(_reader, answer.columns))
        rows = (list(map(call, readers, row)) for row in _taken_up(spool))
        if suffix == "csv":
            write_csv(file, headings, rows)
        else:
            origin = list(_origin(str(turn), answer, user, count, release.number))
            write_excel(file, headings, rows, origin, (_("Result"), _("Where it came from")))
        file.seek(0)
        unless_whole.pop_all()
    return Export(f"{_name(str(turn), answer)}.{suffix}", file)


def _require_as_shown(shown: Answer, recipe: Recipe, view: SourceView, release: Published) -> None:
    """Rows may have been corrected since. But a file of another query's figures would pass for the answer's own."""
    if recipe.form:  # its SQL is stored
        return
    now = run(recipe, view, release)
    if now.sql != shown.sql and (now.truncated or now.rows != shown.rows):
        message = _("The definitions, the loaded days or your access have changed since this was answered.")
        raise refuse(Code.UNANSWERABLE, message, _("Ask again, and export the new answer."))


def _as_approved(answer: Answer, shown: Answer, release: Published) -> Answer:
    """An approved typed request runs again as any request does, but its figures are still those that were approved."""
    templates = release.content.approved.get(shown.source or "", ())
    notes = [each.note for each in templates if each.key == shown.approved and each.note in shown.notes]
    return answer.but(trust=shown.trust, notes=tuple(dict.fromkeys([*notes, *answer.notes])))


def _set_aside(rows: Iterator[Row], spool: IO[bytes]) -> int:
    count = 0
    while batch := list(islice(rows, _BATCH)):
        count += len(batch)
        pickle.dump([[bytes(c) if isinstance(c, memoryview) else c for c in row] for row in batch], spool)
    return count


def _taken_up(spool: IO[bytes]) -> Iterator[Row]:
    size = spool.tell()
    spool.seek(0)
    while spool.tell() < size:
        yield from pickle.load(spool)


def _heading(column: AnswerColumn, answer: Answer) -> Heading:
    if column.is_fraction:
        return Heading(column.label, "percent")
    label = f"{column.label} ({show_unit(column.unit)})" if column.unit else column.label
    if column.role == "time":
        return Heading(label, _BUCKETS.get(answer.request.grain if answer.request else None, "plain"))
    if column.role in ("value", "previous"):
        return Heading(label, "count" if column.type == "integer" else "amount")
    return Heading(label, "plain")


def _reader(column: AnswerColumn) -> Callable[[object], object]:
    """Labels as in the table. Numbers and dates stay what they are."""
    labels, absent = column.value_labels, show_value(None) if column.role in ("dimension", "segment") else None
    parse = {"date": date.fromisoformat, "datetime": datetime.fromisoformat}.get(column.type)

    def read(cell: object) -> object:
        if cell is None:
            return absent
        if labels and (label := labels.get(str(to_json(cell)))) is not None:
            return label
        if parse and isinstance(cell, str):  # SQLite keeps dates as text
            with suppress(ValueError):
                return parse(cell)
        return show_value(cell) if isinstance(cell, bool) else cell

    return read


def _origin(question: str, answer: Answer, user: User, count: int, release: int | None) -> Iterator[tuple[str, str]]:
    yield _("Question"), question
    if answer.request:
        yield _("Read as"), " · ".join(each.text for each in answer.constraints)
    yield _("Trust"), trust_label(answer.trust) if answer.trust else ""
    for card in answer.caliber_cards:
        about = filter(None, [card.metric, card.label != card.metric and card.label, level_name(Level(card.level))])
        yield _("Caliber"), "\n".join(filter(None, [" · ".join(map(str, about)), card.definition]))
    yield _("Dates"), show_period(answer.period)
    if answer.previous_period:
        yield _("Compared with"), show_period(answer.previous_period)
    yield from ((_("Filter"), each.text) for each in answer.constraints if each.kind in ("filter", "threshold"))
    yield from ((_("Note"), note) for note in answer.notes)
    yield _("Source"), answer.source or ""
    yield _("Release"), str(release or "")
    yield _("Rows"), f"{count:,}"
    yield _("Exported by"), user.get_username()
    yield _("Exported at"), timezone.localtime().isoformat(" ", "seconds")
    yield _("Long numbers"), _("A number with more than 15 digits is written as text, since Excel would round it.")
    yield "SQL", answer.sql or ""


def _name(question: str, answer: Answer) -> str:
    """A follow-up's own words would not say what the file holds."""
    parts = [each.text for each in answer.constraints if each.kind in ("metric", "filter", "breakdown")]
    words = " ".join(_NOT_IN_A_NAME.sub(" ", " ".join(parts) if answer.request else question).split())
    if len(words) > _LONGEST_NAME:  # between words where there are any, since half of a value would name another
        words = words[: _LONGEST_NAME + 1].rpartition(" ")[0] or words[:_LONGEST_NAME]
    days = f"{answer.period.start:%Y%m%d}-{answer.period.end:%Y%m%d}" if answer.period else ""
    return f"{words} {days}".strip(" .") or "AskData"
