"""The published calibers that cannot answer, because of the schema or a key."""

from collections.abc import Iterator
from typing import NamedTuple

from agents.releases.current import published
from metadata.models import Source
from metadata.problems import Problem
from metrics.admin.status import drift_of
from metrics.ownership import Holdings


class Stopped(NamedTuple):
    source: Source
    title: str
    problem: Problem


def stopped_calibers(own: Holdings) -> Iterator[Stopped]:
    answering = published().definitions
    for source in own.sources().filter(name__in=answering):
        drift = drift_of(source, answering[source.name], "published")
        for metric in answering[source.name].metrics:
            for caliber in metric.calibers if own.covers(source.name, metric.name) else ():
                if problem := drift.of_caliber(metric.name, caliber.name):
                    yield Stopped(source, f"{metric.label} › {caliber.label}", problem)
