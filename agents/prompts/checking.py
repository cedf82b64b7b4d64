"""What is wrong with a prompt or a skill, found when it is saved and again when it is published."""

from collections.abc import Collection, Iterable, Iterator

import yaml
from pydantic import ValidationError

from agents.prompts.texts import read_skill, shipped_prompts
from agents.skills import Skill
from agents.tools import tools
from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Code, Problem, Refusal, did_you_mean

MOST_CHARACTERS = 20_000


def values_of(template: str) -> list[str]:
    from agents.prompts.sandbox import names_in  # Jinja is slow to import

    return sorted(names_in(template))


def prompt_problems(name: str, text: str) -> list[Problem]:
    """The code gives a prompt the values that its shipped text reads, so an edit can read no others."""
    try:
        used = values_of(text)
    except Refusal as refusal:
        return list(refusal.problems)
    given = values_of(shipped_prompts()[name]) if name in shipped_prompts() else used
    return list(_unknown(used, given, _("This prompt is given no value named {name}.")))


def skill_problems(text: str, own_prompts: Collection[str]) -> list[Problem]:
    if len(text) > MOST_CHARACTERS:
        return [Problem(Code.TOO_LARGE, _("A skill holds at most {count:,} characters.").format(count=MOST_CHARACTERS))]
    try:
        return list(_unfit(read_skill(text), [*shipped_prompts(), *own_prompts]))
    except ValidationError as invalid:
        return [Problem(Code.INVALID, f"{'.'.join(map(str, e['loc']))}: {e['msg']}") for e in invalid.errors()[:10]]
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        return [Problem(Code.PARSE_ERROR, _("This is not valid YAML: {reason}").format(reason=error))]
    except Refusal as refusal:
        return list(refusal.problems)


def _unfit(skill: Skill, prompts: Collection[str]) -> Iterator[Problem]:
    calls = [call for step in skill.steps for call in (step, *step.fallbacks.values())]
    yield from _unknown(skill.prompts, prompts, _("There is no prompt named {name}."))
    yield from _unknown(skill.tools, tools(), _("There is no tool named {name}."))
    yield from _unknown((call.tool for call in calls), skill.tools, _("{name} is not among this skill's tools."))
    names = [step.name for step in skill.steps]
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        yield Problem(Code.INVALID, _("Several steps are named {names}.").format(names=listed(repeated)))
    for template in (skill.output, *(argument for call in calls for argument in call.arguments.values())):
        values_of(template)


def _unknown(names: Iterable[str], known: Collection[str], message: str) -> Iterator[Problem]:
    for name in dict.fromkeys(names):
        if name not in known:
            yield Problem(Code.NOT_FOUND, message.format(name=name), did_you_mean(name, known))
