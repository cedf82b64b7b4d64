"""A series of sums beside its earlier period, from one pass over the rows.

Month on month, the two periods are nearly the same rows. So they are added up once, by bucket or, where a period cuts
a bucket, by day. Each of those sums is then used twice: in its own bucket, and as the previous figure of a later one.
Where that is simply the next whole bucket, a window function does it, which is shorter and faster than a join.
"""

from dataclasses import replace

from sqlglot import exp

from metrics.compiler import nodes
from metrics.compiler.days.windows import Offset, Window
from metrics.compiler.expressions.arithmetic import Nature
from metrics.compiler.expressions.clocks import bucket
from metrics.compiler.plan import Cell, Extra, Fact, Grouping
from metrics.compiler.sql.facts import Finish, Values, rows_of
from metrics.compiler.sql.scans import Scan, Statement
from metrics.periods.calendar import DAY, MONTHS_IN, Grain


def is_one_pass(grouping: Grouping) -> bool:
    """Whether the grouping is a series of sums over one fact and that fact's earlier period."""
    facts = grouping.facts
    return (
        [fact.side for fact in facts] == ["current", "previous"]
        and not grouping.segments
        and any(fact.window.offset for fact in facts)
        and all(leaf.adds_over_time for leaf, _side in grouping.cells)
        and all(cell.call.nature is Nature.ADDITIVE for cells in facts.values() for cell in cells)
    )


def select_series(statement: Statement, grouping: Grouping, grain: Grain, finish: Finish) -> exp.Select:
    (current, cells), (previous, _cells) = grouping.facts.items()
    unit = grain if _keep_buckets_whole(current.window, previous.window, grain) else Grain.DAY
    sums = statement.add(f"{current.dataset}_by_{unit}", _sums(statement, grouping, current, previous, cells, unit))
    is_one_back = unit is grain and _is_one_bucket_back(current.window, previous.window, grain)
    return (_beside_the_row_before if is_one_back else _used_twice)(statement, grouping, grain, sums, finish)


def _beside_the_row_before(
    statement: Statement, grouping: Grouping, grain: Grain, sums: str, finish: Finish
) -> exp.Select:
    (current, cells), (previous, earlier_cells) = grouping.facts.items()
    time, *dimensions = grouping.keys

    def before(name: str) -> exp.Expr:
        """LAG, in a form that ClickHouse had before its version 25."""
        groups = (nodes.column(sums, key.name) for key in dimensions)
        order = [nodes.ascending(nodes.column(sums, Extra.START))]
        window = nodes.over(exp.Max(this=nodes.column(sums, name)), groups, order)
        edges = {"start": nodes.number(1), "start_side": "PRECEDING", "end": nodes.number(1), "end_side": "PRECEDING"}
        window.set("spec", exp.WindowSpec(kind="ROWS", **edges))
        return window

    outputs = [nodes.named(nodes.column(sums, Extra.START), time.name)]
    outputs += [nodes.column(sums, name) for name in (*(key.name for key in dimensions), *(c.name for c in cells))]
    for cell, earlier in zip(cells, earlier_cells, strict=True):
        # The row before is not the bucket before if that one had no facts.
        moved = previous.window.bucket(before(Extra.START), grain, statement.model.forms)
        is_adjacent = nodes.compare(moved, "eq", nodes.column(sums, Extra.START))
        outputs.append(nodes.named(nodes.case([(is_adjacent, before(cell.name))]), earlier.name))
    paired = statement.add("paired", nodes.select(outputs, nodes.table(sums)))
    values: Values = {cell: nodes.column(paired, cell.name) for cell in (*cells, *earlier_cells)}
    keys = [nodes.column(paired, key.name) for key in grouping.keys]
    is_current = nodes.compare(nodes.column(paired, time.name), "gte", nodes.day(current.window.span[0]))
    return nodes.select([*keys, *finish(values)], nodes.table(paired), where=[is_current])


def _used_twice(statement: Statement, grouping: Grouping, grain: Grain, sums: str, finish: Finish) -> exp.Select:
    (current, cells), (previous, earlier_cells) = grouping.facts.items()
    rows = (nodes.select([nodes.named(nodes.number(flag), Extra.IS_CURRENT)]) for flag in (1, 0))
    sides = statement.add("sides", nodes.union_all(rows))

    def on(fact: Fact) -> exp.Expr:
        return nodes.compare(nodes.column(sides, Extra.IS_CURRENT), "eq", nodes.number(int(fact is current)))

    def place(fact: Fact) -> exp.Expr:
        return fact.window.bucket(nodes.column(sums, Extra.START), grain, statement.model.forms)

    time, *dimensions = grouping.keys
    keys = [nodes.named(nodes.case([(on(current), place(current))], place(previous)), time.name)]
    keys += [nodes.named(nodes.column(sums, key.name), key.name) for key in dimensions]
    values: Values = {}
    for fact, own in ((current, cells), (previous, earlier_cells)):
        for cell, summed in zip(own, cells, strict=True):
            values[cell] = exp.Sum(this=nodes.case([(on(fact), nodes.column(sums, summed.name))]))
    where = nodes.any_of(nodes.all_of([on(fact), *_within(fact.window, sums)]) for fact in (current, previous))
    query = nodes.select(
        [*keys, *finish(values)], nodes.table(sums), joins=[nodes.cross_join(sides)], where=[where], groups=len(keys)
    )
    return nodes.having(
        query, nodes.compare(exp.Max(this=nodes.column(sides, Extra.IS_CURRENT)), "eq", nodes.number(1))
    )


def _sums(
    statement: Statement, grouping: Grouping, current: Fact, previous: Fact, cells: list[Cell], unit: Grain
) -> exp.Select:
    scan, time = Scan(statement, current.dataset), current.time or ""
    spans = sorted(fact.window.span for fact in (current, previous))
    start, end = spans[0][0], max(last for _first, last in spans)
    where = rows_of(replace(current, window=Window(start, end)), grouping.filters, scan)
    if spans[0][1] + DAY < spans[1][0]:
        where.append(nodes.any_of(nodes.all_of(scan.between(time, *span)) for span in spans))
    day = scan.day(scan.model.clock(current.dataset, time), start, end)
    keys = [nodes.named(bucket(day, unit, scan.model.forms), Extra.START)]
    keys += [nodes.named(scan.dimension(key.dimension), key.name) for key in grouping.keys if key.dimension]
    return scan.select([*keys, *(nodes.named(scan.use(cell.call.sql), cell.name) for cell in cells)], where, len(keys))


def _keep_buckets_whole(current: Window, previous: Window, grain: Grain) -> bool:
    edges = [edge for start, end in (current.span, previous.span) for edge in (start, end + DAY)]
    offset = previous.offset
    moves_whole = grain in MONTHS_IN or bool(offset and offset.unit is Grain.DAY and offset.count % 7 == 0)
    return moves_whole and all(grain.first_day(edge) == edge for edge in edges)


def _is_one_bucket_back(current: Window, previous: Window, grain: Grain) -> bool:
    step = Offset.of(1, grain)
    return previous.offset == step and step.forward(previous.span[1] + DAY) == current.span[1] + DAY


def _within(window: Window, sums: str) -> list[exp.Expr]:
    first, last = map(nodes.day, window.span)
    tests: list[exp.Expr] = [exp.Between(this=nodes.column(sums, Extra.START), low=first, high=last)]
    if window.skipped:
        skipped = [nodes.day(day) for day in window.skipped]
        tests.append(exp.Not(this=exp.In(this=nodes.column(sums, Extra.START), expressions=skipped)))
    return tests
