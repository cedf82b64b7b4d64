import json
from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from agents.assembly import Package
from agents.documents.access import may_read_all
from agents.models import Trace
from agents.tracing import Span
from metadata.access.grants import policy_for
from metadata.admin.pages import viewer
from metadata.admin.rights import LimitedAdmin
from metadata.models import Source
from metrics.ownership import Holdings


@admin.register(Trace)
class TraceAdmin(LimitedAdmin):
    nobody_may = ["add", "delete"]
    list_display = ["started_at", "user", "source", "status", "milliseconds", "tokens"]
    list_filter = ["status"]
    list_select_related = ["user"]
    search_fields = ["=id", "user__username"]
    show_full_result_count = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Trace]:
        traces: QuerySet[Trace] = super().get_queryset(request).defer("spans")
        own = Holdings(viewer(request))
        return traces if own.user.is_superuser else traces.filter(source__in=own.sources().values("name"))

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        trace = self.get_object(request, object_id) if self.has_view_permission(request) else None
        if trace is None:
            raise Http404
        is_covered = _covers(viewer(request), trace)
        page = {"title": trace.id, "opts": self.opts, "trace": trace, "is_covered": is_covered}
        page["rows"] = _waterfall([Span.model_validate(span) for span in trace.spans], is_covered)
        return TemplateResponse(request, "admin/agents/trace.html", self.admin_site.each_context(request) | page)


def _covers(user: User, trace: Trace) -> bool:
    source = Source.objects.filter(name=trace.source).first()
    documents = {each for span in trace.spans for each in span.get("content", {}).get("documents", ())}
    return user.is_superuser or (
        source is not None and policy_for(user, source).covers(trace.access) and may_read_all(user, documents)
    )


def _waterfall(spans: list[Span], with_content: bool) -> list[dict[str, Any]]:
    start = min(span.start for span in spans)
    length = max(max(span.end for span in spans) - start, 1)
    return [
        {
            "span": span,
            "offset": f"{100 * (span.start - start) / length:.2f}",
            "width": f"{max(100 * (span.end - span.start) / length, 0.3):.2f}",
            "milliseconds": (span.end - span.start) / 1e6,
            "content": _readable(span) if with_content else {},
        }
        for span in spans
    ]


def _readable(span: Span) -> dict[str, str]:
    content = {name: _as_text(value) for name, value in span.content.items() if name != "package"}
    return content | (Package.model_validate(span.content["package"]).readable if "package" in span.content else {})


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)
