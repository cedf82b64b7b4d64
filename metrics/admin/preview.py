"""What a caliber would compute, while it is still being typed."""

from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.core.exceptions import NON_FIELD_ERRORS
from django.urls import reverse

from metadata.models import Source
from metadata.problems import Refusal
from metrics.admin.forms import DraftForm
from metrics.drafts import Drafts
from metrics.figures import Figures
from metrics.inspecting import asker_for, bare_sql, day_in_force
from metrics.query import Measure, MetricQuery
from metrics.querying import run_request


@dataclass
class Preview:
    problems: list[tuple[str, str]] = field(default_factory=list)  # a field's label, and what is wrong with it
    sql: str = ""
    figures: Figures | None = None
    obstacle: str = ""  # why there is no number


def preview(form: DraftForm, user: User) -> Preview:
    """Nothing is saved, and the number is read under the user's own access."""
    if not form.is_valid():
        labels = {NON_FIELD_ERRORS: ""} | {bound.name: str(bound.label) for bound in form}
        return Preview([(labels[name], str(text)) for name, texts in form.errors.items() for text in texts])
    source, caliber = form.page.source, form.instance
    drafts = Drafts(source)
    drafts.put(caliber)
    definitions, today = drafts.definitions(), day_in_force(caliber, source)
    request = MetricQuery(measures=(Measure(metric=caliber.metric.name, caliber=caliber.name),))
    try:
        figures = run_request(request, definitions, source, user, asker=asker_for(user), today=today)
    except Refusal as refusal:
        found = Preview(obstacle=str(refusal))
        with suppress(Refusal):
            found.sql = bare_sql(request, definitions, source, user, today)
        return found
    return Preview(sql=figures.sql, figures=figures)


def effect_link(source: Source, measure: Measure) -> str:
    """The page that sets a saved draft beside what is published."""
    named = urlencode({"metric": measure.metric, "caliber": measure.caliber})
    return f"{reverse('admin:agents_release_effect', args=[source.pk])}?{named}"
