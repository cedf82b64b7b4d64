"""Scheduler tasks, with their latest runs."""

from typing import Any

from django.contrib import admin
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.admin import TabularInline

from agents.tools.schedule import describe_runs
from askdata.admin.lineage.forms import NamedAdmin, TableNames
from metadata.admin.pages import viewer
from metadata.lineage.sight import Sight
from metadata.models import Task, TaskOutput, TaskRun, TaskStatus

RUNS_SHOWN = 30


class OutputInline(TabularInline):
    model = TaskOutput
    formset = TableNames
    extra = 0


@admin.register(Task)
class TaskAdmin(NamedAdmin):
    list_display = ["name", "source", "schedule", "due_by", "owner", "last_run"]
    fields = ["source", "name", "description", "owner", "schedule", "due_by", "depends_on"]
    search_fields = ["name", "owner", "outputs__table"]
    autocomplete_fields = ["depends_on"]
    inlines = [OutputInline]
    change_form_after_template: Any = "admin/lineage/runs.html"

    def get_queryset(self, request: HttpRequest) -> Any:
        latest = TaskRun.objects.filter(task=OuterRef("pk")).values("status")[:1]
        return super().get_queryset(request).annotate(last_status=Subquery(latest))

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["source", "name"] if obj else ["depends_on"]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, obj, change, **kwargs)
        if obj and (field := form.base_fields.get("depends_on")):
            field.queryset = obj.source.tasks.all()
        return form

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if task := kwargs.get("obj"):
            context["runs"] = describe_runs(Sight(viewer(request), task.source), task, task.runs.all()[:RUNS_SHOWN])
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.display(description=_("last run"), ordering="last_status")
    def last_run(self, task: Any) -> str:
        return str(TaskStatus(task.last_status).label) if task.last_status else ""
