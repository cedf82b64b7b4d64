"""Write approved queries, and review the ones that exploratory answers have left."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from agents.admin.approved_form import ApprovedForm
from agents.admin.standing import BesideTheRelease
from agents.models import ApprovedQuery, DraftQuery, SavedRequest
from metadata.admin.owned import OwnedAdmin, OwnedSourceFilter, owned
from metadata.language import listed


@admin.register(ApprovedQuery)
class ApprovedQueryAdmin(BesideTheRelease, OwnedAdmin):  # type: ignore[misc]
    form = ApprovedForm
    list_display = ["phrasing", "answered_by", "source", "is_published", "changed_at"]
    list_filter = [("source", OwnedSourceFilter)]
    list_select_related = ["source"]
    search_fields = ["question", "sql", "note"]
    warn_unsaved_form = True
    fieldsets = [
        (None, {"fields": ["source", "question", "find_gaps", "note"]}),
        (_("Answer it with SQL"), {"fields": ["sql"]}),
        (_("Or with a typed request"), {"fields": ["same_as", "request"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ApprovedQuery]:
        return super().get_queryset(request).filter(purpose=SavedRequest.Purpose.APPROVED)

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        assert issubclass(form, ApprovedForm) and isinstance(request.user, User)
        form.author = request.user
        return form

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return dict(_draft_named(request).values("source", "question", "sql").first() or {})

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.purpose = SavedRequest.Purpose.APPROVED
        obj.save()
        for source, question in _draft_named(request).values_list("source", "question"):
            _drafts(request).filter(source=source, question=question).update(is_reviewed=True)

    @admin.display(description=_("question"), ordering="question")
    def phrasing(self, row: ApprovedQuery) -> str:
        return str(row)

    @admin.display(description=_("answered by"))
    def answered_by(self, row: ApprovedQuery) -> str:
        return str(_("Typed request")) if row.request else listed(row.tables)

    @admin.display(description=_("published"), boolean=True)
    def is_published(self, row: Any) -> bool:
        return row.template in row.answering.approved.get(row.source.name, ())


@admin.register(DraftQuery)
class DraftQueryAdmin(OwnedAdmin):
    """Who asked is not shown, and their literals were never stored."""

    nobody_may = ["add", "change"]
    list_display = ["question", "times", "source", "is_reviewed", "changed_at", "review"]
    list_filter = ["is_reviewed", ("source", OwnedSourceFilter)]
    list_select_related = ["source"]
    search_fields = ["question", "sql"]
    ordering = ["is_reviewed", "-times", "-changed_at"]
    fields = ["question", "review", "source", "times", "skeleton"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[DraftQuery]:
        return super().get_queryset(request).filter(purpose=SavedRequest.Purpose.DRAFT)

    @admin.display(description=_("SQL"))
    def skeleton(self, row: DraftQuery) -> str:
        return format_html('<pre style="white-space: pre-wrap">{}</pre>', row.sql)

    @admin.display(description=_("review"))
    def review(self, row: DraftQuery) -> str:
        return copy_link("admin:agents_approvedquery_add", row.pk)


def copy_link(page: str, pk: int) -> str:
    return format_html(
        '<a class="text-primary-600 whitespace-nowrap" href="{}?copy={}">{}</a>', reverse(page), pk, _("Approve a copy")
    )


def copied(rows: QuerySet[Any], request: HttpRequest) -> QuerySet[Any]:
    """The row that a `copy_link` names, if it is among these."""
    pk = request.GET.get("copy", "")
    return rows.filter(pk=pk) if pk.isdecimal() and len(pk) < 19 else rows.none()


def _drafts(request: HttpRequest) -> QuerySet[DraftQuery]:
    return owned(DraftQuery.objects.filter(purpose=SavedRequest.Purpose.DRAFT), request, "source")


def _draft_named(request: HttpRequest) -> QuerySet[DraftQuery]:
    return copied(_drafts(request), request)
