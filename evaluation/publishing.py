"""The one way in which drafts come to answer questions."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from filelock import FileLock

from agents.drafts import PARTS
from agents.releases import Content, Published, activate, published
from metadata.language import gettext as _
from metadata.models import Source
from metadata.problems import Problem, Refusal
from metadata.snapshots import catalog_of
from metadata.sources import get_source
from metrics.bundle.loading import CheckedBundle, save_bundle
from metrics.bundle.reading import located
from metrics.definitions import Definitions
from metrics.drafts import Changes
from metrics.health import KeyFinding, check_keys, record_keys
from metrics.validation import validate
from metrics.values import read_values


@dataclass(frozen=True, slots=True)
class Publication:
    number: int | None
    is_new: bool  # false when the published release already said the same


def publish(
    changes: Iterable[Definitions] = (),
    *,
    parts: Mapping[str, object] | None = None,
    author: User | None = None,
    note: str = "",
    alongside: Callable[[], object] = lambda: None,
) -> Publication:
    """Publish these sources' definitions and these `parts` (see `agents.drafts`), and keep the rest as it is.

    A Refusal leaves the release as it was.
    `alongside` runs in the transaction that activates the release, so that both happen or neither does.
    """
    changed = {get_source(definitions.source): definitions for definitions in changes}
    # Publishers on this machine take turns. Against one on another machine, `activate` refuses.
    with FileLock(settings.ASKDATA_HOME / "publish.lock"):
        current = published()
        candidate = _candidate(current, changed).replacing(**(parts or {}))
        # All of them, since one part can name another.
        if parts and (problems := [problem for part in PARTS.values() for problem in part.problems(candidate)]):
            raise Refusal(*problems)
        findings = {source: _check(source, definitions, current) for source, definitions in changed.items()}
        for source, definitions in changed.items():
            read_values(source, definitions)
        is_new = candidate.digest != current.content.digest
        with transaction.atomic():
            alongside()
            number = (
                activate(candidate, after=current.number, author=author, note=note).number if is_new else current.number
            )
            for source, definitions in changed.items():
                record_keys(source, definitions, findings[source])
    return Publication(number, is_new)


def publish_bundle(bundle: CheckedBundle) -> tuple[Changes, Publication]:
    """Save a bundle's drafts and access and publish it: all three, or none."""
    saved: list[Changes] = []
    try:
        publication = publish([bundle.content.definitions], alongside=lambda: saved.append(save_bundle(bundle)))
    except Refusal as refusal:
        raise Refusal(*located(refusal.problems, bundle.root)) from None
    return saved[0], publication


def _candidate(current: Published, changed: Mapping[Source, Definitions]) -> Content:
    sources = set(Source.objects.values_list("name", flat=True))
    kept = {name: definitions for name, definitions in current.definitions.items() if name in sources}
    return current.content.replacing(definitions=kept | {source.name: draft for source, draft in changed.items()})


def _check(source: Source, definitions: Definitions, current: Published) -> list[KeyFinding]:
    """The gate: definitions must fit the schema, and their keys the data."""
    if problems := validate(definitions, catalog_of(source)):
        raise Refusal(*problems)
    findings = check_keys(source, definitions)
    if problems := list(_key_problems(findings)):
        # Where the published dataset is the same one, today's answers are at risk too.
        if answering := current.definitions.get(source.name):
            record_keys(source, answering, findings)
        raise Refusal(*problems)
    return findings


def _key_problems(findings: list[KeyFinding]) -> Iterator[Problem]:
    for index, found in enumerate(findings):
        path = ("datasets", index, "key")
        if found.fault:
            problem = found.fault.problem(found.dataset.name, found.dataset.key)
            advice = _("Repair the data or the key. This query finds the rows: {sql}")
            yield replace(problem, path=path, suggestion=advice.format(sql=found.sql))
        elif found.obstacle:
            message = _("The key of {dataset} could not be checked.").format(dataset=found.dataset.name)
            yield Problem(found.obstacle.code, message, str(found.obstacle), path)
