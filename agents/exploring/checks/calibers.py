"""A metric that the question names is computed as its caliber says, over the rows that it says."""

from sqlglot import exp

from agents.exploring.checks.draft import Draft, Findings, fault
from agents.exploring.expectations import Total
from agents.exploring.reading.figures import Figure
from agents.exploring.reading.flow import cells
from agents.exploring.reading.logic import admits, implies
from metadata.language import gettext as _
from metadata.problems import Problem
from metrics.figures import Choice


def follow_calibers(draft: Draft) -> Findings:
    written = draft.layout.written
    for total, figures in draft.matches.items():
        # Two calibers can share an aggregate and differ in their filters.
        alike = [other for other, found in draft.matches.items() if found == figures]
        if not figures:
            yield _strays(total.choice, f"Compute {written(total.call)} over the rows of {total.table}.")
        elif not any(_has_rows_of(total, figure, draft) for figure in figures) or not all(
            any(is_filtered(other, figure) for other in alike) for figure in figures
        ):
            filters = " AND ".join(f"({written(condition)})" for condition in total.filters)
            yield _strays(total.choice, f"Every {written(total.call)} needs exactly this filter: {filters}.")
        elif any(_is_split_too_finely(total, figure, draft) for figure in figures):
            yield _strays(total.choice, f"A row of {total.table} would fall into several groups. That has no answer.")
    if all(draft.matches.values()):
        yield from _formulas(draft)


def is_filtered(total: Total, figure: Figure) -> bool:
    return all(any(implies(figure.conditions, each) for each in figure.variants(part)) for part in total.filters)


def _has_rows_of(total: Total, figure: Figure, draft: Draft) -> bool:
    given = [each for condition in draft.expected.conditions for each in figure.variants(condition)]
    wanted = (each for part in total.filters for each in figure.variants(part) if implies(figure.conditions, each))
    own = [each for each in given if implies(figure.conditions, each)]
    return is_filtered(total, figure) and all(admits(figure.conditions, each, own) for each in wanted)


def _is_split_too_finely(total: Total, figure: Figure, draft: Draft) -> bool:
    grouped = {unit for group in figure.block.groups for unit, _name in cells(group)}
    own = [s for s in draft.spreads[figure.block.id] if s.home.table and s.home.table.full_name == total.table]
    return bool(figure.call) and all(any(unit.id in grouped for unit in spread.multiplied_by) for spread in own)


def _formulas(draft: Draft) -> Findings:
    """The figure may be shown, or be what rows are chosen, sorted or averaged by."""
    values = {draft.value(node) for root in draft.flow.expressions for node in root.walk() if _is_figure(node)}
    for formula in draft.expected.formulas:
        is_noun = any(total.may_be_a_noun for total in draft.expected.totals if total.choice == formula.choice)
        if not is_noun and draft.value(formula.expression) not in values:
            fix = f"It is {draft.layout.written(formula.expression)}, as a plain number or fraction: not times 100."
            yield _strays(formula.choice, fix)


def _is_figure(node: exp.Expr) -> bool:
    return any("block" in inner.meta for inner in node.walk())


def _strays(choice: Choice, fix: str) -> Problem:
    message = _("The query does not compute {metric} by its caliber.").format(metric=choice.metric.label)
    return fault("caliber", message, fix)
