"""Each value and period of the question limits the figures that are shown: no more rows, and no fewer."""

from collections import defaultdict
from collections.abc import Iterator

from sqlglot import exp

from agents.exploring.checks.calibers import is_filtered
from agents.exploring.checks.draft import Draft, Findings, fault, places_in
from agents.exploring.dating import ways_to_hold
from agents.exploring.expectations import Demand, Member
from agents.exploring.reading.figures import Figure, beneath
from agents.exploring.reading.logic import admits, implies
from metadata.language import gettext as _
from metadata.language import listed

Held = dict[Member, exp.Expr]  # the members' conditions on one set of columns


def hold_demands(draft: Draft) -> Findings:
    for demand in draft.expected.demands:
        if _is_beside_the_point(demand, draft):
            continue
        words = listed(member.words for member in demand.members)
        holding = {figure: list(_held(demand, figure, draft)) for figure in draft.figures}
        if not _is_whole(demand, holding, draft) or any(_escapes(demand, f, holding, draft) for f in draft.figures):
            message = _("The query does not keep to {constraint}.").format(constraint=words)
            yield fault("constraint", message, _fix(demand, draft))
        elif draft.expected.is_compared and not _is_apart(demand, holding, draft):
            message = _("The query adds up {constraint}, which were to be shown apart.").format(constraint=words)
            yield fault("shape", message, "Give each its own row or column.")


def _is_beside_the_point(demand: Demand, draft: Draft) -> bool:
    """A total that is missing has been reported, and one that is there answers for its own days."""
    if demand.total:
        return not draft.matches[demand.total]
    shown = (figure for figure in draft.figures if figure.is_shown)
    return demand.is_period and bool(draft.matches) and all(_is_total(figure, draft) for figure in shown)


def _is_total(figure: Figure, draft: Draft) -> bool:
    return any(figure in figures for figures in draft.matches.values())


def _held(demand: Demand, figure: Figure, draft: Draft) -> Iterator[Held]:
    """The ways in which all of a figure's rows belong to the demand's members."""
    ways: dict[frozenset[str], Held] = defaultdict(dict)
    for member in demand.members:
        for option in _options(demand, member, figure, draft):
            for bound in figure.variants(option):
                ways[frozenset(column.sql() for column in bound.find_all(exp.Column))].setdefault(member, bound)
                if len(demand.members) == 1 and implies(figure.conditions, bound):
                    yield {member: bound}
    if len(demand.members) > 1:
        yield from (held for held in ways.values() if implies(figure.conditions, exp.or_(*held.values())))


def _options(demand: Demand, member: Member, figure: Figure, draft: Draft) -> Iterator[exp.Expr]:
    if demand.total is None or figure in draft.matches[demand.total]:
        yield from member.options
    if member.window and not member.window.closing_days:
        tested = {place for condition in figure.conditions for place in places_in(condition)}
        # A caliber has its own time column, unless the question's words point to another.
        for name, column_name in sorted(tested & draft.explained if demand.total else tested):
            if (table := draft.layout.catalog.table(name)) and (column := table.column(column_name)):
                yield from ways_to_hold(member.window, table, column, draft.layout)


def _is_whole(demand: Demand, holding: dict[Figure, list[Held]], draft: Draft) -> bool:
    """Whether each member has all of its rows in some figure."""
    if demand.is_period and demand.total is None and draft.expected.totals:
        return True  # each total answers for its own days
    return all(
        any(
            admits(figure.conditions, held[member], _others(demand, figure, draft))
            for figure, ways in holding.items()
            if _counts(figure, draft)
            for held in ways
            if member in held
        )
        for member in demand.members
    )


def _counts(figure: Figure, draft: Draft) -> bool:
    """Whether it is shown, or chooses the rows or groups that are."""
    shown = [each for each in draft.figures if each.is_shown]
    is_beside = figure.call is not None and any(figure.block is each.block for each in shown)
    return figure.is_shown or is_beside or any(figure in beneath(each, draft.figures) for each in shown)


def _others(demand: Demand, figure: Figure, draft: Draft) -> list[exp.Expr]:
    """What else rightly limits the figure, and may narrow the same column."""
    others = [each for each in draft.expected.demands if each is not demand and not each.is_period]
    limits = [exp.or_(*held.values()) for other in others for held in _held(other, figure, draft)]
    totals = [total for total, figures in draft.matches.items() if figure in figures and is_filtered(total, figure)]
    return [*limits, *(each for total in totals for part in total.filters for each in figure.variants(part))]


def _escapes(demand: Demand, figure: Figure, holding: dict[Figure, list[Held]], draft: Draft) -> bool:
    if demand.total:
        is_bound = figure in draft.matches[demand.total]
    elif figure.is_divisor and not demand.is_period and draft.expected.recognition.cued("share"):
        is_bound = False  # the whole of which the value is a part
    else:
        is_bound = figure.is_shown and (
            not demand.is_period if _is_total(figure, draft) else _could_hold(demand, figure, draft)
        )
    return is_bound and not any(holding[each] for each in (figure, *_narrowing(demand, figure, draft)))


def _narrowing(demand: Demand, figure: Figure, draft: Draft) -> list[Figure]:
    """A subquery can stand in for a condition, but one total's days say nothing of another's."""
    return [
        other for other in beneath(figure, draft.figures) if not (demand.total and other in draft.matches[demand.total])
    ]


def _could_hold(demand: Demand, figure: Figure, draft: Draft) -> bool:
    reach = {name for unit in figure.units if unit.table for name in draft.layout.reach(unit.table.full_name)}
    if demand.is_period:
        tables = filter(None, map(draft.layout.catalog.table, reach))
        return any(column.kind.is_time for table in tables for column in table.columns)
    options = (option for member in demand.members for option in member.options)
    return any({table for table, _name in places_in(option)} <= reach for option in options)


def _is_apart(demand: Demand, holding: dict[Figure, list[Held]], draft: Draft) -> bool:
    if len(demand.members) == 1 or (demand.is_period and demand.total is None and draft.expected.totals):
        return True
    ways = [(figure, held) for figure, found in holding.items() for held in found]
    columns = {place for _figure, held in ways for option in held.values() for place in places_in(option)}
    parts = [term for figure, _held in ways for term in figure.block.groups]
    parts += (out for figure, _held in ways if not figure.call and figure.is_shown for out in draft.flow.shown)
    return any(places_in(term) & columns for term in parts) or all(
        any(member in held and implies(figure.conditions, held[member]) for figure, held in ways)
        for member in demand.members
    )


def _fix(demand: Demand, draft: Draft) -> str:
    written = draft.layout.written
    conditions = [
        written(member.options[0]) if member.options else f"the days {member.words}, both included"
        for member in demand.members
    ]
    subject = written(demand.total.call) if demand.total else "figure"
    how = " Compare the bare column: >= the first day AND < the day after the last." * demand.is_period
    return f"Every {subject} must cover exactly: {'; or '.join(conditions)}. Put it in WHERE, not in a LEFT JOIN.{how}"
