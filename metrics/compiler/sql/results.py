"""The last steps of a statement for figures: growth and shares, thresholds, ranking and order."""

from decimal import Decimal

from sqlglot import exp

from metadata.catalog import Kind
from metrics.compiler import nodes
from metrics.compiler.engines import Forms
from metrics.compiler.expressions.arithmetic import divide
from metrics.compiler.plan import Extra, Figure, Plan
from metrics.compiler.sql.groupings import GroupingQuery, Wanted
from metrics.compiler.sql.scans import Statement
from metrics.figures import Output
from metrics.query import Aspect, Ranking, Threshold

_MOST_ROWS = 10**9
_NOISE, _MOST_NOISE = Decimal("1e-12"), Decimal("1e-6")  # of floating point: as a fraction, and at most


def select_figures(plan: Plan, statement: Statement) -> exp.Select:
    request = plan.request
    wanted: Wanted = [
        (output.name, figure.calculation, "current" if output.role == "value" else "previous")
        for figure in plan.figures
        for output in filter(None, (figure.value, figure.previous))
    ]
    query = GroupingQuery(statement, plan.parts, request.grain).select(wanted)
    grouped = None
    if request.comparison or request.share:
        grouped = statement.add("grouped", query)
        query = _with_ratios(plan, grouped, statement)
    if not (request.thresholds or request.ranking):
        return nodes.ordered(query, _usual_order(plan, grouped))
    source = statement.add("figures", query)
    where = [_meets(plan, limit, source, statement.model.forms) for limit in request.thresholds]
    if request.ranking:
        return _ranked(plan, request.ranking, source, where, statement)
    return nodes.ordered(_select(plan, source, where), _usual_order(plan, source))


def select_lapsed(plan: Plan, statement: Statement) -> exp.Select | None:
    """For a request that looks for falls: the keys of the groups that fell to no facts at all, largest first.

    Such a group has no growth and is not in the result, though it may be the one that the asker most needs to hear of.
    """
    request = plan.request
    uses: list[Threshold | Ranking] = [limit for limit in request.thresholds if limit.op in ("lt", "lte")]
    uses += [request.ranking] if request.ranking and not request.ranking.descending else []
    figure = next((plan.figures[use.measure] for use in uses if use.on in ("growth", "change")), None)
    if not (figure and figure.previous and plan.parts.keys) or request.grain:
        return None
    name = figure.previous.name
    query = GroupingQuery(statement, plan.parts, None).lapsed([(name, figure.calculation, "previous")])
    source = statement.add("lapsed", query)
    had_some = nodes.compare(nodes.column(source, name), "gt", nodes.number(0))
    keys = nodes.select(_columns(plan.parts.keys, source), nodes.table(source), where=[had_some])
    return nodes.ordered(keys, [nodes.by_size(nodes.column(source, name)), *_ascending(plan.parts.keys, source)])


def _with_ratios(plan: Plan, source: str, statement: Statement) -> exp.Select:
    totals, joins = None, []
    if plan.totals:
        wanted: Wanted = [(figure.value.name, figure.calculation, "total") for figure in plan.figures if figure.share]
        totals = statement.add("totals", GroupingQuery(statement, plan.totals, plan.request.grain).select(wanted))
        on = [
            exp.NullSafeEQ(this=nodes.column(totals, key.name), expression=nodes.column(source, key.name))
            for key in plan.totals.keys
        ]
        joins = [nodes.left_join(nodes.table(totals), on) if on else nodes.cross_join(totals)]
    outputs: list[exp.Expr] = [nodes.column(source, key.name) for key in plan.parts.keys]
    for figure in plan.figures:
        outputs.append(nodes.column(source, figure.value.name))
        if figure.previous and figure.growth:
            growth = divide(_change(figure, source), exp.Abs(this=nodes.column(source, figure.previous.name)))
            outputs += [nodes.column(source, figure.previous.name), nodes.named(growth, figure.growth.name)]
        if figure.share:
            total = nodes.column(totals, figure.value.name) if totals else _sum_of_parts(plan, figure, source)
            outputs.append(nodes.named(divide(nodes.column(source, figure.value.name), total), figure.share.name))
    return nodes.select(outputs, nodes.table(source), joins=joins)


def _sum_of_parts(plan: Plan, figure: Figure, source: str) -> exp.Expr:
    within = plan.keys_among(plan.request.share.within if plan.request.share else ())
    return nodes.over(exp.Sum(this=nodes.column(source, figure.value.name)), _columns(within, source))


def _change(figure: Figure, source: str) -> exp.Expr:
    assert figure.previous
    return exp.Sub(this=nodes.column(source, figure.value.name), expression=nodes.column(source, figure.previous.name))


def _aspect(plan: Plan, measure: int, aspect: Aspect, source: str) -> exp.Expr:
    figure = plan.figures[measure]
    return _change(figure, source) if aspect == "change" else nodes.column(source, getattr(figure, aspect).name)


def _meets(plan: Plan, limit: Threshold, source: str, forms: Forms) -> exp.Expr:
    """From 3 to 3.3 is a growth of at least 10%, though in floating point it comes to 0.09999999999999999."""
    figure, bound = _aspect(plan, limit.measure, limit.on, source), Decimal(str(limit.value))
    kind = Kind.FLOAT if limit.on in ("growth", "share") else plan.figures[limit.measure].value.kind
    is_inexact = kind is Kind.FLOAT or (kind is Kind.DECIMAL and not forms.has_exact_decimals)
    noise = min(abs(bound) * _NOISE, _MOST_NOISE) if is_inexact and bound else 0
    low, high = nodes.number(bound - noise), nodes.number(bound + noise)
    if limit.op == "eq" and noise:
        return exp.Between(this=nodes.operand(figure), low=low, high=high)
    return nodes.compare(figure, limit.op, low if limit.op in ("gte", "lt") else high)


def _ranked(plan: Plan, ranking: Ranking, source: str, where: list[exp.Expr], statement: Statement) -> exp.Select:
    within = plan.keys_among(ranking.within)
    others = tuple(key for key in plan.parts.keys if key not in within)

    def figure(relation: str) -> exp.Expr:
        return _aspect(plan, ranking.measure, ranking.on, relation)

    def order(relation: str) -> list[exp.Ordered]:
        return [nodes.by_size(figure(relation), ranking.descending), *_ascending(others, relation)]

    def place_with_ties(relation: str) -> exp.Expr:
        """A count in the figure's order takes in every row that ties with this one."""
        count = nodes.over(nodes.count_rows(), _columns(within, relation), order(relation)[:1])
        return nodes.named(count, Extra.PLACE_WITH_TIES)

    if ranking.limit is None:
        return nodes.ordered(_select(plan, source, where), _ascending(within, source) + order(source))
    limit, where = min(ranking.limit, _MOST_ROWS), [*where, nodes.not_null(figure(source))]
    if not within:  # one row past the cut is enough to see a tie, and spares the engine a full sort
        leaders = statement.add("leaders", nodes.ordered(_select(plan, source, where), order(source), limit + 1))
        return nodes.ordered(_select(plan, leaders, [], place_with_ties(leaders)), order(leaders), limit)
    position = nodes.named(nodes.over(exp.RowNumber(), _columns(within, source), order(source)), Extra.POSITION)
    ranked = statement.add("ranked", _select(plan, source, where, position, place_with_ties(source)))
    is_in_front = nodes.compare(nodes.column(ranked, Extra.POSITION), "lte", nodes.number(limit))
    query = _select(plan, ranked, [is_in_front], nodes.column(ranked, Extra.PLACE_WITH_TIES))
    return nodes.ordered(query, [*_ascending(within, ranked), nodes.ascending(nodes.column(ranked, Extra.POSITION))])


def _select(plan: Plan, source: str, where: list[exp.Expr], *more: exp.Expr) -> exp.Select:
    return nodes.select([*_columns(plan.outputs, source), *more], nodes.table(source), where=where)


def _usual_order(plan: Plan, source: str | None) -> list[exp.Ordered]:
    """By time, then by the first figure, largest first. The other keys settle ties."""
    time = tuple(key for key in plan.parts.keys if key.role == "time")
    others = plan.parts.keys[len(time) :]
    largest = [nodes.by_size(nodes.column(source, plan.figures[0].value.name))] if others else []
    return [*_ascending(time, source), *largest, *_ascending(others, source)]


def _columns(outputs: tuple[Output, ...], source: str | None) -> list[exp.Expr]:
    return [nodes.column(source, output.name) for output in outputs]


def _ascending(keys: tuple[Output, ...], source: str | None) -> list[exp.Ordered]:
    return [nodes.ascending(column) for column in _columns(keys, source)]
