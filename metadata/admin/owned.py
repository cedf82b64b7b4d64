"""Data owners see and edit only what belongs to the sources that they own."""

from typing import Any, ClassVar

from django.contrib import admin
from django.db import models
from django.db.models import QuerySet
from django.forms import ModelChoiceField
from django.http import HttpRequest

from metadata.admin.rights import LimitedAdmin
from metadata.models import Source


def owned_sources(request: HttpRequest) -> QuerySet[Source]:
    return owned(Source.objects.all(), request, "pk")


def owned(rows: QuerySet[Any], request: HttpRequest, source_path: str) -> QuerySet[Any]:
    if request.user.is_superuser:
        return rows
    return rows.filter(**{f"{source_path}__in": Source.objects.filter(owners__pk=request.user.pk or 0).values("pk")})


class OwnedAdmin(LimitedAdmin):
    """Limits the rows, and the choices of each foreign key whose own admin is limited too.

    Django's model permissions say what a person may do; this says to which rows.
    """

    source_path: ClassVar[str] = "source"  # the look-up from this model to its source

    def sources(self, request: HttpRequest) -> QuerySet[Source]:
        return owned_sources(request)

    def own_rows(self, request: HttpRequest, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows if request.user.is_superuser else rows.filter(**{f"{self.source_path}__in": self.sources(request)})

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return self.own_rows(request, super().get_queryset(request))

    def formfield_for_foreignkey(
        self, db_field: "models.ForeignKey[Any, Any]", request: HttpRequest, **kwargs: Any
    ) -> "ModelChoiceField[Any] | None":
        model = db_field.remote_field.model
        related = self.admin_site.get_model_admin(model) if self.admin_site.is_registered(model) else None
        if model is Source:
            kwargs["queryset"] = self.sources(request)
        elif isinstance(related, OwnedAdmin):
            kwargs["queryset"] = related.get_queryset(request)
        return super().formfield_for_foreignkey(db_field, request, **kwargs)


class OwnedSourceFilter(admin.RelatedFieldListFilter):
    """For `list_filter = [("source", OwnedSourceFilter)]`: Django's own filter would name every source."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[Any]:
        sources = model_admin.sources(request) if isinstance(model_admin, OwnedAdmin) else owned_sources(request)
        return list(sources.values_list("pk", "name"))


class RecordedAdmin(OwnedAdmin):
    """For rows that only AskData creates and removes."""

    nobody_may = ["add", "delete"]


class ReadOnlyAdmin(OwnedAdmin):
    nobody_may = ["add", "change", "delete"]
