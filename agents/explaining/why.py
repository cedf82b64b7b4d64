"""Answers "why did it change": checks the loads, has the change taken apart, and puts the two together."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from agents.answers import Answer
from agents.explaining.changes import ChangeWording
from agents.explaining.form import Explanation, Section, Statement, warning
from agents.explaining.loads import empty_days, tasks_behind, troubled_loads
from agents.replying.display import show_number
from agents.replying.replies import figures_reply, options_of
from agents.source_view import SourceView
from agents.tools import ToolContext
from agents.tools.reports import published_footprints
from metadata.connectors import Cancel
from metadata.connectors.stopping import time_limit
from metadata.executor import MOST_ROWS
from metadata.language import gettext as _
from metadata.language import sentences
from metadata.lineage.sight import Sight
from metadata.problems import Refusal
from metrics.attribution.parts import Move
from metrics.attribution.probing import Probe, totals_in
from metrics.attribution.ratios import ratio_of
from metrics.attribution.searching import attribute
from metrics.compiler.admitting.admission import usable_dimensions
from metrics.compiler.admitting.visibility import Visibility
from metrics.compiler.calculations import Calculation, Calculations
from metrics.compiler.expressions.arithmetic import Nature
from metrics.definitions import Definitions
from metrics.figures import Figures
from metrics.periods.calendar import DAY
from metrics.query import MetricQuery
from metrics.querying import model_of, run_request
from metrics.reading.outcomes import Movement

SECONDS = 20  # for all the queries together; what they have not reached by then is named as unchecked


def is_one_change(request: MetricQuery) -> bool:
    is_shaped = request.group_by or request.grain or request.segments or request.share or request.shape != "figures"
    return bool(request.comparison and request.period) and len(request.measures) == 1 and not is_shaped


def without_groups(request: MetricQuery) -> MetricQuery:
    return request.but(group_by=())


def why_reply(
    request: MetricQuery, figures: Figures, said: Movement, view: SourceView, tools: ToolContext, notes: Sequence[str]
) -> Answer:
    """`figures` is the comparison itself, which stays the answer's rows."""
    whole, (total,) = without_groups(request), totals_in(figures)
    model = model_of(view.definitions, view.source)
    calculation = Calculations(whole, model, view.asker, view.today).measures[0]
    ratio = ratio_of(calculation, view.definitions, model.catalog.engine)
    words = ChangeWording(view.definitions, figures, total)
    with time_limit(SECONDS, tools.cancel) as cancel:
        probe = Probe(partial(_run, view, ratio.definitions if ratio else view.definitions, cancel))
        loads = _loads(whole, figures, calculation, view, tools, probe)
        found = None
        if None not in total:
            found = attribute(request, total, calculation, ratio, _dimensions(whole, calculation, view), probe)
    if tools.cancel:
        tools.cancel.check()
    sections = [loads, *(words.sections(found) if found else [])]
    answer = figures_reply(whole, figures, view, [*notes, *_lengths(figures, calculation, total)])
    before = [*_correction(said, total), loads.lead]
    after = [section.lead for section in sections[1:]] if found else [_("So there is no change to explain.")]
    return answer.but(
        text=sentences(filter(None, [*before, answer.summary, *after, *answer.notes])),
        explanation=Explanation(sections=tuple(sections), chart=words.waterfall(found) if found else None),
        options=options_of(offer for section in sections for offer in section.offers),
    )


def _run(view: SourceView, definitions: Definitions, cancel: Cancel, request: MetricQuery) -> Figures:
    return run_request(
        request, definitions, view.source, view.user, asker=view.asker, today=view.today, limit=MOST_ROWS, cancel=cancel
    )


def _dimensions(request: MetricQuery, calculation: Calculation, view: SourceView) -> list[str]:
    """Those with the fewest values first, so that a budget that runs out costs the least likely ones."""
    model, values = model_of(view.definitions, view.source), view.names.values
    fixed = {each.dimension for each in request.filters if each.op == "in" and len(each.values) == 1 and not each.terms}
    usable = usable_dimensions(list(calculation.leaves()), model, Visibility(model, view.policy))
    names = [dimension.name for dimension in usable if dimension.type == "category" and dimension.name not in fixed]
    return sorted(names, key=lambda name: (name in values.partial, len(values.by_dimension.get(name, ()))))


def _loads(
    request: MetricQuery, figures: Figures, calculation: Calculation, view: SourceView, tools: ToolContext, probe: Probe
) -> Section:
    sight = Sight(view.user, view.source)
    assert request.period and figures.period and figures.previous_period  # a comparison has them
    footprints, leaves = published_footprints(tools, sight), list(calculation.leaves())
    read = (footprints[leaf.choice.id] for leaf in leaves)
    tasks = tasks_behind(sight, {table for footprint in read for table in footprint.tables})
    troubles = list(troubled_loads(sight, tasks, [figures.period, figures.previous_period]))
    lag = max(leaf.lag_days or 1 for leaf in leaves)
    if figures.data_through and figures.data_through < min(request.period.end, view.today - lag * DAY):
        message = _("The data stops at {day}, before the period ends.").format(day=figures.data_through)
        troubles.append(warning(message, queries=[figures.sql]))
    elif all(leaf.adds_over_time for leaf in leaves):
        with suppress(Refusal):  # monthly rows have no days
            troubles += empty_days(request, figures.period, figures.previous_period, probe)
    if troubles:
        lead = _("The data may be incomplete, so look at the loads before you trust this change.")
        return Section.of(_("Data loads"), troubles, lead=lead)
    if tasks:
        clean = _("The scheduler's record shows no failed or unfinished load in either period.")
    else:
        clean = _("No scheduler task is recorded for these tables, so a partial load cannot be ruled out.")
    return Section.of(_("Data loads"), [Statement(text=clean)])


def _correction(said: Movement, total: Move) -> Iterator[str]:
    if None in total:
        return
    if said == "fall" and total.change >= 0:
        yield _("It did not fall.")
    if said == "rise" and total.change <= 0:
        yield _("It did not rise.")


def _lengths(figures: Figures, calculation: Calculation, total: Move) -> Iterator[str]:
    """February is a tenth shorter than January, which may be all that happened."""
    now, earlier = figures.period, figures.previous_period
    builds_up = calculation.nature is Nature.ADDITIVE and all(leaf.adds_over_time for leaf in calculation.leaves())
    if builds_up and now and earlier and now.days != earlier.days and total.before and total.after is not None:
        growth = (total.after * earlier.days / now.days - total.before) / abs(total.before)
        message = _("The period has {days} days and the earlier one {earlier}. Per day, the change is {growth}.")
        yield message.format(days=now.days, earlier=earlier.days, growth=show_number(float(growth), "percent"))
