"""The conflicts among the drafts that a person curates."""

from collections.abc import Iterator
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from metadata.admin.pages import admin_page, viewer
from metadata.catalog import Engine
from metadata.models import Source
from metrics import models
from metrics.admin.curated import holdings
from metrics.conflicts import Conflict, Party, find_conflicts
from metrics.drafts import Drafts, drafts_of
from metrics.models.draft import Draft
from metrics.ownership import Holdings

MOST_SHOWN = 100
_MODELS: dict[str, type[Draft]] = {
    "metric": models.Metric,
    "caliber": models.Metric,
    "dimension": models.Dimension,
    "value": models.Dimension,
    "term": models.Term,
    "period": models.NamedPeriod,
}


class Held(NamedTuple):
    drafts: Drafts
    conflict: Conflict

    @property
    def source(self) -> Source:
        return self.drafts.source

    def row(self, party: Party) -> Draft:
        rows = self.drafts.rows(_MODELS[party.kind], self.source)
        row = next(row for row in rows if row.identity == (party.metric or party.name))
        calibers = self.drafts.rows(models.Caliber, row) if party.kind == "caliber" else []
        return next((caliber for caliber in calibers if caliber.identity == party.name), row)


def conflicts_of(own: Holdings) -> Iterator[Held]:
    for drafts in drafts_of(own.sources()):
        source = drafts.source
        for conflict in find_conflicts(drafts.definitions(), Engine(source.engine), source.today()):
            if any(own.covers(source.name, party.metric) for party in conflict.parties):
                yield Held(drafts, conflict)


def conflicts_page(request: HttpRequest) -> HttpResponse:
    viewer(request, "metrics.view_caliber")
    own = holdings(request)
    found = list(conflicts_of(own))
    kinds = {
        "tie": (
            _("Calibers of equal level"),
            _("People outside their departments are asked which one they mean. Raise one, or let one expire."),
        ),
        "name": (_("One name for two things"), _("The name cannot be read with certainty. Take it from one of them.")),
        "expression": (
            _("Two metrics with the same expression"),
            _("They will drift apart when only one is edited. Keep one, and give it the other's names."),
        ),
    }
    sections = []
    for kind, (title, advice) in kinds.items():
        held = [each for each in found if each.conflict.kind == kind]
        shown = [(each, [_shown(each, party, own) for party in each.conflict.parties]) for each in held[:MOST_SHOWN]]
        sections.append({"kind": kind, "title": title, "advice": advice, "count": len(held), "shown": shown})
    return admin_page(request, "admin/metrics/conflicts.html", _("Conflicts"), sections=sections)


def _shown(held: Held, party: Party, own: Holdings) -> dict[str, object]:
    row, is_theirs = held.row(party), own.covers(held.source.name, party.metric)
    link = reverse(f"admin:metrics_{row._meta.model_name}_change", args=[row.pk]) if is_theirs else ""
    return {"party": party, "kind": row._meta.verbose_name, "link": link}
