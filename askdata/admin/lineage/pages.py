"""Tracing, impact and upload. The first two show what the tools give, so access is minded in one place."""

from typing import Any
from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _

from agents.releases.current import published
from agents.tools import ToolContext
from agents.tools.lineage import get_field_lineage, sight_of
from agents.tools.reports import list_related_reports
from askdata.admin.lineage.drawing import draw
from askdata.admin.onboarding.pages import own_source
from evaluation.impact import Affected, get_change_impact
from metadata.admin.pages import admin_page, viewer
from metadata.lineage.dbt import load_artifacts
from metadata.lineage.files import script_from
from metadata.lineage.graph import Reach
from metadata.lineage.loading import coverage_of, load_scripts
from metadata.lineage.reading.dialects import DIALECTS
from metadata.lineage.tracing import MOST_LEVELS
from metadata.models import Source
from metadata.problems import Code, Refusal, refuse
from metadata.uploads.files import MAX_MEGABYTES, too_large
from metrics.ownership import Holdings

MOST_TABLES = 500  # offered to start from


def trace_page(request: HttpRequest, pk: int) -> HttpResponse:
    user, source = _opened(request, pk)
    context, table, column = ToolContext(user, published()), _given(request, "table"), _given(request, "column")
    levels = next((n for n in range(1, MOST_LEVELS + 1) if str(n) == request.GET.get("levels")), 1)
    page: dict[str, Any] = {"source": source, "coverage": coverage_of(source), "table": table}
    try:
        sight = sight_of(context, source.name)
        page["tables"] = sight.cards(known.full_name for known in sight.catalog.tables[:MOST_TABLES])
        if table:
            trace = get_field_lineage(context, source.name, table, column, up=levels, down=levels)
            known = sight.catalog.table(trace.table)
            page |= {
                "trace": trace,
                "drawing": draw(trace),
                "deeper": levels + 1 if levels < MOST_LEVELS else 0,
                "columns": [
                    each.name for each in (known.columns if known else ()) if sight.can_read(trace.table, each.name)
                ],
                "sides": [(_("Upstream"), trace.upstream), (_("Downstream"), trace.downstream)],
                "reports": list_related_reports(context, source.name, table=table, column=column),
                "tasks": source.tasks.filter(outputs__table=trace.table.lower()).distinct(),
            }
    except Refusal as refusal:
        page["problems"] = refusal.problems
    title = _("Lineage of {name}").format(name=".".join(filter(None, (table, column))) or source.name)
    return admin_page(request, "admin/lineage/trace.html", title, **page)


def impact_page(request: HttpRequest, pk: int) -> HttpResponse:
    user, source = _opened(request, pk)
    asked = {name: _given(request, name) for name in ("table", "column", "caliber")}
    try:
        impact = get_change_impact(ToolContext(user, published()), source.name, **asked)
    except Refusal as refusal:
        return admin_page(request, "admin/lineage/impact.html", _("Impact"), source=source, problems=refusal.problems)
    heads = {
        Reach.DIRECT: (_("Direct"), _("These read what changes.")),
        Reach.INDIRECT: (_("Indirect"), _("These read something that is affected.")),
        Reach.POTENTIAL: (_("Potential"), _("These are reached only through a link that is uncertain.")),
    }
    kinds = {"table": _("table"), "caliber": _("caliber"), "report": _("report"), "case": _("golden case")}
    groups = [
        (*head, [(each, kinds[each.kind], _link(source, each)) for each in impact.affected if each.reach is reach])
        for reach, head in heads.items()
    ]
    title = _("Impact of a change to {name}").format(name=impact.subject)
    page = {"source": source, "impact": impact, "groups": groups, "coverage": coverage_of(source), **asked}
    return admin_page(request, "admin/lineage/impact.html", title, **page)


def upload_page(request: HttpRequest, pk: int) -> HttpResponse:
    source = own_source(request, pk, "metadata.add_etlscript")
    page: dict[str, Any] = {"source": source, "dialects": DIALECTS}
    try:
        page["lines"] = _load(request, source) if request.method == "POST" else []
    except Refusal as refusal:
        page["problems"] = refusal.problems
    return admin_page(
        request, "admin/lineage/upload.html", _("Upload ETL scripts"), coverage=coverage_of(source), **page
    )


def _load(request: HttpRequest, source: Source) -> list[str]:
    if not (files := request.FILES.getlist("files")):
        raise refuse(Code.INVALID, _("Choose a file."))
    if sum(file.size or 0 for file in files) > MAX_MEGABYTES * 2**20:
        raise too_large()
    contents, dialect = {file.name or "": file.read() for file in files}, request.POST.get("dialect", "")
    artifacts = [contents.pop(name) for name in list(contents) if name.lower().endswith(".json")]
    lines = load_artifacts(source, artifacts)
    scripts = [script_from(name, content, dialect) for name, content in contents.items()]
    return [*lines, *(load_scripts(source, scripts).lines() if scripts else ())]


def _opened(request: HttpRequest, pk: int) -> tuple[User, Source]:
    user = viewer(request, "metadata.view_etlscript")
    return user, get_object_or_404(Holdings(user).sources(), pk=pk)


def _given(request: HttpRequest, name: str) -> str:
    return request.GET.get(name, "").replace("\0", "").strip()[:600]


def _link(source: Source, affected: Affected) -> str:
    match affected.kind:
        case "table":
            return f"{reverse('lineage:trace', args=[source.pk])}?{urlencode({'table': affected.name})}"
        case "caliber":
            return f"{reverse('lineage:impact', args=[source.pk])}?{urlencode({'caliber': affected.name})}"
    listing = (
        "admin:metadata_report_changelist" if affected.kind == "report" else "admin:evaluation_goldencase_changelist"
    )
    return f"{reverse(listing)}?{urlencode({'q': affected.name})}"
