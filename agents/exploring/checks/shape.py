"""The result is of the kind that was asked for: its breakdowns, its ranking and its thresholds."""

from decimal import Decimal

from sqlglot import exp

from agents.exploring.checks.draft import Draft, Findings, fault, places_in
from agents.exploring.reading.flow import bare
from agents.exploring.reading.logic import admits, against_constants, constant, implies
from metadata.catalog import Kind
from metadata.language import gettext as _
from metadata.problems import Problem
from metrics.compiler import nodes
from metrics.reading.phrases import Bound, Rank

_COMPUTED: tuple[tuple[tuple[str, ...], tuple[type[exp.Expr], ...], str], ...] = (
    (("average", "daily_average"), (exp.Avg, exp.Div), "an average"),
    (("share",), (exp.Avg, exp.Div), "a share, as a fraction"),
    (("compare",), (exp.Div, exp.Sub), "the change from the earlier period"),
)


def reads_a_table(draft: Draft) -> Findings:
    message = _("The query makes up a result instead of reading it from the data.")
    if not any(unit.table for unit in draft.flow.units.values()):
        yield fault("no-table", message, "Read the answer from the tables.")
    for root in draft.flow.roots:
        made_up = [out for _name, out in root.outputs if not out.find(exp.Column, exp.AggFunc, exp.Window)]
        is_labelled = len(made_up) < len(root.outputs) and all(_is_label(output) for output in made_up)
        if made_up and not is_labelled:
            yield fault("no-table", message, "Every number that is shown must be computed from columns.")


def fit_the_question(draft: Draft) -> Findings:
    said, request = draft.expected.recognition, draft.expected.in_force
    plain = [output for output in draft.flow.shown if not output.find(exp.AggFunc)]
    groups = [*plain, *(group for block in draft.flow.blocks.values() for group in block.groups)]
    grouped = {draft.layout.entity(place) or place for group in groups for place in places_in(group)}
    for split in draft.expected.splits:
        wanted = ({draft.layout.entity(place) or place for place in places_in(option)} for option in split.options)
        # "The average by store" may group by the store's key, and show no store.
        is_averaged = said.cued("average") and any(
            t == table for o in split.options for t, _n in places_in(o) for table, _m in grouped
        )
        if not any(places <= grouped for places in wanted) and not is_averaged:
            yield _misshapen(f"Break the result down by {draft.layout.written(split.options[0])}.")
    if request.grain and not said.cued("daily_average") and not any(_tells_time(group, draft) for group in groups):
        yield _misshapen(f"Break the result down by {request.grain}.")
    if said.cued("many") and not any(_is_number(output) for output in draft.flow.shown):
        yield _misshapen("The question asks for a number.")
    for cues, signs, wanted_figure in _COMPUTED:
        if said.cued(*cues) and not _is_stored_so(draft) and not any(e.find(*signs) for e in draft.flow.expressions):
            yield _misshapen(f"The question asks for {wanted_figure}. Compute it.")
    yield from (_misshapen(_ranking_fix(rank)) for rank in said.ranks if not _is_ranked(rank, draft))
    for bound in said.bounds:
        if not any(_is_bounded(test, bound) for test in (*draft.tests, *_other_tests(draft))):
            yield _misshapen(f"The question has the condition {bound.op} {bound.amount.value}. Test exactly that.")
    yield from _cuts(draft)


def _is_stored_so(draft: Draft) -> bool:
    """With no caliber in play, a column may itself hold an average or a share, and be named so."""
    return not draft.expected.totals and not any(output.find(exp.Sum, exp.Count) for output in draft.flow.shown)


def _cuts(draft: Draft) -> Findings:
    said = draft.expected.recognition
    counts = {str(number.value) for number in said.numbers} | draft.expected.earlier_numbers
    counts |= {"1", "2"} if said.ranks or said.unread or said.cued("present") or draft.expected.kept else set()
    for query in draft.flow.tree.find_all(exp.Query):
        if limit := query.args.get("limit"):
            count = constant(limit.args.get("expression") or limit.args.get("count") or exp.Null())
            if count is not None and count not in counts:
                yield _misshapen(f"The question does not ask for {count} rows. Remove the LIMIT.")
            elif not query.args.get("order"):
                yield _misshapen("A LIMIT needs an ORDER BY.")


def _is_ranked(rank: Rank, draft: Draft) -> bool:
    """A superlative may also be a MAX or MIN, and "the latest" or "the oldest" runs either way."""
    cuts = [
        (constant(limit.expression), block.order[0])
        for block in draft.flow.blocks.values()
        if isinstance(limit := block.node.args.get("limit"), exp.Limit) and block.order
    ]
    for test in draft.tests:
        found = against_constants(test)
        if found and found[1] and isinstance(found[0], exp.Window) and (order := found[0].args.get("order")):
            cuts.append((str(int(Decimal(found[1][-1])) - isinstance(test, exp.LT)), order.expressions[0]))
    if rank.count is None:
        extremes = {True: (exp.Max,), False: (exp.Min,), None: (exp.Max, exp.Min)}[rank.descending]
        if any(expression.find(*extremes) for expression in draft.flow.expressions):
            return True
        cuts += ((None, block.order[0]) for block in draft.flow.roots if block.order)
    return any(
        rank.count in (None, count and int(count))
        and (rank.descending in (None, bool(term.args.get("desc"))) or not _is_number(term.this))
        for count, term in cuts
    )


def _ranking_fix(rank: Rank) -> str:
    direction = {True: " descending", False: " ascending", None: ""}[rank.descending]
    return f"The question asks for a ranking: order{direction} by the figure, and keep {rank.count or 'the first'}."


def _other_tests(draft: Draft) -> list[exp.Expr]:
    return [test for output in draft.flow.shown for test in output.find_all(exp.Predicate)]


def _is_bounded(test: exp.Expr, bound: Bound) -> bool:
    """With a unit, the number may rightly have been converted, so only a bare one has to be there as it was said."""
    found = against_constants(test)
    if found is None or not found[1]:
        return bool(bound.amount.unit) and isinstance(test, exp.GT | exp.GTE | exp.LT | exp.LTE)
    subject = exp.column("x")
    subject.meta["kind"] = Kind.INTEGER if isinstance(found[0], exp.Count) else found[0].meta.get("kind", Kind.FLOAT)
    own = nodes.clone(test, lambda node: subject.copy() if node is found[0] else None)
    if isinstance(own, exp.Between):
        ends = {"gte": own.args["low"], "lte": own.args["high"]}
        own = nodes.compare(subject.copy(), bound.op, ends[bound.op]) if bound.op in ends else own
    values = {Decimal(str(bound.amount.value)) * scale for scale in (1, 100 if bound.amount.is_percent else 1)}
    if bound.amount.unit not in ("", "piece", "age") and not values & {_number(text) for text in found[1]}:
        values = {number for text in found[1] if (number := _number(text))}
    wanted = (nodes.compare(subject.copy(), bound.op, nodes.number(value)) for value in values)
    return any(implies([own], each) and admits([own], each) for each in wanted)


def _number(text: str) -> Decimal | None:
    return Decimal(text) if text.lstrip("-").replace(".", "", 1).isdecimal() else None


def _tells_time(node: exp.Expr, draft: Draft) -> bool:
    dimensions = (each for each in draft.layout.model.definitions.dimensions if each.type == "time")
    declared = {each.sql.casefold() for each in dimensions}
    columns = node.find_all(exp.Column)
    return any(c.meta["kind"].is_time or c.name.casefold() in declared or not declared for c in columns)


def _is_number(node: exp.Expr) -> bool:
    node = bare(node)
    if isinstance(node, exp.Min | exp.Max):
        return _is_number(node.this)
    return not isinstance(node, exp.Column) or node.meta["kind"].is_number or node.meta["kind"] is Kind.OTHER


def _is_label(node: exp.Expr) -> bool:
    return all(text.is_string and _number(text.name) is None for text in node.find_all(exp.Literal))


def _misshapen(fix: str) -> Problem:
    return fault("shape", _("The query's result is not of the kind that the question asks for."), fix)
