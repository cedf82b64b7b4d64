"""What the admins of all drafts share."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import ObjectDoesNotExist, PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.admin import StackedInline

from metadata.admin.history import HistoryAdmin
from metadata.admin.owned import OwnedSourceFilter
from metadata.admin.pages import admin_page
from metadata.language import listed
from metadata.models import Source
from metrics.admin.changes import ReadableHistory
from metrics.admin.curated import CuratedAdmin, holdings
from metrics.admin.forms import DraftForm, Page, PartForm, PartFormSet
from metrics.admin.status import StatusFilter, problems_of, status_badge
from metrics.admin.trial import try_edit
from metrics.models.draft import Draft
from metrics.ownership import metric_of


class PartInline(StackedInline):
    form = PartForm
    formset = PartFormSet
    extra = 0


class DraftAdmin(HistoryAdmin, CuratedAdmin):  # type: ignore[misc]
    form = DraftForm
    list_select_related = ["source"]
    list_filter = [StatusFilter, ("source", OwnedSourceFilter)]
    ordering = ["source", "position", "pk"]
    warn_unsaved_form = True

    def own_rows(self, request: HttpRequest, rows: QuerySet[Any]) -> QuerySet[Any]:
        return holdings(request).rows(rows)

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        may_edit = obj is None or self.has_change_permission(request, obj)
        return [*super().get_fieldsets(request, obj), *([(None, {"fields": ["reason", "seen"]})] if may_edit else ())]

    def get_readonly_fields(self, request: HttpRequest, obj: Draft | None = None) -> list[str]:
        return [self.model.belongs_to] if obj or self.model.belongs_to == "source" else []

    # The history pages look rows up without `get_queryset`, so ownership is checked here as well.
    def has_view_permission(self, request: HttpRequest, obj: Draft | None = None) -> bool:
        return super().has_view_permission(request, obj) and _owns(request, obj)  # type: ignore[no-untyped-call]

    def has_change_permission(self, request: HttpRequest, obj: Draft | None = None) -> bool:
        return super().has_change_permission(request, obj) and _owns(request, obj)  # type: ignore[no-untyped-call]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """The menus depend on the source, so someone who owns several first says which."""
        if not self.has_add_permission(request):
            raise PermissionDenied
        if self.source_to_add_to(request):
            return super().add_view(request, form_url, extra_context)
        title = gettext("Which source is the new {kind} for?").format(kind=self.opts.verbose_name)
        sources = self.sources(request)
        return admin_page(request, "admin/metrics/choose_source.html", title, opts=self.opts, sources=sources)

    def source_to_add_to(self, request: HttpRequest) -> Source | None:
        sources = self.sources(request)
        found = list(sources.filter(name=request.GET["of"]) if "of" in request.GET else sources[:2])
        return found[0] if len(found) == 1 else None

    def get_form(self, request: HttpRequest, obj: Draft | None = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        assert issubclass(form, DraftForm)
        form.page = self._page(request, obj)
        return form

    def get_formset_kwargs(self, request: HttpRequest, obj: Any, inline: Any, prefix: str) -> dict[str, Any]:
        return super().get_formset_kwargs(request, obj, inline, prefix) | {"page": self._page(request, obj)}

    def _page(self, request: HttpRequest, row: Draft | None) -> Page:
        if "draft_page" not in vars(request):
            source = row.own_source if row else self.source_to_add_to(request)
            if source is None:
                raise Http404
            vars(request)["draft_page"] = Page(source)
        page: Page = vars(request)["draft_page"]
        return page

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        row = kwargs.get("obj")
        if row and request.method == "GET" and (problem := problems_of([row])[0]):
            self.message_user(request, str(problem), "warning")
        return super().render_change_form(request, context, *args, **kwargs)

    def get_historical_record_context_helper(self, request: HttpRequest, historical_record: Any) -> ReadableHistory:
        return ReadableHistory(self.model, historical_record)

    def get_deleted_objects(self, objs: Sequence[Draft] | QuerySet[Any], request: HttpRequest) -> Any:
        """What other definitions use cannot be deleted."""
        deleted, counts, lacking, protected = super().get_deleted_objects(objs, request)
        by_source = defaultdict(list)
        for row in objs:
            by_source[row.own_source].append(row)
        findings = (finding for source, rows in by_source.items() for finding in try_edit(source, deleted=rows))
        users = (finding.row.title for finding in findings if finding.is_new and finding.row)
        return deleted, counts, lacking, [*protected, *dict.fromkeys(users)]

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> Any:
        """Names are searched here, because SQLite stores the Chinese in JSON as escapes that LIKE cannot match."""
        found, has_repeats = super().get_search_results(request, queryset, search_term)
        if (word := search_term.strip().casefold()) and hasattr(self.model, "names"):
            rows = queryset.values_list("pk", "names")
            named = [pk for pk, names in rows if any(word in name.casefold() for name in names)]
            return queryset.filter(Q(pk__in=named) | Q(pk__in=found.values("pk"))), False
        return found, has_repeats

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        changelist = super().get_changelist_instance(request)
        rows = changelist.result_list if "status" in self.list_display else []
        for row, problem in zip(rows, problems_of(rows), strict=True):
            row.problem = problem
        return changelist

    @admin.display(description=_("status"))
    def status(self, row: Any) -> str:
        return status_badge(row.problem)

    @admin.display(description=_("name"), ordering="name")
    def label(self, row: Draft) -> str:
        return str(row)

    @admin.display(description=_("names"))
    def called(self, row: Any) -> str:
        return listed(row.names)


def _owns(request: HttpRequest, row: Draft | None) -> bool:
    if row is None:
        return True
    try:
        return holdings(request).covers(row.own_source.name, metric_of(row))
    except ObjectDoesNotExist:  # a row from history, whose source or metric has since been deleted
        return False
