"""Rules on which rows exist. Code applies them itself; these are the cases in which it cannot."""

from sqlglot import exp

from agents.exploring.checks.draft import Draft, Findings, fault, places_in
from agents.exploring.reading.figures import Figure
from agents.exploring.reading.flow import Unit, cells
from agents.exploring.reading.grain import equalities
from agents.exploring.reading.logic import can_meet, implies
from metadata.catalog import Table
from metadata.existence import Existence
from metadata.language import gettext as _
from metadata.problems import Problem


def tables_with_chosen_days(draft: Draft) -> set[str]:
    """The snapshot and history tables of which the query itself picks the copies or the day."""
    terms = [*draft.tests, *(group for block in draft.flow.blocks.values() for group in block.groups)]
    tested = {place for term in terms for place in places_in(term)}
    return {
        table.full_name
        for table in (unit.table for unit in draft.flow.units.values() if unit.table)
        for rule in draft.layout.existences(table)
        if any((table.full_name, name) in tested for name in _dating_columns(table, rule))
    }


def keep_to_existing_rows(draft: Draft) -> Findings:
    chosen = tables_with_chosen_days(draft)
    for figure in draft.figures:
        for unit in figure.block.units:
            if unit.table and (rules := draft.layout.existences(unit.table)):
                yield from _filters(figure, unit.table, rules, draft)
                if unit.table.full_name in chosen:
                    yield from _days(figure, unit, unit.table, rules[0], draft)
                elif rules[0].valid:
                    yield from _as_of(figure, unit.table, rules[0].valid, draft)


def _filters(figure: Figure, table: Table, rules: list[Existence], draft: Draft) -> Findings:
    datasets = draft.layout.datasets[table.full_name]
    if not all(dataset.filter for dataset in datasets):
        return
    filters = [draft.layout.over_tables(dataset.filter or "", dataset.name) for dataset in datasets]
    bound = [each for condition in filters for each in figure.variants(condition)]
    written = " or ".join(dict.fromkeys(map(draft.layout.written, filters)))
    if not any(can_meet(figure.conditions, each) for each in bound):
        yield _absent(table, f"Only rows with {written} exist, and the query asks for others.")
    tests = [test.condition for test in figure.block.tests]
    if len({rule.filter for rule in rules}) > 1 and not any(implies(tests, each) for each in bound):
        yield _absent(table, f"The table has several roles. Pick one by adding {written}.")


def _days(figure: Figure, unit: Unit, table: Table, rule: Existence, draft: Draft) -> Findings:
    dating = {(unit.id, name) for name in _dating_columns(table, rule)}
    if figure.call is None and figure.block.is_aggregated:
        return
    if rule.valid and not dating <= {cell for test in figure.block.tests for cell in cells(test.condition)}:
        yield _absent(table, f"A row holds from {rule.valid[0]} up to {rule.valid[1]} (NULL is open). Test both.")
    if rule.snapshot and not (figure.argument and cells(figure.argument) == dating):
        fixed = {cell for cell, _other in equalities(figure.block)}
        fixed |= {cell for group in figure.block.groups if isinstance(group, exp.Column) for cell in cells(group)}
        is_balance = any(t.choice.caliber.over_time and figure in found for t, found in draft.matches.items())
        if not dating <= fixed and not is_balance:
            yield _absent(table, f"Each {rule.snapshot} is a full copy. Read one, or group by {rule.snapshot}.")


def _as_of(figure: Figure, table: Table, valid: tuple[str, str], draft: Draft) -> Findings:
    beside = (unit.table.full_name for unit in figure.block.units if unit.table)
    for link in (link for name in beside for link in draft.layout.links[name]):
        if link.as_of and link.to == table.full_name:
            day = draft.layout.model.dimension(link.as_of).sql
            yield _absent(table, f"Join the row that held on {day}: from {valid[0]}, up to {valid[1]} or NULL.")


def _dating_columns(table: Table, rule: Existence) -> list[str]:
    columns = (table.column(name) for name in (rule.snapshot, *(rule.valid or ())) if name)
    return [column.name for column in columns if column]


def _absent(table: Table, fix: str) -> Problem:
    message = _("The query does not keep to the rows of {table} that exist.").format(table=table.full_name)
    return fault("existence", message, fix)
