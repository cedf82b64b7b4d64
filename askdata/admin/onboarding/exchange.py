"""Import and export: calibers and the glossary as sheets, and descriptions from dbt."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from askdata.admin.onboarding.pages import own_source, page, receive, sealed, unsealed
from metadata.dbt import open_manifest
from metadata.descriptions import import_descriptions
from metadata.models import Source
from metadata.problems import Refusal
from metadata.snapshots import catalog_of
from metrics.definitions import Definitions
from metrics.drafts import draft_definitions
from metrics.sheets.exchange import apply_import, export_sheet, fingerprint
from metrics.sheets.importing import dry_run
from metrics.sheets.layouts import LAYOUTS

TO_VIEW = ("metrics.view_caliber", "metrics.view_term")
TO_IMPORT = [f"metrics.{verb}_{model}" for verb in ("add", "change") for model in ("metric", "caliber", "term")]
SHOWN_DIFFERENCES = 2000


def overview(request: HttpRequest, pk: int) -> HttpResponse:
    return _overview(request, own_source(request, pk, *TO_VIEW))


def export(request: HttpRequest, pk: int, kind: str, suffix: str) -> HttpResponseBase:
    source = own_source(request, pk, *TO_VIEW)
    if kind not in LAYOUTS or suffix not in ("xlsx", "csv"):
        raise Http404
    content = export_sheet(source, kind, as_excel=suffix == "xlsx")
    return FileResponse(BytesIO(content), as_attachment=True, filename=f"{source}-{kind}.{suffix}")


@require_POST
def try_sheet(request: HttpRequest, pk: int) -> HttpResponse:
    source = own_source(request, pk, *TO_IMPORT)
    own = draft_definitions(source)
    try:
        with _received(request) as (path, filename):
            run = dry_run(path, own, catalog_of(source))
    except Refusal as refusal:
        return _overview(request, source, refusal)
    result = sealed(
        [run.definitions.model_dump(mode="json", exclude_defaults=True), fingerprint(own), filename], source
    )
    title = _("What {file} would change").format(file=filename)
    shown = run.differences[:SHOWN_DIFFERENCES]
    return page(request, "dry_run", title, source=source, differences=shown, count=len(run.differences), sealed=result)


@require_POST
def apply_sheet(request: HttpRequest, pk: int) -> HttpResponse:
    source = own_source(request, pk, *TO_IMPORT)
    result, started_from, filename = unsealed(request, source)
    try:
        apply_import(source, Definitions.model_validate(result), started_from, filename)
    except Refusal as refusal:
        return _overview(request, source, refusal)
    messages.success(request, _("The changes are saved as drafts."))
    return redirect("onboarding:exchange", pk)


@require_POST
def import_dbt(request: HttpRequest, pk: int) -> HttpResponse:
    source = own_source(request, pk, "metadata.change_catalogtable", "metadata.change_catalogcolumn")
    try:
        with _received(request) as (path, _filename):
            imported = import_descriptions(source, open_manifest(path), overwrite="overwrite" in request.POST)
    except Refusal as refusal:
        return _overview(request, source, refusal)
    messages.success(request, str(imported))
    return redirect("onboarding:exchange", pk)


def _overview(request: HttpRequest, source: Source, refusal: Refusal | None = None) -> HttpResponse:
    title = _("Import and export for {source}").format(source=source)
    kinds = {"calibers": _("calibers"), "glossary": _("terms")}
    return page(request, "exchange", title, source=source, kinds=kinds, problems=refusal and refusal.problems)


@contextmanager
def _received(request: HttpRequest) -> Iterator[tuple[Path, str]]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "file")
        yield path, receive(request, path)
