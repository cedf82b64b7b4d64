"""The quality dashboard: how releases fare on the golden cases, and how live use goes."""

from typing import Any

from django.contrib import admin
from django.http import Http404, HttpRequest
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.text import capfirst

from agents.models import ReviewItem, Turn
from evaluation.admin.runs import runs_of
from evaluation.admin.waiting import Waiting
from evaluation.dashboards import live
from evaluation.dashboards.releases import evidence, release_charts
from evaluation.models import Dashboard, GoldenCase, Result, RunKind
from evaluation.models.runs import PARTIAL_KINDS
from metadata.admin.owned import owned
from metadata.admin.pages import admin_page, viewer
from metadata.admin.rights import LimitedAdmin
from metrics.ownership import Holdings


@admin.register(Dashboard)
class DashboardAdmin(LimitedAdmin):
    nobody_may = ["add"]

    def get_urls(self) -> list[URLPattern]:
        return [path("", self.admin_site.admin_view(self.changelist_view), name="evaluation_dashboard_changelist")]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        own, chosen = Holdings(viewer(request, "evaluation.view_dashboard")), request.GET.get("source")
        names = list(own.sources().values_list("name", flat=True))
        if chosen and chosen not in names:
            raise Http404
        shown = [chosen] if chosen else names
        # A question can be declined before any source is chosen.
        turns = Turn.objects.all() if own.is_lead and not chosen else Turn.objects.filter(source__in=shown)
        history, waiting = evidence(Result.objects.filter(source__name__in=shown)), Waiting(own)
        runs = runs_of(own).filter(base=waiting.release.number).exclude(kind__in=PARTIAL_KINDS)
        # Once the drafts have been undone, what became of them is no news.
        run = (runs if waiting.changes else runs.filter(release__isnull=False)).first()
        page = {
            "opts": self.opts,
            "sources": names,
            "release": waiting.release.number,
            "pending": len(waiting.changes),
            "has_cases": GoldenCase.objects.filter(source__name__in=shown, is_enabled=True).exists(),
            "run": run,
            "regressions": run.regressions.count() if run else 0,
            "latest": history[-1] if history else None,
            "golden": release_charts(history) if history else None,
            "live": live.live_charts(turns),
            "days": live.DAYS,
            "replay": runs_of(own).filter(kind=RunKind.REPLAY).first(),
            "to_review": owned(ReviewItem.objects.filter(status=ReviewItem.Status.OPEN), request, "source").count(),
        }
        return admin_page(request, "admin/evaluation/dashboard.html", str(capfirst(self.opts.verbose_name)), **page)
