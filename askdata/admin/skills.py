"""Runs a published skill, as whoever opens the page."""

from typing import TYPE_CHECKING

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget

from agents.asking import answer_with_skill
from agents.explaining.chat import EXPLAIN, IMPACT, TRACE
from agents.explaining.running import Subject
from agents.prompts import skills_of
from agents.releases.current import published
from metadata.access.grants import visible_sources
from metadata.admin.pages import admin_page, viewer
from metadata.problems import Refusal

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

TITLES = {EXPLAIN: _("Explain a caliber"), TRACE: _("Trace lineage"), IMPACT: _("Impact of a change")}


def _name(label: "StrOrPromise", help_text: "StrOrPromise" = "") -> forms.CharField:
    return forms.CharField(
        label=label, help_text=help_text, required=False, max_length=600, widget=UnfoldAdminTextInputWidget
    )


class SkillForm(forms.Form):
    skill = forms.ChoiceField(label=_("Skill"), widget=UnfoldAdminSelectWidget)
    source = forms.ChoiceField(label=_("Source"), widget=UnfoldAdminSelectWidget)
    metric = _name(_("Metric"), _("Its name in the bundle. Give a metric or a table."))
    caliber = _name(_("Caliber"), _("Left empty, all that are in force."))
    table = _name(_("Table"))
    column = _name(_("Column"))


def run_skill(request: HttpRequest) -> HttpResponse:
    user, form, answer = viewer(request, "agents.view_skill"), SkillForm(request.GET or None), None
    skills, sources = form.fields["skill"], form.fields["source"]
    assert isinstance(skills, forms.ChoiceField) and isinstance(sources, forms.ChoiceField)
    skills.choices = list((TITLES | {name: TITLES.get(name, name) for name in skills_of(published())}).items())
    sources.choices = [(source.name, source.name) for source in visible_sources(user)]
    graph = None
    if form.is_valid():
        given = dict(form.cleaned_data)
        try:
            answer = answer_with_skill(user, given.pop("skill"), Subject(**given))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        graph = next(s.pk for s in visible_sources(user) if s.name == given["source"]) if given["table"] else None
    return admin_page(request, "admin/run_skill.html", str(_("Run a skill")), form=form, answer=answer, graph=graph)
