"""What a candidate must meet before any case runs. Nobody can override these."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from agents.releases.current import Content, Published
from agents.releases.drafts import PARTS
from metadata.language import gettext as _
from metadata.models import Source
from metadata.problems import Problem, Refusal
from metadata.snapshots import catalog_of
from metadata.sources import get_source
from metrics.definitions import Definitions
from metrics.health import KeyFinding, check_keys, record_keys
from metrics.validation import validate
from metrics.values import read_values

Findings = dict[Source, list[KeyFinding]]


def check_candidate(candidate: Content, current: Published, also: Iterable[str] = ()) -> Findings:
    """Checks the sources that it changes, and `also` these, and reads the values that their questions will need."""
    # All parts, since one can name another.
    has_new_parts = any(getattr(candidate, name) != getattr(current.content, name) for name in PARTS)
    if has_new_parts and (problems := [problem for part in PARTS.values() for problem in part.problems(candidate)]):
        raise Refusal(*problems)
    changed = {
        get_source(name): definitions
        for name, definitions in candidate.definitions.items()
        if name in also or definitions != current.definitions.get(name)
    }
    findings = {source: _check(source, definitions, current) for source, definitions in changed.items()}
    for source, definitions in changed.items():
        read_values(source, definitions)
    return findings


def without_deleted_sources(content: Content) -> Content:
    sources = set(Source.objects.values_list("name", flat=True))
    return content.replacing(definitions={name: each for name, each in content.definitions.items() if name in sources})


def _check(source: Source, definitions: Definitions, current: Published) -> list[KeyFinding]:
    """Definitions must fit the schema, and their keys the data."""
    if problems := validate(definitions, catalog_of(source)):
        raise Refusal(*problems)
    findings = check_keys(source, definitions)
    # Where the published dataset is the same one, what was found holds for today's answers too.
    if answering := current.definitions.get(source.name):
        record_keys(source, answering, findings)
    if problems := list(_key_problems(findings)):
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
