"""What a member of a group would get."""

from typing import Any

from django import forms
from django.contrib.auth.models import Group, User
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget

from agents.conversations.turns import for_reader
from agents.rehearsal import Rehearsal
from agents.releases.current import published
from agents.source_view import views_for
from evaluation.cases.askers import evaluation_account, stand_in
from evaluation.cases.form import Asker
from metadata.access.covering import uncovered_tables
from metadata.access.grants import policy_for
from metadata.access.policy import Policy
from metadata.admin.pages import admin_page, viewer
from metadata.catalog import Table
from metadata.models import Source
from metadata.snapshots import catalog_of
from metrics.admin.curated import holdings
from metrics.admin.fields import PairsField

MOST_TABLES = 200


class ViewAsForm(forms.Form):
    source = forms.ModelChoiceField(Source.objects.none(), label=_("Source"), widget=UnfoldAdminSelectWidget)
    group = forms.ModelChoiceField(
        Group.objects.order_by("name"), label=_("User group"), widget=UnfoldAdminSelectWidget
    )
    attributes = PairsField(
        label=_("Attributes"), required=False, help_text=_("What the row rules compare, one a line: name = value")
    )
    question = forms.CharField(label=_("Question"), required=False, max_length=2000, widget=UnfoldAdminTextInputWidget)


def view_as(request: HttpRequest) -> HttpResponse:
    user, sources = viewer(request, "metadata.view_accessgrant"), holdings(request).whole_sources()
    form = ViewAsForm(request.POST or None, initial={"source": sources.first()})
    source_field = form.fields["source"]
    assert isinstance(source_field, forms.ModelChoiceField)
    source_field.queryset = sources
    seen = {}
    if form.is_valid():
        given = form.cleaned_data
        member = stand_in(
            Asker.model_construct(groups=(given["group"].name,), attributes=dict(given["attributes"])),
            evaluation_account(),
        )
        member.username = f"{user.username} ({given['group']})"[:150]  # for the audit log
        seen = _seen(user, member, given["source"], given["question"])
    return admin_page(request, "admin/view_as.html", str(_("View as a group")), form=form, seen=seen)


def _seen(user: User, member: User, source: Source, question: str) -> dict[str, Any]:
    """Names are shown to whoever curates the source. Rows are shown only where their own access covers the group's."""
    policy, catalog, release = policy_for(member, source), catalog_of(source), published()
    tables = [table for table in catalog.tables if policy.can_read(table.full_name)]
    beyond = uncovered_tables(policy_for(user, source), policy, catalog)
    views = [view for view in views_for(member, release) if view.source == source]
    may_ask = question and views and not beyond
    return {
        "table_count": len(tables),
        "tables": [_table(policy, table) for table in tables[:MOST_TABLES]],
        "missing": sorted(policy.attribute_names - {name for name, _value in policy.attributes}),
        "metrics": [listed.metric.label for view in views for listed in view.metrics],
        "beyond": beyond[:10] if question else [],
        "answer": for_reader(user, Rehearsal(member, release, source=source.name).ask(question)) if may_ask else None,
    }


def _table(policy: Policy, table: Table) -> dict[str, Any]:
    name = table.full_name
    grants = policy.grants_on(name) if policy.limits_rows(name) else ()
    return {
        "name": name,
        "rules": list(dict.fromkeys(rule.written for grant in grants for rule in grant.rules)),
        "denied": [column.name for column in table.columns if not policy.can_read(name, column.name)],
        "masked": [column.name for column in table.columns if policy.is_masked(name, column.name)],
    }
