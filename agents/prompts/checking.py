"""What is wrong with a prompt or a skill, found when it is saved and again when it is published."""

from collections.abc import Collection, Iterable, Iterator
from itertools import filterfalse

import yaml
from pydantic import ValidationError

from agents.explaining.wordings import SLOTS, is_sound
from agents.outside.form import is_outside
from agents.prompts.texts import read_skill, shipped_prompts
from agents.releases.skills import Skill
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


def skill_problems(text: str, own_prompts: Collection[str], *, any_outside: bool = False) -> list[Problem]:
    """With `any_outside`, an outside tool may be off: a change on its server must not hold up a release."""
    if len(text) > MOST_CHARACTERS:
        return [Problem(Code.TOO_LARGE, _("A skill holds at most {count:,} characters.").format(count=MOST_CHARACTERS))]
    try:
        return list(_unfit(read_skill(text), [*shipped_prompts(), *own_prompts], any_outside))
    except ValidationError as invalid:
        return [Problem(Code.INVALID, f"{'.'.join(map(str, e['loc']))}: {e['msg']}") for e in invalid.errors()[:10]]
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        return [Problem(Code.PARSE_ERROR, _("This is not valid YAML: {reason}").format(reason=error))]
    except Refusal as refusal:
        return list(refusal.problems)


def _unfit(skill: Skill, prompts: Collection[str], any_outside: bool) -> Iterator[Problem]:
    calls = [call for step in skill.steps for call in step.calls]
    yield from _unknown(skill.prompts, prompts, _("There is no prompt named {name}."))
    own = [name for name, tool in tools().items() if not tool.is_request]
    yield from _unknown(filterfalse(is_outside, skill.tools), own, _("There is no tool named {name}."))
    if not any_outside and (outside := list(filter(is_outside, skill.tools))):
        yield from _unknown(outside, tools(outside=True), _("No outside tool named {name} is picked."))
    yield from _unknown((call.tool for call in calls), skill.tools, _("{name} is not among this skill's tools."))
    names = [step.name for step in skill.steps]
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        yield Problem(Code.INVALID, _("Several steps are named {names}.").format(names=listed(repeated)))
    values_of(skill.output)
    read = {name for call in calls for argument in call.arguments.values() for name in values_of(argument)}
    for step in skill.steps:
        if step.may_go_outside and step.name in read:
            message = _("The step {name} calls an outside tool, so no argument may read its result.")
            yield Problem(Code.NOT_ALLOWED, message.format(name=step.name))
    for wording in filterfalse(is_sound, skill.asks):
        message = _("The wording “{wording}” needs words of its own, and may hold each of these once: {slots}.")
        yield Problem(Code.INVALID, message.format(wording=wording, slots=listed(f"{{{slot}}}" for slot in SLOTS)))


def _unknown(names: Iterable[str], known: Collection[str], message: str) -> Iterator[Problem]:
    for name in dict.fromkeys(names):
        if name not in known:
            yield Problem(Code.NOT_FOUND, message.format(name=name), did_you_mean(name, known))
