"""Which definitions a caliber's number rests on."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from metadata.problems import Refusal
from metrics.definitions import Caliber, Definitions, Level
from metrics.formulas import read_formula
from metrics.joins import JoinGraph

Name = tuple[str, str, str]  # a kind of definition; for a caliber, its metric; and its own name
Footing = dict[Name, set[str]]
_WORDS_ONLY = {"names", "definition", "owner", "values"}


def footing(definitions: Definitions, metric: str, caliber: str) -> Footing:
    """Each definition, the caliber included, with the parts of it that bear on the ungrouped number.

    Two footings are equal where a change has only renamed something, or added a join that the caliber does not take.
    """
    return Footings(definitions).of(metric, caliber)


class Footings:
    """For many calibers of one source."""

    def __init__(self, definitions: Definitions) -> None:
        self._definitions, self._joins = definitions, JoinGraph(definitions)

    def of(self, metric: str, caliber: str) -> Footing:
        found: Footing = defaultdict(set)
        known = self._definitions.metric.get(metric)
        waiting = [(metric, each) for each in (known.calibers if known else ()) if each.name == caliber]
        while waiting:
            metric, next_one = waiting.pop()
            if ("caliber", metric, next_one.name) not in found:
                found["caliber", metric, next_one.name].add(next_one.model_dump_json(exclude=_WORDS_ONLY))
                waiting += self._operands(next_one)
                for name, part in self._beneath(next_one):
                    found[name].add(part)
        return dict(found)

    def _operands(self, caliber: Caliber) -> Iterator[tuple[str, Caliber]]:
        """The calibers that can stand in a formula: below a company standard, none ever does unless it is named."""
        with suppress(Refusal):
            for operand in read_formula(caliber.formula).operands if caliber.formula else ():
                if metric := self._definitions.metric.get(operand.metric):
                    named = [each for each in metric.calibers if each.name == operand.caliber]
                    standards = [each for each in metric.calibers if each.level is Level.COMPANY and not each.expires]
                    yield from ((metric.name, each) for each in named or standards or metric.calibers)

    def _beneath(self, caliber: Caliber) -> Iterator[tuple[Name, str]]:
        definitions = self._definitions
        if caliber.dataset not in definitions.dataset:
            return
        yield from self._read(caliber.dataset, caliber.dataset, f"{caliber.aggregate} {caliber.filter}")
        if caliber.time:
            yield ("calendar", "", ""), f"{definitions.time_zone} {definitions.fiscal_year_start}"
            yield from self._time(caliber.dataset, caliber.time)

    def _time(self, start: str, name: str) -> Iterator[tuple[Name, str]]:
        if (dimension := self._definitions.dimension.get(name)) and (place := self._joins.place(start, dimension)):
            stored = dimension.model_dump_json(include={"type", "stored_as", "grain"})
            yield ("dimension", "", name), f"{place.dataset} {place.sql} {stored}"
            yield from self._read(start, place.dataset, place.sql, follows_times=False)

    def _read(self, start: str, own: str, sql: str, *, follows_times: bool = True) -> Iterator[tuple[Name, str]]:
        """A dataset counts as read wherever its name is a word of the SQL, which errs toward too many."""
        datasets = self._definitions.dataset
        words = set(re.findall(r"\w+", sql.casefold()))
        for name, path in self._joins.reach(start).paths.items():
            if name == own or words.issuperset(re.findall(r"\w+", name.casefold())):
                for dataset in (start, *(step.join.to for step in path)):
                    yield ("dataset", "", dataset), datasets[dataset].model_dump_json(exclude={"joins"})
                for step in path:
                    yield ("dataset", "", step.origin), step.join.model_dump_json()
                    if step.join.as_of and follows_times:
                        yield from self._time(start, step.join.as_of)
