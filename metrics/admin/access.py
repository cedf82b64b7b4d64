"""The grant editor. It lives here because a grant is resolved against the source's datasets and joins."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextareaWidget, UnfoldBooleanSwitchWidget

from metadata.access.written import AccessEntry
from metadata.admin.owned import OwnedAdmin, OwnedSourceFilter, owned_sources
from metadata.models import AccessGrant
from metadata.problems import Refusal
from metadata.snapshots import catalog_of
from metrics.access import outdated_grants_warning, resolve_grants
from metrics.drafts import draft_definitions


class Lines(forms.CharField):
    """A list, with an item on each line."""

    widget = UnfoldAdminTextareaWidget(attrs={"rows": 3})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> tuple[str, ...]:
        return tuple(line.strip() for line in super().clean(value).splitlines() if line.strip())


class GrantForm(forms.ModelForm[AccessGrant]):
    tables = Lines(
        label=_("Tables"),
        help_text=_(
            "One on each line, or all. With row rules, all means the tables that the rules limit "
            "and the look-up tables that those join to."
        ),
    )
    rows = forms.CharField(
        label=_("Row rules"),
        required=False,
        strip=False,
        widget=UnfoldAdminTextareaWidget(attrs={"rows": 3}),
        help_text=_("One on each line, such as orders: province = :home_province. Indent a line to continue a rule."),
    )
    deny = Lines(label=_("Denied columns"), required=False, help_text=_("One table.column on each line."))
    mask = Lines(label=_("Masked columns"), required=False, help_text=_("One table.column on each line."))
    sql = forms.BooleanField(label=_("May run free SQL"), required=False, widget=UnfoldBooleanSwitchWidget)

    class Meta:
        model = AccessGrant
        fields = ("source", "group")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            entry = self.instance.entry
            rules = (f"{target}: {sql.strip()}".replace("\n", "\n ") for target, sql in entry.rows.items())
            self.initial.update(entry.model_dump(exclude={"group"}), rows="\n".join(rules))

    def clean_rows(self) -> dict[str, str]:
        rules: dict[str, str] = {}
        for line in filter(str.strip, self.cleaned_data["rows"].splitlines()):
            target, _colon, sql = map(str.strip, line.partition(":"))
            if line[0].isspace() and rules:
                rules[next(reversed(rules))] += f"\n{line[1:]}"
            elif not sql or target in rules:
                raise forms.ValidationError(_("Write each rule as table: condition, and name a table only once."))
            else:
                rules[target] = sql
        return rules

    def clean(self) -> None:
        if self.errors:
            return
        data = dict(self.cleaned_data)
        source, data["group"] = data.pop("source"), data["group"].name
        entry = AccessEntry.model_validate(data | ({"tables": "all"} if data["tables"] == ("all",) else {}))
        try:
            [grant] = resolve_grants(source, draft_definitions(source), [entry])
        except Refusal as refusal:
            for problem in refusal.problems:
                self.add_error(str(problem.path[2]), str(problem))  # ("access", 0, the field, ...)
        else:
            self.instance.assign(entry, grant)


@admin.register(AccessGrant)
class GrantAdmin(OwnedAdmin):
    form = GrantForm
    list_display = ("group", "source", "allows_sql", "is_sound")
    list_filter = (("source", OwnedSourceFilter),)
    list_select_related = ("group", "source")
    search_fields = ("group__name",)
    readonly_fields = ("effect",)

    def get_fields(self, request: HttpRequest, obj: AccessGrant | None = None) -> tuple[str, ...]:
        may_edit = obj is None or self.has_change_permission(request, obj)
        written = ("tables", "rows", "deny", "mask", "sql") if may_edit else ()
        return ("source", "group", *written, *(("effect",) if obj else ()))

    def has_change_permission(self, request: HttpRequest, obj: AccessGrant | None = None) -> bool:
        is_open = obj is None or _open_groups(request).filter(pk=obj.group_id).exists()
        return is_open and super().has_change_permission(request, obj)

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "group":
            kwargs["queryset"] = _open_groups(request)
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        if request.method == "GET" and self.has_view_permission(request):
            for warning in filter(None, map(outdated_grants_warning, owned_sources(request))):
                messages.warning(request, warning)
        return super().changelist_view(request, extra_context)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        for sentence in describe(obj):
            messages.info(request, sentence)

    @admin.display(description=_("Free SQL"), boolean=True)
    def allows_sql(self, row: AccessGrant) -> bool:
        return row.entry.sql

    @admin.display(description=_("Fits the schema"), boolean=True)
    def is_sound(self, row: AccessGrant) -> bool:
        return not _closed_tables(row)

    @admin.display(description=_("Effect"))
    def effect(self, row: AccessGrant) -> str:
        return format_html_join("", "<p>{}</p>", ((sentence,) for sentence in describe(row)))


def describe(row: AccessGrant) -> list[str]:
    """Which tables the grant limits, which it shows whole, and which a schema change has closed."""
    grant = row.grant
    if grant.every_table:
        return [str(_("Shows every row of every table, also of tables that are added later."))]
    sentences = {
        _("Limits the rows of: {tables}."): [entry.table for entry in grant.tables if entry.rules],
        _("Shows every row of: {tables}."): [entry.table for entry in grant.tables if not entry.rules],
        _("Closed by a schema change until the grant is saved again: {tables}."): _closed_tables(row),
    }
    return [sentence.format(tables=", ".join(tables)) for sentence, tables in sentences.items() if tables]


def _open_groups(request: HttpRequest) -> QuerySet[Group]:
    """The groups whose grants this person may write. Nobody widens their own access."""
    groups = Group.objects.order_by("name")
    return groups if request.user.is_superuser else groups.exclude(user=request.user.pk)


def _closed_tables(row: AccessGrant) -> list[str]:
    catalog = catalog_of(row.source)
    return [entry.table for entry in row.grant.tables if entry.is_closed(catalog)]
