"""The result is of the kind that was asked for."""

from sqlglot import exp

from agents.exploring.checks.draft import Draft, Findings, fault, names, places_in
from agents.exploring.layout import Place
from agents.exploring.reading.flow import bare
from agents.exploring.reading.logic import number_in
from metadata.catalog import Kind
from metadata.language import gettext as _
from metadata.problems import Problem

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


def show_the_breakdowns(draft: Draft) -> Findings:
    expected, said = draft.expected, draft.expected.recognition
    terms = [output for output in draft.flow.shown if not output.find(exp.AggFunc)]
    if is_averaged := bool(said.cued("average", "daily_average", "many")):  # over groups that are not shown
        terms += (group for block in draft.flow.blocks.values() for group in block.groups)
    shown = {place for term in terms for place in places_in(term)}
    for split in expected.splits:
        options = [places_in(option) for option in split.options]
        by_key = is_averaged and any(
            (draft.layout.entity(p) or p)[0] == t for p in shown for o in options for t, _c in o
        )
        if not any(places <= shown for places in options) and not by_key:
            yield misshapen(f"Break the result down by {draft.layout.written(split.options[0])}.")
    dated = [term for term in terms if _tells_time(term, draft)]
    if (grain := expected.in_force.grain) and not dated and not said.cued("daily_average"):
        yield misshapen(f"Break the result down by {grain}.")
    for group in (group for root in draft.flow.roots for group in root.groups) if expected.totals else ():
        if not _tells_time(group, draft) and not any(_is_asked_for(place, draft) for place in places_in(group)):
            yield misshapen(f"The question asks for no breakdown by {draft.layout.written(group)}.")


def give_the_kind_of_figure(draft: Draft) -> Findings:
    said, shown = draft.expected.recognition, draft.flow.shown
    if said.cued("many") and not any(is_quantity(output, draft) for output in shown):
        yield misshapen("The question asks for a number.")
    # With no caliber in play, a column may itself hold an average or a share.
    is_stored_so = not draft.expected.totals and not any(output.find(exp.Sum, exp.Count) for output in shown)
    for cues, signs, figure in _COMPUTED:
        if said.cued(*cues) and not is_stored_so and not any(each.find(*signs) for each in draft.flow.expressions):
            yield misshapen(f"The question asks for {figure}. Compute it.")


def is_quantity(node: exp.Expr, draft: Draft) -> bool:
    node = bare(node)
    if isinstance(node, exp.Min | exp.Max):
        return is_quantity(node.this, draft)
    if not isinstance(node, exp.Column):
        return True
    is_number = node.meta["kind"].is_number or node.meta["kind"] is Kind.OTHER
    return is_number and draft.layout.entity((node.table, node.name)) is None


def misshapen(fix: str) -> Problem:
    return fault("shape", _("The query's result is not of the kind that the question asks for."), fix)


def _is_asked_for(place: Place, draft: Draft) -> bool:
    """A thing's key and its name go together, so a key, or any column of a table that the words point to, will do."""
    uses = (use for reading in (*draft.readings, *draft.expected.kept) for use in reading.uses)
    is_pointed_to = any(table == place[0] for table, _c in draft.explained) or any(names(u, place[0]) for u in uses)
    is_named = place in draft.expected.columns or place in draft.expected.mentioned
    return is_named or is_pointed_to or draft.layout.entity(place) is not None


def _tells_time(node: exp.Expr, draft: Draft) -> bool:
    declared = {each.sql.casefold() for each in draft.layout.model.definitions.dimensions if each.type == "time"}
    return any(
        c.meta["kind"].is_time or c.name.casefold() in declared or not declared for c in node.find_all(exp.Column)
    )


def _is_label(node: exp.Expr) -> bool:
    return all(number_in(text) is None for text in node.find_all(exp.Literal))
