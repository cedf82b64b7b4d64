"""What users have asked AskData to remember. Nothing else is kept about them, and they can delete any of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.functional import cached_property

from agents.models import Memory
from metadata.compiled import compiled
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


@compiled
def _stored(user: int) -> QuerySet[Memory]:
    return Memory.objects.filter(user=user)


class Memories:
    """One user's, read once. Without `keeps`, changes last only as long as this object."""

    def __init__(self, user: User, *, keeps: bool = True) -> None:
        self._user, self.keeps = user, keeps

    @cached_property
    def all(self) -> list[Memory]:
        return _stored(self._user.pk)

    def about(self, source: Source) -> Remembered:
        rows = [memory for memory in self.all if memory.source_id == source.pk]
        return Remembered(
            {row.subject: row.content for row in rows if row.kind == Memory.Kind.CALIBER},
            [Meaning.model_validate(row.content) for row in rows if row.kind == Memory.Kind.MEANING],
        )

    def add_caliber(self, source: Source, definitions: Definitions, measure: Measure) -> Memory:
        description = _("Where calibers of {metric} tie, use {caliber}.").format(
            metric=definitions.metric[measure.metric].label, caliber=describe_measure(measure, definitions)
        )
        return self._add(source, Memory.Kind.CALIBER, measure.metric, measure.caliber, description)

    def add_meaning(self, source: Source, definitions: Definitions, meaning: Meaning) -> Memory:
        if len(meaning.phrase) > LONGEST_PHRASE:
            message = _("A remembered phrase has at most {limit} characters.").format(limit=LONGEST_PHRASE)
            raise refuse(Code.TOO_LARGE, message)
        content = meaning.model_dump(mode="json", exclude_defaults=True)
        return self._add(source, Memory.Kind.MEANING, meaning.phrase, content, describe_meaning(meaning, definitions))

    def drop(self, memories: Sequence[Memory]) -> None:
        self.all = [kept for kept in self.all if all(kept is not memory for memory in memories)]
        if self.keeps:
            memories_of(self._user).filter(pk__in=[memory.pk for memory in memories]).delete()

    def _add(self, source: Source, kind: str, subject: str, content: Any, description: str) -> Memory:
        others = [row for row in self.all if (row.source_id, row.kind, row.subject) != (source.pk, kind, subject)]
        if len(others) >= MOST_MEMORIES:
            message = _("I already remember {limit} things for you.").format(limit=MOST_MEMORIES)
            raise refuse(Code.TOO_LARGE, message, _("Delete some first."))
        key: dict[str, Any] = {"user": self._user, "source": source, "kind": kind, "subject": subject}
        values = {"content": content, "description": description}
        memory = Memory.objects.update_or_create(values, **key)[0] if self.keeps else Memory(**key, **values)
        self.all = [*others, memory]
        return memory


def describe_meaning(meaning: Meaning, definitions: Definitions) -> str:
    meant = [describe_filter(meaning.filter, definitions)] if meaning.filter else []
    meant += [describe_measure(meaning.measure, definitions)] if meaning.measure else []
    return _("By “{phrase}” you mean {meaning}.").format(phrase=meaning.phrase, meaning=meant[0])


def forget(user: User, pk: int) -> None:
    memories_of(user).filter(pk=pk).delete()
