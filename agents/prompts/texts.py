"""The text that is in force for each prompt and skill."""

from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path

import yaml

from agents.releases.current import EditedText, Published
from agents.releases.skills import Skill
from metadata.language import gettext as _
from metadata.problems import Code, did_you_mean, refuse

SHIPPED = Path(__file__).with_name("shipped")


def shipped_prompts() -> dict[str, str]:
    return _files(SHIPPED, are_skills=False)


def shipped_skills() -> dict[str, str]:
    return _files(SHIPPED, are_skills=True)


def render(release: Published, name: str, /, **values: object) -> str:
    """Values are only ever text: whatever they hold, they are not read as a template."""
    from agents.prompts.sandbox import fill  # Jinja is slow to import

    return fill(_prompt(release, name), values)


def prompt_version(release: Published, name: str) -> str:
    """For traces: such as `v3` for an edited prompt, and `shipped-1a2b3c4d` for a file."""
    return _version(release.content.prompts.get(name) or _prompt(release, name))


def skill_of(release: Published, name: str) -> tuple[Skill, str]:
    """The skill that is in force, and its version."""
    if (found := release.content.skills.get(name) or shipped_skills().get(name)) is None:
        message = _("There is no skill named {name}.").format(name=name)
        raise refuse(Code.NOT_FOUND, message, did_you_mean(name, [*shipped_skills(), *release.content.skills]))
    return read_skill(found if isinstance(found, str) else found.text), _version(found)


def skills_of(release: Published) -> dict[str, Skill]:
    edited = {name: skill.text for name, skill in release.content.skills.items()}
    return {name: read_skill(text) for name, text in (shipped_skills() | edited).items()}


@lru_cache(maxsize=64)
def read_skill(text: str) -> Skill:
    return Skill.model_validate(yaml.safe_load(text))


def _version(text: EditedText | str) -> str:
    return "shipped-" + sha256(text.encode()).hexdigest()[:8] if isinstance(text, str) else f"v{text.version}"


def _prompt(release: Published, name: str) -> str:
    if edited := release.content.prompts.get(name):
        return edited.text
    if name not in shipped_prompts():
        raise refuse(Code.NOT_FOUND, _("There is no prompt named {name}.").format(name=name))
    return shipped_prompts()[name]


@cache
def _files(folder: Path, *, are_skills: bool) -> dict[str, str]:
    paths = [path for path in sorted(folder.glob("[a-z]*.*")) if (path.suffix == ".yaml") == are_skills]
    return {path.stem: path.read_text(encoding="utf-8").strip() for path in paths}
