"""The checklist of definitions drafted from a source's schema."""

from collections.abc import Iterator
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from agents.curating.naming import with_model_names
from agents.gateway import Gateway
from agents.releases.current import published
from askdata.admin.onboarding.pages import own_source, page, sealed, unsealed
from metadata.admin.pages import viewer
from metadata.models import Source
from metadata.problems import Refusal
from metrics.definitions import Definitions
from metrics.drafting.merging import SECTIONS
from metrics.drafts import draft_definitions
from metrics.proposals import accept, propose, suggested


def checklist(request: HttpRequest, pk: int) -> HttpResponse:
    source = own_source(request, pk, "metrics.add_dataset", "metrics.add_dimension", "metrics.add_metric")
    if request.method == "POST":
        return _accept(request, source)
    title, patterns = _("Draft definitions for {source}").format(source=source), request.GET.get("tables", "")
    try:
        draft = propose(source, patterns.replace("，", " ").replace(",", " ").split())
    except Refusal as refusal:
        return page(request, "checklist", title, source=source, patterns=patterns, problems=refusal.problems)
    release = published()
    draft = with_model_names(draft, draft_definitions(source), Gateway(viewer(request), release), release)
    shown = {"groups": list(_groups(draft.definitions)), "notes": draft.notes}
    content = sealed(draft.definitions.model_dump(mode="json"), source)
    return page(request, "checklist", title, source=source, patterns=patterns, sealed=content, **shown)


def _accept(request: HttpRequest, source: Source) -> HttpResponse:
    new = Definitions.model_validate(unsealed(request, source))
    try:
        added = accept(source, new, {(key, name) for key in SECTIONS for name in request.POST.getlist(key)})
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(request.get_full_path())
    message = _("Added as drafts: {datasets} datasets, {dimensions} dimensions and {metrics} metrics.")
    messages.success(request, message.format(**{key: len(getattr(added, key)) for key in SECTIONS}))
    return redirect("admin:metrics_metric_changelist")


def _groups(new: Definitions) -> Iterator[dict[str, Any]]:
    """One for each dataset, be it new or the owners' own."""
    ticked = suggested(new)
    owners = [*new.dataset, *(d.dataset for d in new.dimensions), *(m.calibers[0].dataset for m in new.metrics)]
    for name in dict.fromkeys(owners):
        yield {
            "name": name,
            "dataset": new.dataset.get(name or ""),
            "metrics": [(m, ("metrics", m.name) in ticked) for m in new.metrics if m.calibers[0].dataset == name],
            "dimensions": [(d, ("dimensions", d.name) in ticked) for d in new.dimensions if d.dataset == name],
        }
