"""Golden cases. Someone whose access does not cover a case sees that it exists, and no more."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin

from agents.releases.current import published
from evaluation.admin.case_form import CaseForm, asker_fields
from evaluation.cases.askers import asker_of
from evaluation.cases.guarding import require_changeable
from evaluation.cases.visibility import Viewer
from evaluation.dashboards.pairs import Shift
from evaluation.models import GoldenCase, Result, Verdict
from metadata.admin.pages import viewer
from metadata.language import listed
from metadata.problems import Refusal
from metrics.ownership import Holdings


class TagFilter(admin.SimpleListFilter):
    title, parameter_name = _("tags"), "tag"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        lists = model_admin.get_queryset(request).values_list("tags", flat=True)
        return sorted({(tag, tag) for tags in lists for tag in tags})

    def queryset(self, request: HttpRequest, rows: QuerySet[GoldenCase]) -> QuerySet[GoldenCase]:
        if not self.value():
            return rows
        # SQLite cannot look into a JSON list.
        return rows.filter(pk__in=[pk for pk, tags in rows.values_list("pk", "tags") if self.value() in tags])


@admin.register(GoldenCase)
class GoldenCaseAdmin(ModelAdmin):
    form = CaseForm
    list_filter = [("source", admin.RelatedOnlyFieldListFilter), "is_enabled", "expect", "difficulty", TagFilter]
    list_per_page = 50
    search_fields = ["key", "kind"]  # never the questions or the SQL, which not every viewer may see
    actions = ["put_in_use", "take_out_of_use"]
    warn_unsaved_form = True
    fieldsets = [
        (None, {"fields": [("source", "key"), "turns", ("today", "is_enabled")]}),
        (_("What is expected"), {"fields": [("expect", "intent"), "sql", "rows", "ordered", "calibers"]}),
        (_("Who asks"), {"fields": ["sees_everything", ("groups", "attributes")]}),
        (_("Labels"), {"fields": [("kind", "difficulty"), ("tags", "why")]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[GoldenCase]:
        rows = GoldenCase.objects.filter(source__in=Holdings(viewer(request)).whole_sources())
        results = Result.objects.filter(case=OuterRef("pk"), run__release=published().number or 0).order_by("-pk")
        latest = {"verdict": "verdict", "scored_as": "digest", "accepted_as": "accepted_digest"}
        return rows.prefetch_related("source").annotate(
            **{name: Subquery(results.values(field)[:1]) for name, field in latest.items()}
        )

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django would let an address filter on any column, and so spell out a hidden one."""
        return lookup.partition("__")[0] in ("source", "is_enabled", "expect", "difficulty", "kind", "tag")

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> GoldenCase | None:
        row: GoldenCase | None = super().get_object(request, object_id, from_field)
        if row and not Viewer(viewer(request)).may_see_case(row):
            raise PermissionDenied
        return row

    def get_list_display(self, request: HttpRequest) -> list[str | Callable[[Any], str | bool]]:
        reader = Viewer(viewer(request))

        @admin.display(description=_("questions"))
        def questions(row: GoldenCase) -> str:
            if not reader.may_see_case(row):
                return str(_("Your access does not cover this case."))
            return Truncator(" → ".join(row.turns)).chars(80)

        return ["key", questions, "source", "labels", "last_verdict", "is_enabled"]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        assert issubclass(form, CaseForm)
        form.viewer = Viewer(viewer(request))
        return form

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        sources = Holdings(viewer(request)).whole_sources()
        return super().formfield_for_foreignkey(db_field, request, queryset=sources, **kwargs)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return asker_fields(asker_of(viewer(request)))

    def has_delete_permission(self, request: HttpRequest, obj: GoldenCase | None = None) -> bool:
        """An owner takes it out of use first, which a case that passes does not allow."""
        is_held = obj is not None and obj.is_enabled and not Holdings(viewer(request)).is_lead
        return not is_held and super().has_delete_permission(request, obj)

    @admin.display(description=_("tags"))
    def labels(self, row: GoldenCase) -> str:
        return listed(filter(None, [row.kind, *row.tags]))

    @admin.display(description=_("on the published release"), ordering="verdict")
    def last_verdict(self, row: Any) -> str | None:
        """None for a case that has been edited since."""
        if row.accepted_as == row.case.digest:
            return str(Shift.ACCEPTED.label)
        return str(Verdict(row.verdict).label) if row.scored_as == row.case.digest else None

    @admin.action(description=_("Put in use"), permissions=["change"])
    def put_in_use(self, request: HttpRequest, rows: QuerySet[GoldenCase]) -> None:
        self._set_use(request, rows, is_enabled=True)

    @admin.action(description=_("Take out of use"), permissions=["change"])
    def take_out_of_use(self, request: HttpRequest, rows: QuerySet[GoldenCase]) -> None:
        try:
            for row in rows:
                require_changeable(row, viewer(request))
        except Refusal as refusal:
            messages.error(request, str(refusal))
        else:
            self._set_use(request, rows, is_enabled=False)

    def _set_use(self, request: HttpRequest, rows: QuerySet[GoldenCase], *, is_enabled: bool) -> None:
        for row in rows.exclude(is_enabled=is_enabled):
            GoldenCase.objects.filter(pk=row.pk).update(is_enabled=is_enabled)
            self.log_change(request, row, [{"changed": {"fields": ["in use"]}}])
