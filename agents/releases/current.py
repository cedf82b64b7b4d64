"""The published release, held in memory, and the step that replaces it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import Literal

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from agents.models import Release
from agents.releases.routes import Route
from agents.releases.saved import Advice, Template
from metadata.compiled import compiled
from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.models import Source
from metadata.problems import Code, refuse
from metrics.definitions import Definitions


class EditedText(Frozen):
    """A prompt or a skill that stands in for the shipped one, or beside it."""

    text: str
    version: int


class Content(Frozen):
    """What a release holds. Releases are never rewritten, so a field that is added later needs a default."""

    version: Literal[1] = 1
    definitions: dict[str, Definitions] = {}  # by source
    routes: tuple[Route, ...] = ()
    prompts: dict[str, EditedText] = {}
    skills: dict[str, EditedText] = {}
    approved: dict[str, tuple[Template, ...]] = {}  # by source
    lessons: dict[str, tuple[Advice, ...]] = {}  # by source

    @cached_property
    def digest(self) -> str:
        return self.digest_without()

    def replacing(self, **parts: object) -> "Content":
        """Unlike `model_copy`, it does not carry the digest over."""
        return Content.model_validate({name: getattr(self, name) for name in Content.model_fields} | parts)


@dataclass(frozen=True, slots=True)
class Published:
    number: int | None  # None until something is published
    content: Content

    @property
    def definitions(self) -> Mapping[str, Definitions]:
        return self.content.definitions

    def zoned(self, source: Source) -> Source:
        """The source in this release's time zone, which for a candidate may not be the published one."""
        definitions = self.definitions.get(source.name)
        return source.as_published_in(definitions.time_zone if definitions else None)


_NOTHING = Published(None, Content())
_held: dict[tuple[int, str], Published] = {}
_loading = Lock()


def published() -> Published:
    """The same object for as long as the release stands. Another process may publish, so each call asks which."""
    latest = next(((release.number, release.digest) for release in _latest()), None)
    if latest is None:
        return _NOTHING
    with _loading:
        if latest not in _held:
            _held.clear()
            _held[latest] = Published(latest[0], content_of(Release.objects.get(number=latest[0])))
        return _held[latest]


@compiled
def _latest() -> QuerySet[Release]:
    return Release.objects.only("number", "digest")[:1]


def content_of(release: Release) -> Content:
    return Content.model_validate(release.content)


def activate(content: Content, *, after: int | None, author: User | None, note: str) -> Release:
    """Make this the release that follows number `after`, unless another one already does."""
    stored = {"version": content.version} | content.model_dump(mode="json", exclude_defaults=True)
    try:
        with transaction.atomic():
            number = (after or 0) + 1
            release = Release.objects.create(
                number=number, content=stored, digest=content.digest, author=author, note=note
            )
            _hand_down_time_zones(content)
            return release
    except IntegrityError:
        raise refuse(Code.INVALID, _("Another release was published meanwhile."), _("Publish again.")) from None


def _hand_down_time_zones(content: Content) -> None:
    zones = {name: definitions.time_zone or "" for name, definitions in content.definitions.items()}
    for name, held in Source.objects.values_list("name", "published_time_zone"):
        if (zone := zones.get(name, "")) != held:
            Source.objects.filter(name=name).update(published_time_zone=zone)
