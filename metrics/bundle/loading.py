"""Bundles into a source's drafts and access, and out again."""

from dataclasses import dataclass, replace
from pathlib import Path

from django.db import transaction

from metadata.language import gettext as _
from metadata.models import Source
from metadata.problems import Code, Problem, Refusal, refuse
from metadata.snapshots import catalog_of
from metadata.sources import get_source
from metrics.access import check_grants, grant_entries, save_grants
from metrics.bundle.document import Node
from metrics.bundle.reading import FORMAT, Bundle, read_bundle
from metrics.bundle.writing import write_bundle
from metrics.drafts import Changes, draft_definitions, save_drafts
from metrics.validation import validate

MAX_MEGABYTES = 10


@dataclass(frozen=True, slots=True)
class CheckedBundle:
    source: Source
    content: Bundle
    root: Node  # for the lines of problems that are found later


def open_bundle(path: Path) -> CheckedBundle:
    """Read and check a file. Nothing is saved."""
    try:
        with path.expanduser().open("rb") as file:
            content = file.read(MAX_MEGABYTES * 2**20 + 1)
    except OSError as error:
        message = _("The file {path} cannot be read: {reason}.").format(path=path, reason=error.strerror)
        raise refuse(Code.NOT_FOUND, message) from None
    if len(content) > MAX_MEGABYTES * 2**20:
        raise refuse(Code.TOO_LARGE, _("A bundle can be at most {limit} MB.").format(limit=MAX_MEGABYTES))
    bundle, root = read_bundle(content, _problems)
    return CheckedBundle(get_source(bundle.source), bundle, root)


def _problems(bundle: Bundle) -> list[Problem]:
    try:
        source = get_source(bundle.source)
    except Refusal as refusal:
        return [replace(refusal.problem, path=("source",))]
    definitions = bundle.definitions
    problems = validate(definitions, catalog_of(source))
    # Row rules travel along the joins, so they can be judged only once those are sound.
    if bundle.access and not any(problem.path[0] == "datasets" for problem in problems):
        problems += check_grants(source, definitions, bundle.access)
    return problems


@transaction.atomic
def save_bundle(bundle: CheckedBundle) -> Changes:
    definitions = bundle.content.definitions
    changes = save_drafts(bundle.source, definitions, reason="load_bundle")
    if bundle.content.access is not None:
        save_grants(bundle.source, definitions, bundle.content.access)
    return changes


def dump_bundle(source: Source) -> str:
    return write_bundle(Bundle(format=FORMAT, access=grant_entries(source), **dict(draft_definitions(source))))
