"""What users have asked AskData to remember. Nothing else is kept about them, and they can delete any of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import QuerySet

from agents.models import Memory
from metadata.language import gettext as _
from metadata.models import Source
from metadata.problems import Code, refuse
from metrics.definitions import Definitions
from metrics.query import Measure
from metrics.reading.outcomes import Meaning
from metrics.wording import describe_filter, describe_measure

MOST_MEMORIES = 200
LONGEST_PHRASE = 40


@dataclass(frozen=True, slots=True)
class Remembered:
    calibers: Mapping[str, str]  # by metric
    meanings: Sequence[Meaning]


def memories_of(user: User) -> QuerySet[Memory]:
    return Memory.objects.filter(user=user)


def remembered_by(user: User, source: Source) -> Remembered:
    rows = list(memories_of(user).filter(source=source).values_list("kind", "subject", "content"))
    return Remembered(
        {subject: content for kind, subject, content in rows if kind == Memory.Kind.CALIBER},
        [Meaning.model_validate(content) for kind, _subject, content in rows if kind == Memory.Kind.MEANING],
    )


def remember_caliber(user: User, source: Source, definitions: Definitions, measure: Measure) -> Memory:
    description = _("Where calibers of {metric} tie, use {caliber}.").format(
        metric=definitions.metric[measure.metric].label, caliber=describe_measure(measure, definitions)
    )
    return _store(user, source, Memory.Kind.CALIBER, measure.metric, measure.caliber, description)


def remember_meaning(user: User, source: Source, definitions: Definitions, meaning: Meaning) -> Memory:
    if len(meaning.phrase) > LONGEST_PHRASE:
        raise refuse(
            Code.TOO_LARGE, _("A remembered phrase has at most {limit} characters.").format(limit=LONGEST_PHRASE)
        )
    content = meaning.model_dump(mode="json", exclude_defaults=True)
    return _store(user, source, Memory.Kind.MEANING, meaning.phrase, content, describe_meaning(meaning, definitions))


def describe_meaning(meaning: Meaning, definitions: Definitions) -> str:
    meant = [describe_filter(meaning.filter, definitions)] if meaning.filter else []
    meant += [describe_measure(meaning.measure, definitions)] if meaning.measure else []
    return _("By “{phrase}” you mean {meaning}.").format(phrase=meaning.phrase, meaning=meant[0])


def forget(user: User, pk: int) -> None:
    memories_of(user).filter(pk=pk).delete()


def _store(user: User, source: Source, kind: str, subject: str, content: object, description: str) -> Memory:
    if memories_of(user).exclude(source=source, kind=kind, subject=subject).count() >= MOST_MEMORIES:
        message = _("I already remember {limit} things for you.").format(limit=MOST_MEMORIES)
        raise refuse(Code.TOO_LARGE, message, _("Delete some first."))
    values = {"content": content, "description": description}
    return Memory.objects.update_or_create(values, user=user, source=source, kind=kind, subject=subject)[0]
