"""Approved queries and lessons as parts of a release."""

from collections import defaultdict
from collections.abc import Iterator

from django.utils.translation import gettext as _

from agents.approved.checking import template_problems
from agents.models import Lesson, SavedRequest
from agents.releases.current import Content, published
from agents.releases.saved import Advice, Template
from agents.source_view import no_definitions
from metadata.models import Source
from metadata.problems import Code, Problem
from metadata.snapshots import catalog_of


def draft_approved() -> dict[str, tuple[Template, ...]]:
    found: dict[str, tuple[Template, ...]] = defaultdict(tuple)
    for row in SavedRequest.objects.filter(purpose=SavedRequest.Purpose.APPROVED).select_related("source"):
        found[row.source.name] += (row.template,)
    return dict(sorted(found.items()))


def draft_lessons() -> dict[str, tuple[Advice, ...]]:
    found: dict[str, tuple[Advice, ...]] = defaultdict(tuple)
    for row in Lesson.objects.filter(user=None).select_related("source"):
        found[row.source.name] += (row.advice,)
    return dict(sorted(found.items()))


def describe_approved(content: Content) -> dict[str, dict[str, str]]:
    return {
        f"{source} › {each.phrasings[0]}": {
            _("question"): "\n".join(each.phrasings),
            _("SQL"): each.sql,
            _("typed request"): each.request.model_dump_json(exclude_defaults=True) if each.request else "",
            _("note"): each.note,
        }
        for source, templates in content.approved.items()
        for each in templates
    }


def describe_lessons(content: Content) -> dict[str, dict[str, str]]:
    return {
        f"{source} › {each.text}": {_("tables"): ", ".join(each.tables)}
        for source, lessons in content.lessons.items()
        for each in lessons
    }


def approved_problems(content: Content) -> Iterator[Problem]:
    """Of those that are new or changed. One that a schema change has broken since must not hold back other work."""
    answering = {each.key: each for templates in published().content.approved.values() for each in templates}
    for source in Source.objects.filter(name__in=content.approved):
        definitions = content.definitions.get(source.name) or no_definitions(source.name)
        for template in content.approved[source.name]:
            if answering.get(template.key) != template:
                problems = template_problems(template, definitions, catalog_of(source), source.today())
                yield from (Problem(Code.INVALID, f"{template.phrasings[0]}: {problem}") for problem in problems)
