"""The library: uploads, passages, access, and a search to try. A document's readers may look; its owners may edit."""

from typing import Any

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin

from agents.admin.document_forms import ACCEPTED, DocumentForm, ReadersForm
from agents.documents.access import managed_documents, readable_documents
from agents.documents.library import follow_change
from agents.documents.loading import Loading, load_uploads
from agents.documents.reading.limits import MAX_MEGABYTES, MAX_PAGES
from agents.documents.report import Outcome, Report, missing_pages
from agents.documents.searching import search_documents
from agents.models import Document
from agents.releases.current import published
from agents.tools.registry import ToolContext
from metadata.admin.pages import admin_page, viewer
from metadata.language import listed
from metadata.problems import Refusal

PASSAGES_A_PAGE = 50
TRIED = 5


@admin.register(Document)
class DocumentAdmin(ModelAdmin):
    form = DocumentForm
    list_display = ["title", "name", "readers", "passage_count", "updated_at"]
    list_filter = ["kind", "everyone", "groups"]
    search_fields = ["title", "name"]
    readonly_fields = ["name", "updated_at", "readers"]
    list_before_template: Any = "admin/documents/search.html"
    change_form_after_template: Any = "admin/documents/passages.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Document]:
        user = viewer(request)
        documents = readable_documents(user) | managed_documents(user)
        counted = documents.annotate(passage_count=Count("passages", distinct=True))
        return counted.order_by("title", "pk").prefetch_related("groups")

    def has_change_permission(self, request: HttpRequest, obj: Document | None = None) -> bool:
        return super().has_change_permission(request, obj) and _manages(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Document | None = None) -> bool:
        return super().has_delete_permission(request, obj) and _manages(request, obj)

    def get_fields(self, request: HttpRequest, obj: Document | None = None) -> Any:
        if not self.has_change_permission(request, obj):
            return ["name", "updated_at", "readers"]
        replacement = ["replacement"] if obj and obj.kind == Document.Kind.FILE else []
        return ["name", "updated_at", "groups", "everyone", "owners", *replacement]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        """Without the admin's own widget and its advice on holding down a key."""
        if db_field.name == "groups":
            return db_field.formfield(**kwargs)
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    @admin.display(description=_("readers"))
    def readers(self, document: Document) -> str:
        if document.everyone:
            return gettext("Everyone")
        return listed(sorted(group.name for group in document.groups.all())) or gettext("Superusers only")

    @admin.display(description=_("passages"), ordering="passage_count")
    def passage_count(self, document: Any) -> int:
        return int(document.passage_count)

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        tried: dict[str, Any] = {"question": request.POST.get("question", "").strip()}
        if tried["question"] and self.has_view_permission(request):
            try:
                tried["found"] = search_documents(ToolContext(viewer(request), published()), tried["question"], TRIED)
            except Refusal as refusal:
                tried["problem"] = refusal.problem
        return super().changelist_view(request, tried | (extra_context or {}))

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        user = viewer(request, "agents.add_document", "agents.change_document")
        form = ReadersForm(request.POST if request.method == "POST" else None)
        if form.is_valid() and (files := request.FILES.getlist("files")):
            report = load_uploads(user, [(file.name or "", file) for file in files], form.readers)
            _announce(request, report)
            for line in report.summary:
                messages.info(request, line)
            return redirect("admin:agents_document_changelist")
        limits = {"accepted": ACCEPTED, "megabytes": MAX_MEGABYTES, "pages": f"{MAX_PAGES:,}"}
        return admin_page(request, "admin/documents/upload.html", gettext("Upload documents"), form=form, **limits)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        document: Document = kwargs["obj"]
        context["passages"] = Paginator(document.passages.all(), PASSAGES_A_PAGE).get_page(request.GET.get("passages"))
        context["missing_pages"] = missing_pages(document.pages_without_text)
        context["show_save_and_add_another"] = False
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.save(update_fields=["everyone"])  # the rest may have been loaded anew since the form was read
        file = form.cleaned_data.get("replacement")
        if file is not None and obj.kind == Document.Kind.FILE:
            loading = Loading()
            loading.load_upload(obj.key, file.name, file)
            _announce(request, loading.report)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every passage."""
        foreign = {gettext("document") for document in objs if not self.has_delete_permission(request, document)}
        return [str(document) for document in objs], {}, foreign, []

    def delete_model(self, request: HttpRequest, obj: Document) -> None:
        self.delete_queryset(request, Document.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Document]) -> None:
        queryset.delete()
        transaction.on_commit(follow_change)


def _manages(request: HttpRequest, document: Document | None) -> bool:
    return document is None or managed_documents(viewer(request)).filter(pk=document.pk).exists()


def _announce(request: HttpRequest, report: Report) -> None:
    for entry in report.entries:
        level = messages.WARNING if entry.detail else messages.SUCCESS
        messages.add_message(request, messages.ERROR if entry.outcome is Outcome.FAILED else level, str(entry))
    transaction.on_commit(follow_change)
