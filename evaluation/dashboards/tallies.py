"""The figures of a set of results."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import ceil
from typing import Any, NamedTuple

from django.db.models import QuerySet

from agents.context import Step
from agents.models import Trace
from evaluation.models import Result, Verdict

NO_QUERY = 5  # the rung of a reply that ran none
_BULKY = ("asked", "answers", "reference_sql", "reference_rows", "reference_error", "used", "replaced_case")


class Rate(NamedTuple):
    hits: int
    of: int

    @classmethod
    def among(cls, outcomes: Iterable[bool | None]) -> "Rate":
        """An absent outcome is neither a hit nor a miss."""
        counts = Counter(outcomes)
        return cls(counts[True], counts[True] + counts[False])

    @property
    def value(self) -> Decimal | None:
        return round(Decimal(self.hits) / self.of, 6) if self.of else None


@dataclass(frozen=True, slots=True)
class Tally:
    """An answer that a lead accepted is the right one, and so counts as a pass."""

    results: Sequence[Result]

    @property
    def passed(self) -> Rate:
        """A broken case is neither a pass nor a failure."""
        return Rate(self.count(Verdict.PASSED), len(self.results) - self.count(Verdict.BROKEN))

    def count(self, verdict: Verdict) -> int:
        return sum((Verdict.PASSED if each.accepted_digest else each.verdict) == verdict for each in self.results)

    def score(self, name: str) -> Rate:
        return Rate.among(_score(each, name) for each in self.results)

    def total(self, name: str) -> Decimal:
        return Decimal(sum(getattr(each, name) for each in self.results)).normalize()

    def milliseconds(self, fraction: float) -> Decimal | None:
        """The time that this fraction of the answers kept within."""
        times = sorted(each.milliseconds for each in self.results if each.verdict != Verdict.BROKEN)
        return Decimal(times[ceil(fraction * len(times)) - 1]) if times else None

    def by(self, keys: Callable[[Result], Iterable[Any]]) -> dict[Any, "Tally"]:
        groups = defaultdict(list)
        for result in self.results:
            for key in keys(result):
                groups[key].append(result)
        return {key: Tally(groups[key]) for key in sorted(groups)}


@dataclass(frozen=True, slots=True)
class ModelWork:
    """What only traces tell. A case whose trace has expired is left out."""

    first_try: Rate  # of the cases that expect rows and for which a query was written: right, with no repair
    coverage: Mapping[str, Rate]  # by aspect: of what the questions called for, how much the model was shown

    @classmethod
    def of(cls, tally: Tally) -> "ModelWork":
        helped = [each.trace_id for each in tally.results if each.model_calls]
        traces = dict(Trace.objects.filter(id__in=helped).values_list("id", "spans"))
        runs = {each.run_id for each in tally.results}
        of_rows = set(Result.objects.filter(run__in=runs, reference_rows__isnull=False).values_list("pk", flat=True))
        covered: dict[str, list[bool]] = defaultdict(list)
        first_tries = []
        for result in tally.results:
            if result.model_calls and result.trace_id not in traces:
                continue
            packages = _packages(traces.get(result.trace_id, ()))
            if result.pk in of_rows and (result.rung != NO_QUERY or packages):
                first_tries.append(_score(result, "result") and all(len(each) == 1 for each in packages.values()))
            for check in (check for each in packages.values() for check in each[-1].get("coverage", ())):
                covered[check["aspect"]] += [True] * len(check["covered"]) + [False] * len(check["missing"])
        return cls(Rate.among(first_tries), {aspect: Rate.among(met) for aspect, met in covered.items() if met})

    @property
    def covered(self) -> Rate:
        rates = self.coverage.values()
        return Rate(sum(rate.hits for rate in rates), sum(rate.of for rate in rates))


def light(results: QuerySet[Result]) -> QuerySet[Result]:
    """Enough for a tally."""
    return results.defer(*_BULKY)


def _score(result: Result, name: str) -> bool | None:
    score: bool | None = getattr(result, name)
    return score if score is None else score or bool(result.accepted_digest)


def _packages(spans: Iterable[Mapping[str, Any]]) -> dict[str, list[Mapping[str, Any]]]:
    """The contexts that were given to a model, by step. A second one in a step is for a repair."""
    packages, step = defaultdict(list), ""
    for span in spans:
        if span["name"] in (Step.PLAN, Step.EXPLORE):
            step = span["name"]
        elif span["name"] == "assemble" and step:
            packages[step].append(span.get("content", {}).get("package", {}))
    return packages
