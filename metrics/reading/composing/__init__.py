"""From phrases to a request. Each step takes the spans that it understands; any left over make the question unread."""

from metrics.query import Filter
from metrics.reading.composing import (
    breakdowns,
    causes,
    comparisons,
    dating,
    filters,
    lifting,
    lists,
    measures,
    rankings,
    shapes,
    shares,
    thresholds,
    timing,
    totals,
)
from metrics.reading.composing.calibers import lasting_choices
from metrics.reading.composing.draft import Draft
from metrics.reading.context import ReadingContext
from metrics.reading.outcomes import Request
from metrics.reading.spans import Sentence

STEPS = (
    dating.settle_years,
    measures.read_measures,
    shapes.ask_for_measure,
    lifting.lift_constraints,
    filters.read_filters,
    breakdowns.read_breakdowns,
    timing.read_periods,
    lists.check_not_across_rows,
    totals.read_total,
    rankings.read_ranking,
    thresholds.read_thresholds,
    causes.narrow_to_one_figure,
    comparisons.read_comparison,
    shares.read_share,
    shapes.settle_shape,
    shapes.widen_to_total,
    shapes.check_changed,
    causes.refuse_other_shapes,
)


def compose(sentence: Sentence, context: ReadingContext, cues: frozenset[str], follows: bool) -> Request:
    draft = Draft(sentence, context, cues, context.last if follows else None)
    remember = bool(sentence.take("remember"))
    for step in STEPS:
        step(draft)
    draft.reject(*sentence.left_over())
    return Request(draft.query(), follows, tuple(draft.notes), draft.vague_period, remember, lasting_choices(draft))


def filters_of(sentence: Sentence, context: ReadingContext) -> list[Filter]:
    """The filters of a phrase that says nothing else."""
    draft = Draft(sentence, context, frozenset(), None)
    filters.read_filters(draft)
    draft.reject(*sentence.left_over())
    return draft.filters
