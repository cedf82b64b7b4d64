"""Which calibers cannot answer, given the problems that their definitions have with today's schema."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from metadata.catalog import Catalog
from metadata.problems import Problem, Refusal
from metrics.compiler.model import SemanticModel
from metrics.definitions import Caliber, Definitions
from metrics.formulas import read_formula
from metrics.validation import validate
from metrics.validation.names import Path

CaliberName = tuple[str, str]  # a metric and one of its calibers


class Drift:
    def __init__(self, definitions: Definitions, catalog: Catalog, failed_keys: Mapping[str, Problem]) -> None:
        self._definitions = definitions
        self._model = SemanticModel(definitions, catalog)
        self.problems = validate(definitions, catalog)
        self._own: dict[tuple[str, ...], Problem] = {("datasets", name): found for name, found in failed_keys.items()}
        for problem in reversed(self.problems):
            self._own[self._named(problem.path)] = problem

    def of(self, *names: str) -> Problem | None:
        """The first problem in one definition, such as ("dimensions", "region")."""
        return self._own.get(names)

    def of_dataset(self, name: str) -> Problem | None:
        """Its own problem, or that of one of its joins."""
        dataset = self._definitions.dataset.get(name)
        in_joins = (self.of("datasets", name, join.to) for join in (dataset.joins if dataset else ()))
        return self.of("datasets", name) or next(filter(None, in_joins), None)

    def of_metric(self, name: str) -> Problem | None:
        metric = self._definitions.metric.get(name)
        found = (self.of_caliber(name, caliber.name) for caliber in (metric.calibers if metric else ()))
        return next(filter(None, found), None)

    def of_caliber(self, metric: str, name: str, seen: frozenset[CaliberName] = frozenset()) -> Problem | None:
        """Its own problem, or that of something which every one of its answers reads."""
        known = self._definitions.metric.get(metric)
        caliber = known.caliber(name) if known else None
        if caliber is None or not self._own or (metric, name) in seen:
            return None
        if own := self.of("metrics", metric, name):
            return own
        with suppress(Refusal):
            return next(filter(None, self._beneath(caliber, seen | {(metric, name)})), None)
        return None

    def _beneath(self, caliber: Caliber, seen: frozenset[CaliberName]) -> Iterator[Problem | None]:
        for operand in read_formula(caliber.formula).operands if caliber.formula else ():
            names = [known.name for known in self._model.metric(operand.metric).calibers]
            found = [self.of_caliber(operand.metric, name, seen) for name in names if operand.caliber in (None, name)]
            yield found[0] if found and all(found) else None
        if not (start := caliber.dataset):
            return
        yield from (self.of("datasets", start), self.of("dimensions", caliber.time or ""))
        fragments = [call.sql for call in self._model.aggregate(start, caliber.aggregate or "").calls]
        fragments += [self._model.expression(start, caliber.filter)] if caliber.filter else []
        fragments += [self._model.place(start, caliber.time)] if caliber.time else []
        for dataset, _column in (column for fragment in fragments for column in fragment.columns):
            for step in self._model.path(start, dataset):
                yield from (self.of("datasets", step.origin, step.join.to), self.of("datasets", step.join.to))

    def _named(self, path: Path) -> tuple[str, ...]:
        definitions = self._definitions
        match path:
            case ["metrics", int(index), "calibers", int(position), *_]:
                return "metrics", definitions.metrics[index].name, definitions.metrics[index].calibers[position].name
            case ["datasets", int(index), "joins", int(position), *_]:
                return "datasets", definitions.datasets[index].name, definitions.datasets[index].joins[position].to
            case ["datasets" | "dimensions" | "metrics" | "terms" as section, int(index), *_]:
                return section, getattr(definitions, section)[index].name
        return ()
