"""A release's content as a flat mapping, with a place for each thing that can be published by itself."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from agents.releases.current import Content
from metadata.frozen import Frozen
from metrics.definitions import Definitions

# The field that holds each kind: of `Definitions`, and of `Content`.
SECTIONS = {"dataset": "datasets", "dimension": "dimensions", "metric": "metrics", "term": "terms", "period": "periods"}
PART_FIELDS = {"route": "routes", "prompt": "prompts", "skill": "skills", "approved": "approved", "lesson": "lessons"}


class Place(NamedTuple):
    kind: str  # "calendar", "caliber", or a key of SECTIONS or PART_FIELDS
    source: str = ""  # empty for what all sources share
    metric: str = ""  # for a metric and its calibers
    name: str = ""


def flatten(content: Content) -> dict[Place, Frozen]:
    """A metric comes without its calibers, and a calendar is `Definitions` with nothing else in it."""
    flat = dict(pair for definitions in content.definitions.values() for pair in _definitions(definitions))
    flat |= {Place("route", name=f"{route.role} {route.is_fallback}"): route for route in content.routes}
    flat |= {Place("prompt", name=name): text for name, text in content.prompts.items()}
    flat |= {Place("skill", name=name): text for name, text in content.skills.items()}
    flat |= {Place("approved", source, name=q.key): q for source, queries in content.approved.items() for q in queries}
    flat |= {Place("lesson", source, name=a.text): a for source, advice in content.lessons.items() for a in advice}
    return flat


def _definitions(definitions: Definitions) -> Iterator[tuple[Place, Frozen]]:
    source = definitions.source
    if definitions.time_zone or definitions.fiscal_year_start:
        yield Place("calendar", source), definitions.replacing(**dict.fromkeys(SECTIONS.values(), ()))
    yield from ((Place("dataset", source, name=each.name), each) for each in definitions.datasets)
    yield from ((Place("dimension", source, name=each.name), each) for each in definitions.dimensions)
    for metric in definitions.metrics:
        yield Place("metric", source, metric.name, metric.name), metric.but(calibers=())
        yield from ((Place("caliber", source, metric.name, each.name), each) for each in metric.calibers)
    yield from ((Place("term", source, name=each.name), each) for each in definitions.terms)
    yield from ((Place("period", source, name=each.names[0]), each) for each in definitions.periods)


def rebuild(content: Content, flat: Mapping[Place, Any], sources: set[str]) -> Content:
    """`content` with what `flat` holds. Only the definitions of `sources` are made anew: caches know the others."""
    held: dict[tuple[str, str], dict[Place, Any]] = defaultdict(dict)
    for place, value in flat.items():
        held[place.kind, place.source][place] = value

    def by_source(wanted: str) -> dict[str, tuple[Any, ...]]:
        return {source: tuple(values.values()) for (kind, source), values in held.items() if kind == wanted and values}

    return content.replacing(
        definitions=content.definitions | {source: _rebuilt(source, held) for source in sorted(sources)},
        routes=tuple(held["route", ""].values()),
        prompts={place.name: text for place, text in held["prompt", ""].items()},
        skills={place.name: text for place, text in held["skill", ""].items()},
        approved=by_source("approved"),
        lessons=by_source("lesson"),
    )


def _rebuilt(source: str, held: Mapping[tuple[str, str], dict[Place, Any]]) -> Definitions:
    calibers = defaultdict(list)
    for place, caliber in held["caliber", source].items():
        calibers[place.metric].append(caliber)
    sections = {field: list(held[kind, source].values()) for kind, field in SECTIONS.items()}
    sections["metrics"] = [metric.but(calibers=tuple(calibers[metric.name])) for metric in sections["metrics"]]
    calendar: Definitions = next(iter(held["calendar", source].values()), Definitions(source=source))
    return calendar.replacing(**sections)
