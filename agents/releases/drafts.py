"""The drafts of the parts of a release that are published whole. A source's definitions are in `metrics.drafts`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from agents.approved import releasing
from agents.models import ModelRoute, Prompt, Skill
from agents.models.prompts import ShippedText
from agents.prompts.checking import prompt_problems, skill_problems
from agents.prompts.texts import shipped_prompts, shipped_skills
from agents.releases.current import Content, EditedText
from agents.releases.routes import Route
from metadata.problems import Problem

Described = dict[str, dict[str, str]]  # each entry's fields by their labels, under its title


@dataclass(frozen=True, slots=True)
class Part:
    title: StrOrPromise
    draft: Callable[[], Any]  # the value of its field in `Content`
    describe: Callable[[Content], Described]
    problems: Callable[[Content], Iterable[Problem]] = lambda content: ()


def _draft_routes() -> tuple[Route, ...]:
    return tuple(row.as_route() for row in ModelRoute.objects.select_related("endpoint"))


def _describe_routes(content: Content) -> Described:
    return {
        str(ModelRoute(role=route.role, is_fallback=route.is_fallback)): ModelRoute.described(route)
        for route in content.routes
    }


def _edited(model: type[ShippedText]) -> dict[str, EditedText]:
    rows = model._default_manager.all()
    return {row.name: EditedText(text=row.text, version=row.version) for row in rows if row.is_edited}


def _describe_texts(edited: Mapping[str, EditedText], shipped: Mapping[str, str]) -> Described:
    version, text = str(_("version")), str(_("text"))
    return {name: {version: str(_("Shipped")), text: words} for name, words in shipped.items()} | {
        name: {version: str(own.version), text: own.text} for name, own in edited.items()
    }


def _prompt_problems(content: Content) -> Iterable[Problem]:
    for name, prompt in content.prompts.items():
        yield from _named(name, prompt_problems(name, prompt.text))


def _skill_problems(content: Content) -> Iterable[Problem]:
    for name, skill in content.skills.items():
        yield from _named(name, skill_problems(skill.text, content.prompts, any_outside=True))


def _named(name: str, problems: Iterable[Problem]) -> Iterable[Problem]:
    return (Problem(problem.code, f"{name}: {problem}") for problem in problems)


# By the name of the field in `Content`.
PARTS = {
    "approved": Part(
        _("Approved queries"), releasing.draft_approved, releasing.describe_approved, releasing.approved_problems
    ),
    "lessons": Part(_("Lessons"), releasing.draft_lessons, releasing.describe_lessons),
    "routes": Part(_("Model routes"), _draft_routes, _describe_routes),
    "prompts": Part(
        _("Prompts"),
        lambda: _edited(Prompt),
        lambda content: _describe_texts(content.prompts, shipped_prompts()),
        _prompt_problems,
    ),
    "skills": Part(
        _("Skills"),
        lambda: _edited(Skill),
        lambda content: _describe_texts(content.skills, shipped_skills()),
        _skill_problems,
    ),
}


def draft_parts(names: Iterable[str] = PARTS) -> dict[str, Any]:
    """For `Content.replacing` and `publish`."""
    return {name: PARTS[name].draft() for name in names}
