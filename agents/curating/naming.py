"""A model's names and descriptions for drafted definitions. It sees no stored value and changes no calculation."""

import json
from collections.abc import Iterator, Sequence
from hashlib import sha256

from pydantic import BaseModel

from agents.gateway import Gateway, messages_of
from agents.prompts import render
from agents.releases.current import Published
from agents.releases.routes import Role
from metadata.language import gettext as _
from metadata.problems import Refusal
from metrics.definitions import Definitions, Dimension, Metric
from metrics.drafting.schema import Draft
from metrics.text import normalise

BATCH = 25
MOST_NAMES = 6
LONGEST_NAME = 40
LONGEST_DESCRIPTION = 300


class Naming(BaseModel):
    id: int
    names: list[str] = []
    description: str = ""


class Namings(BaseModel):
    items: list[Naming]


def with_model_names(draft: Draft, own: Definitions, gateway: Gateway, release: Published) -> Draft:
    """The draft as it was, if no model is routed. A name that already stands for something is not given again."""
    if not gateway.has(Role.PLAN):
        return draft
    new, notes = draft.definitions, draft.notes
    entries: list[Dimension | Metric] = [*new.metrics, *new.dimensions]
    known = (*entries, *own.metrics, *own.dimensions, *own.terms)
    taken = {normalise(name) for entry in known for name in (entry.name, *entry.names)}
    try:
        for naming in _ask(tuple(entries), gateway, release):
            entries[naming.id] = _named(entries[naming.id], naming, taken)
    except Refusal as refusal:
        notes += (_("The model did not name everything. {reason}").format(reason=refusal),)
    count = len(new.metrics)
    return Draft(new.replacing(metrics=entries[:count], dimensions=entries[count:]), notes)


def _ask(entries: Sequence[Dimension | Metric], gateway: Gateway, release: Published) -> Iterator[Naming]:
    for start in range(0, len(entries), BATCH):
        batch = dict(enumerate(entries[start : start + BATCH], start))
        items = [{"id": at} | entry.model_dump(mode="json", exclude_defaults=True) for at, entry in batch.items()]
        data = json.dumps(items, ensure_ascii=False).replace("<", "\\u003c")
        messages = messages_of(render(release, "naming"), f"<data>{data}</data>")
        reply = gateway.structured(Role.PLAN, messages, Namings, key=sha256(data.encode()).hexdigest())
        yield from {naming.id: naming for naming in reply.items if naming.id in batch}.values()


def _named(entry: Dimension | Metric, naming: Naming, taken: set[str]) -> Dimension | Metric:
    names = list(entry.names)
    for name in map(str.strip, naming.names[:MOST_NAMES]):
        if 1 < len(name) <= LONGEST_NAME and name.isprintable() and normalise(name) not in taken:
            taken.add(normalise(name))
            names.append(name)
    update: dict[str, object] = {"names": tuple(names)}
    description = naming.description.strip()
    if isinstance(entry, Metric) and 0 < len(description) <= LONGEST_DESCRIPTION and description.isprintable():
        (caliber,) = entry.calibers
        update["calibers"] = (caliber.but(definition=f"{description} {caliber.definition}"),)
    return entry.model_copy(update=update)
