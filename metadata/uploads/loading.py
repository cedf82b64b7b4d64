"""Files as sources: a new source from a file, a file in place of an earlier one, and uploads that wait their turn."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path, PureWindowsPath
from urllib.parse import quote
from uuid import uuid4

from django.utils import timezone

from metadata.catalog import Kind
from metadata.jobs import Progress, no_progress
from metadata.language import gettext as _
from metadata.language import listed
from metadata.models import Job, Source, Upload
from metadata.problems import Code, refuse
from metadata.runs.connections import warehouses_folder
from metadata.snapshots import catalog_of
from metadata.sources import add_source, new_source, set_url
from metadata.uploads.sheets import Sheet, read_sheets, unique_names
from metadata.uploads.spellings import ColumnType
from metadata.uploads.swapping import forget_killed_builds
from metadata.uploads.warehouse import Plan, build

KEPT = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Loaded:
    plans: Sequence[Plan]
    counts: Mapping[str, int]

    def __str__(self) -> str:
        lines = []
        for plan in self.plans:
            lines.append(_("Rows in {table}: {count:,}.").format(table=plan.table, count=self.counts[plan.table]))
            if plan.sheet.grid.encoding not in ("", "utf_8"):
                lines.append(_("The file was read as {encoding}.").format(encoding=plan.sheet.grid.encoding))
            if plan.sheet.left_out:
                rows = [f"{number} ({label[:20]})" for number, label in sorted(plan.sheet.left_out.items())]
                message = _("Left out as totals or footnotes: row {rows}.")
                lines.append(message.format(rows=listed(rows if len(rows) <= 5 else [*rows[:5], "…"])))
        return " ".join(lines)


def plans_for(
    sheets: Sequence[Sheet], filename: str, source: Source | None, types: Mapping[str, ColumnType]
) -> list[Plan]:
    """Tables are named for the file or its sheets. A lone table replaces a source's lone table, whatever its name."""
    stem = PureWindowsPath(filename).stem
    names = [stem if len(sheets) == 1 and _is_unnamed(sheet) else sheet.grid.sheet for sheet in sheets]
    tables = catalog_of(source).tables if source else ()
    if len(sheets) == len(tables) == 1 and any(map(tables[0].column, sheets[0].columns)):
        names = [tables[0].name]
    plans = []
    for sheet, name in zip(sheets, table_names(names), strict=True):
        # Codes that were text stay text, even if this month's happen to have no leading zero.
        earlier = [column for table in tables if table.name == name for column in table.columns]
        kept = {column.name: ColumnType.TEXT for column in earlier if column.kind is Kind.TEXT}
        plans.append(Plan(sheet, name, kept | dict(types)))
    return plans


def table_names(names: Sequence[str]) -> list[str]:
    return unique_names([name.replace(".", "_") for name in names])  # a dot would part a schema from a table


def new_file_source(name: str, time_zone: str = "") -> Source:
    """Checked, but not saved. Its file has a name of our own making, and does not exist yet."""
    return new_source(name, file_url(_folder() / f"file_{uuid4().hex}.duckdb"), time_zone=time_zone, managed=True)


def add_file_source(name: str, plans: Sequence[Plan], time_zone: str = "") -> tuple[Source, Loaded]:
    target = Path(new_file_source(name, time_zone).address)
    try:
        loaded = Loaded(plans, build(target, plans, no_progress))
        return add_source(name, file_url(target), time_zone=time_zone, managed=True), loaded
    except BaseException:
        target.unlink(missing_ok=True)
        raise


def load_tables(source: Source, plans: Sequence[Plan], progress: Progress = no_progress) -> Loaded:
    """The source's other tables stay. It needs a sync afterwards."""
    if not source.is_uploaded:
        raise refuse(Code.INVALID, _("{name} is a database, so a file cannot replace its tables.").format(name=source))
    target = Path(source.address)
    if source.synced_at:  # or a machine without the folder would start a copy of its own, which no other reads
        _require_here(target.parent)
    return Loaded(plans, build(target, plans, progress))


def sheets_of(upload: Upload) -> list[Sheet]:
    _require_here(upload.path)
    return read_sheets(upload.path, upload.encoding)


def chosen_plans(upload: Upload, sheets: Sequence[Sheet]) -> list[Plan]:
    """A sheet that is to be left out has no table name."""
    return [
        Plan(sheet, choice["table"], {name: ColumnType(kind) for name, kind in choice["types"].items()})
        for sheet, choice in zip(sheets, upload.choices, strict=True)
    ]


def load_upload(job: Job, progress: Progress) -> Loaded:
    """An upload that fails is kept, so that its types can be corrected."""
    upload = Upload.objects.get(job=job)
    assert upload.source, "an upload has a source by the time it is queued"
    plans = chosen_plans(upload, sheets_of(upload))
    loaded = load_tables(upload.source, [plan for plan in plans if plan.table], progress)
    upload.path.unlink()
    upload.delete()
    return loaded


def forget_old_files() -> None:
    """Uploads that nobody finished. A source's file is never swept: another database may share this home folder."""
    forget_killed_builds(_folder())
    Upload.objects.filter(created_at__lt=timezone.now() - KEPT).delete()
    for path in Upload.folder().glob("*"):
        if path.is_file() and path.stat().st_mtime < time.time() - KEPT.total_seconds():
            path.unlink(missing_ok=True)


def _require_here(path: Path) -> None:
    if not path.exists():
        raise refuse(
            Code.NOT_FOUND,
            _("This machine does not have {path}.").format(path=path),
            _("For uploaded files, every web process and worker needs the same home folder, at the same path."),
        )


def _is_unnamed(sheet: Sheet) -> bool:
    return sheet.grid.sheet.lower().rstrip("0123456789 ") in ("", "sheet", "工作表")


def _folder() -> Path:
    return warehouses_folder() / Source.UPLOADED


def point_at(source: Source, file: Path) -> None:
    """Store anew the URL of a file that AskData keeps. Nobody can enter one that leads into the home folder."""
    set_url(source, file_url(file))
    source.save(update_fields=["address", "encrypted_url"])


def file_url(path: Path) -> str:
    return f"duckdb:///{quote(path.as_posix())}"
