"""The skills, and running one."""

from django.contrib.auth.models import User

from agents import asking
from agents.answers import Answer
from agents.explaining.running import Name, Subject
from agents.prompts.texts import skill_of, skills_of
from agents.releases.current import published
from agents.tools import Scope
from agents.tools.arguments import Today
from askdata.api.endpoints import endpoint
from metadata.frozen import Frozen


class Nothing(Frozen):
    pass


class ListedSkill(Frozen):
    name: str
    version: str
    description: str


class Skills(Frozen):
    skills: list[ListedSkill]


class SkillCall(Subject):
    skill: Name
    today: Today | None = None


@endpoint("GET", Scope.METADATA)
def skills(user: User, given: Nothing) -> Skills:
    """The skills of the published release."""
    release = published()
    listing = (
        ListedSkill(name=name, version=skill_of(release, name)[1], description=skill.description)
        for name, skill in skills_of(release).items()
    )
    return Skills(skills=list(listing))


@endpoint("POST", Scope.METADATA)
def run_skill(user: User, given: SkillCall) -> Answer:
    """Run a skill on a metric, a caliber, a table or a column. The report is the answer's `explanation`."""
    subject = Subject(**{name: getattr(given, name) for name in Subject.model_fields})
    return asking.answer_with_skill(user, given.skill, subject, today=given.today)
