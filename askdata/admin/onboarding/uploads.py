"""A CSV or Excel file as a source: receive it, preview it with editable types, and queue its loading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from askdata.admin.onboarding.pages import own_source, page, receive
from metadata import jobs
from metadata.admin.pages import viewer
from metadata.models import JobKind, Source, Upload
from metadata.models.jobs import UNFINISHED
from metadata.problems import Code, Problem, Refusal, refuse
from metadata.uploads.converting import converted, converters
from metadata.uploads.inference import batches, guess_types
from metadata.uploads.loading import chosen_plans, new_file_source, plans_for, sheets_of, table_names
from metadata.uploads.sheets import read_sheets
from metadata.uploads.spellings import ColumnType
from metadata.uploads.warehouse import FIRST_ROWS, Plan

SHOWN_ROWS = 10
ENCODINGS = {"utf_8": "UTF-8", "gb18030": "GB18030 / GBK", "big5": "Big5", "utf_16": "UTF-16", "cp1252": "Windows-1252"}


@dataclass
class Preview:
    plan: Plan
    guessed: dict[str, ColumnType] = field(default_factory=dict)  # without those that are in doubt
    rows: Sequence[Sequence[str]] = ()
    problem: Refusal | None = None

    @property
    def menus(self) -> list[tuple[str, ColumnType | None, ColumnType | None]]:
        return [(name, self.guessed.get(name), self.plan.types.get(name)) for name in self.plan.sheet.columns]


def choose_file(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    source = _target(request, pk)
    title = _("Upload a file to {source}").format(source=source) if source else _("Upload a CSV or Excel file")
    if request.method != "POST":
        return page(request, "upload", title, source=source, encodings=ENCODINGS)
    encoding = request.POST.get("encoding", "")
    upload = Upload(user=viewer(request), source=source, encoding=encoding if encoding in ENCODINGS else "")
    try:
        upload.folder().mkdir(exist_ok=True)
        upload.filename = receive(request, upload.path)
        upload.encoding = read_sheets(upload.path, upload.encoding)[0].grid.encoding
    except Refusal as refusal:
        upload.path.unlink(missing_ok=True)
        return page(request, "upload", title, source=source, encodings=ENCODINGS, problems=refusal.problems)
    upload.save()
    return redirect("onboarding:preview", upload.pk)


def preview(request: HttpRequest, token: UUID) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=token, user=request.user)
    source = _target(request, upload.source_id)
    try:
        plans = plans_for(sheets_of(upload), upload.filename, source, {})
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect("onboarding:upload", *([source.pk] if source else []))
    name = request.POST.get("name", re.sub(r"\W+", "_", plans[0].table).strip("_")).strip()
    if request.method == "POST":
        plans = [_as_edited(request, at, plan) for at, plan in enumerate(plans)]
    elif upload.choices:
        plans = chosen_plans(upload, [plan.sheet for plan in plans])
    previews = [_preview(plan) for plan in plans]
    problems: Sequence[Problem] = ()
    if "load" in request.POST and not any(shown.problem for shown in previews if shown.plan.table):
        try:
            return redirect("admin:metadata_source_change", _queue(upload, name, plans).pk)
        except Refusal as refusal:
            problems = refusal.problems
    context = {"source": source, "name": name, "previews": previews, "encoding": ENCODINGS.get(upload.encoding)}
    return page(request, "preview", upload.filename, problems=problems, types=list(ColumnType), **context)


def _target(request: HttpRequest, pk: int | None) -> Source | None:
    if pk is None:
        viewer(request, "metadata.add_source")
        return None
    source = own_source(request, pk, "metadata.change_source")
    if not source.is_uploaded:
        raise Http404
    return source


def _as_edited(request: HttpRequest, at: int, plan: Plan) -> Plan:
    chosen = {name: request.POST.get(f"type-{at}-{column}") for column, name in enumerate(plan.sheet.columns)}
    types = {name: ColumnType(kind) for name, kind in chosen.items() if kind and kind in list(ColumnType)}
    table = request.POST.get(f"table-{at}", plan.table).strip()
    return Plan(plan.sheet, table and table_names([table])[0], types)


def _preview(plan: Plan) -> Preview:
    shown, names = Preview(plan), plan.sheet.columns
    try:
        rows = list(islice(plan.sheet.rows(), FIRST_ROWS))
        shown.rows = [cells for _number, cells in rows[:SHOWN_ROWS]]
        guesses = guess_types(plan.sheet, rows)
        shown.guessed = {name: guess.type for name, guess in zip(names, guesses, strict=True) if not guess.doubt}
        columns = converters(plan.sheet, guesses, plan.types)
        read = [row for batch in batches(rows, len(names)) for row in converted(batch, columns)]
        cells = (dict(zip(columns, row, strict=True)) for row in read[:SHOWN_ROWS])
        shown.rows = [[row.get(at, "").removesuffix(" 00:00:00") for at in range(len(names))] for row in cells]
    except Refusal as refusal:
        # The rest of a long file may yet settle a doubt, but it is quicker to ask now.
        shown.problem = refusal
    return shown


@transaction.atomic
def _queue(upload: Upload, name: str, plans: Sequence[Plan]) -> Source:
    tables = [plan.table for plan in plans if plan.table]
    if not tables or table_names(tables) != tables:
        raise refuse(Code.INVALID, _("Give each table that is to be loaded a name of its own."))
    if upload.source is None:
        upload.source = new_file_source(name)
        upload.source.save()
        upload.source.owners.add(upload.user)
    if upload.source.jobs.filter(UNFINISHED, kind=JobKind.UPLOAD).exists():
        raise refuse(Code.INVALID, _("Another file is being loaded into this source."), _("Try again in a moment."))
    upload.choices = [{"table": plan.table, "types": dict(plan.types)} for plan in plans]
    upload.job = jobs.queue(JobKind.UPLOAD, upload.source, upload.user)
    upload.save()
    return upload.source
