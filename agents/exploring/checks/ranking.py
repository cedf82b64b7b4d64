"""The question's rankings and thresholds are in the query, and no other cut is."""

from collections.abc import Iterator
from decimal import Decimal

from sqlglot import exp

from agents.exploring.checks.draft import Draft, Findings, places_in
from agents.exploring.checks.shape import is_quantity, misshapen
from agents.exploring.reading.logic import admits, against_constants, implies, number_in
from metadata.catalog import Kind
from metrics.compiler import nodes
from metrics.reading.phrases import Bound, Rank

_PLAIN_UNITS = ("", "piece", "age")


def rank_as_asked(draft: Draft) -> Findings:
    said = draft.expected.recognition
    for rank in (rank for rank in said.ranks if not _is_ranked(rank, draft)):
        direction = {True: " descending", False: " ascending", None: ""}[rank.descending]
        yield misshapen(f"The question asks for a ranking: order{direction} by the figure, and keep {rank.count or 1}.")
    counts = {*(number.value for number in said.numbers), *map(int, draft.expected.earlier_numbers)}
    counts |= {1} if said.ranks or said.unread or said.cued("present") else set()
    for query in draft.flow.tree.find_all(exp.Query):
        if limit := query.args.get("limit"):
            if _count(limit) not in counts:
                yield misshapen("The question does not ask for that many rows. Remove the LIMIT.")
            elif not query.args.get("order"):
                yield misshapen("A LIMIT needs an ORDER BY.")


def bound_as_asked(draft: Draft) -> Findings:
    tests = [*draft.tests, *(test for output in draft.flow.shown for test in output.find_all(exp.Predicate))]
    for bound in draft.expected.recognition.bounds:
        if not any(_is_bounded(test, bound) for test in tests):
            yield misshapen(f"The question has the condition {bound.op} {bound.amount.value}. Test exactly that.")


def _is_ranked(rank: Rank, draft: Draft) -> bool:
    cuts = list(_cuts(draft))
    if rank.count is None:
        extremes = {True: (exp.Max,), False: (exp.Min,), None: (exp.Max, exp.Min)}[rank.descending]
        if any(expression.find(*extremes) for expression in draft.flow.expressions):
            return True
        cuts += ((None, block.order[0]) for block in draft.flow.roots if block.order)
    return any(rank.count in (None, count) and _sorts_rightly(term, rank, draft) for count, term in cuts)


def _sorts_rightly(term: exp.Expr, rank: Rank, draft: Draft) -> bool:
    if not is_quantity(term.this, draft):  # a date can run either way, as in "the oldest"; a key ranks nothing
        return all(draft.layout.entity(place) is None and place in draft.explained for place in places_in(term))
    is_of_the_question = not draft.expected.totals or term.find(exp.AggFunc) or places_in(term) <= draft.explained
    return bool(is_of_the_question) and rank.descending in (None, bool(term.args.get("desc")))


def _cuts(draft: Draft) -> Iterator[tuple[int | None, exp.Expr]]:
    """How many rows each LIMIT or window rank keeps, and its first sort term."""
    for block in draft.flow.blocks.values():
        if (limit := block.node.args.get("limit")) and block.order:
            yield _count(limit), block.order[0]
    for test in draft.tests:
        subject, texts = against_constants(test) or (test, [])
        if isinstance(subject, exp.Window) and subject.args.get("order") and texts and texts[-1].isdecimal():
            yield int(texts[-1]) - isinstance(test, exp.LT), subject.args["order"].expressions[0]


def _count(limit: exp.Expr) -> int | None:
    number = number_in(limit.args.get("expression") or limit.args.get("count") or exp.Null())
    return None if number is None else int(number)


def _is_bounded(test: exp.Expr, bound: Bound) -> bool:
    """With a unit, the number may rightly have been converted, so only a bare one has to be there as it was said."""
    tested, texts = against_constants(test) or (test, [])
    written = {number for side in test.iter_expressions() if (number := number_in(side)) is not None}
    if not texts or not written:
        return False
    subject = exp.column("x")
    subject.meta["kind"] = Kind.INTEGER if isinstance(tested, exp.Count) else tested.meta.get("kind", Kind.FLOAT)
    own = nodes.clone(test, lambda node: subject.copy() if node is tested else None)
    if isinstance(own, exp.Between) and bound.op in ("gte", "lte"):
        own = nodes.compare(subject.copy(), bound.op, own.args["low" if bound.op == "gte" else "high"])
    values = {Decimal(str(bound.amount.value)) * scale for scale in (1, 100 if bound.amount.is_percent else 1)}
    values = values if bound.amount.unit in _PLAIN_UNITS or values & written else written
    wanted = (nodes.compare(subject.copy(), bound.op, nodes.number(value)) for value in values)
    return any(implies([own], each) and admits([own], each) for each in wanted)
