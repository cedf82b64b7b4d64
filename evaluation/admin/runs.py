"""Runs: their list, and the page on which a lead decides about a release."""

from collections.abc import Callable
from typing import Any, cast

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _
from django_htmx.http import HttpResponseClientRefresh
from unfold.decorators import display

from agents.releases.current import published
from evaluation.admin.waiting import Waiting
from evaluation.changes import apply_changes
from evaluation.dashboards.report import Report
from evaluation.models import Result, Run, RunKind, RunStatus, Verdict
from evaluation.models.runs import INTERRUPTED, PARTIAL_KINDS
from evaluation.publishing import Ruling, overrule
from evaluation.runs.starting import cancel_run, is_resumable, resume_run, start_run
from metadata import jobs
from metadata.admin.pages import admin_page, posted, viewer
from metadata.admin.rights import LimitedAdmin
from metadata.problems import Refusal
from metrics.ownership import Holdings

UNDER_WAY = (RunStatus.QUEUED, RunStatus.RUNNING)
MOST_OFFERED = 30  # runs to compare with
_LABELS = dict.fromkeys(RunStatus.values, "")  # Unfold leaves a status that is missing here untranslated
_LABELS |= {RunStatus.PUBLISHED: "success", RunStatus.BLOCKED: "danger", RunStatus.STOPPED: "warning"}


def runs_of(own: Holdings) -> QuerySet[Run]:
    runs = Run.objects.select_related("job", "author").defer("candidate", "grants")
    if own.is_lead:
        return runs
    return runs.filter(Q(author=own.user) | Exists(Result.objects.filter(run=OuterRef("pk"), source__in=own.sources())))


@admin.register(Run)
class RunAdmin(LimitedAdmin):
    nobody_may = ["add", "delete"]
    list_display = ["__str__", "state", "kind", "release", "passed", "worse", "author", "started_at", "note"]
    list_filter = ["kind"]
    show_full_result_count = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        own = Holdings(viewer(request))
        theirs = Q(results__source__in=own.sources())
        accepted = Q(results__accepted_digest__gt="")
        return (
            runs_of(own)
            .annotate(
                scored=Count("results", filter=theirs & ~Q(results__verdict=Verdict.BROKEN)),
                passes=Count("results", filter=theirs & (Q(results__verdict=Verdict.PASSED) | accepted)),
                worse=Count("results", filter=theirs & Q(results__is_regression=True, results__accepted_digest="")),
            )
            .order_by("-pk")
        )

    @display(description=cast(str, _("status")), label=_LABELS)
    def state(self, run: Run) -> tuple[str, str]:
        return run.status, str(run.status.label)

    @admin.display(description=_("Passed"))
    def passed(self, run: Any) -> str:
        return f"{run.passes:,} / {run.scored:,}"

    @admin.display(description=_("Newly failing"))
    def worse(self, run: Any) -> int:
        return int(run.worse)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Evaluates the published release, or that with the viewer's pending changes. Neither publishes anything."""
        if request.method != "POST":
            raise PermissionDenied
        own = Holdings(viewer(request, "evaluation.add_run"))
        try:
            candidate = apply_changes(published().content, Waiting(own).changes) if "pending" in request.POST else None
            return redirect(start_run(candidate, author=own.user))
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return redirect("admin:evaluation_dashboard_changelist")

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        own = Holdings(viewer(request, "evaluation.view_run"))
        jobs.fail_abandoned()  # with the worker gone, nothing else would
        run = _found(own, object_id)
        may_steer = request.user.has_perm("evaluation.add_run") and (own.is_lead or run.author == own.user)
        if request.method == "POST":
            if not may_steer:
                raise PermissionDenied
            return _steer(request, run, own.user)
        page: dict[str, object] = {"opts": self.opts, "run": run, "may_steer": may_steer}
        if "progress" in request.GET:
            if run.status in UNDER_WAY:
                return TemplateResponse(request, "admin/evaluation/run_progress.html", page)
            return HttpResponseClientRefresh()
        if run.status not in UNDER_WAY:
            page |= _outcome(request, run, own)
        return admin_page(request, "admin/evaluation/run.html", str(run), **page)


def _found(own: Holdings, number: str) -> Run:
    if number.isdecimal() and len(number) < 10 and (run := runs_of(own).filter(pk=number).first()):
        return run
    raise Http404


def _outcome(request: HttpRequest, run: Run, own: Holdings) -> dict[str, Any]:
    given = request.GET
    against = _found(own, given["against"]) if given.get("against") else None
    report = Report(run, against, own)
    page, cards = report.page(*(given.get(name, "") for name in ("page", "shift", "tag", "case")))
    is_open = run.kind == RunKind.GATE and not run.release
    may_publish = is_open and not run.is_from_bundle and run.base == published().number
    others = runs_of(own).filter(finished_at__isnull=False).exclude(kind__in=PARTIAL_KINDS)
    return {
        "report": report,
        "page": page,
        "cards": cards,
        "against": against,
        "others": others.exclude(pk=run.pk)[:MOST_OFFERED],
        "regressions": run.regressions.count(),
        "decisions": run.decisions.select_related("author") if own.is_lead or run.author == own.user else (),
        "may_resume": is_resumable(run) and (may_publish or not is_open),
        "is_interrupted": run.status in INTERRUPTED,
        "is_overtaken": is_open and run.base != published().number,
        "may_rule": may_publish and own.is_lead and not against,
    }


def _steer(request: HttpRequest, run: Run, user: User) -> HttpResponse:
    reason = posted(request, "reason")
    steps: dict[str, Callable[[], None]] = {
        "cancel": lambda: cancel_run(run),
        "resume": lambda: resume_run(run, user),
        "accept": lambda: overrule(run, Ruling(user, reason, accepted=request.POST.getlist("accepted"))),
        "override": lambda: overrule(run, Ruling(user, reason, request.POST.getlist("accepted"), override=True)),
    }
    if (step := steps.get(request.POST.get("action", ""))) is None:
        raise Http404
    try:
        step()
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(run)
