"""Words with several meanings are settled by the reader's rules or by the asker, never by a model."""

from collections.abc import Sequence
from dataclasses import replace

from agents.dispatching.recognition import Recognition, SaidMeasure, SaidValue
from metrics.query import Measure, MetricQuery
from metrics.reading.composing.draft import Draft
from metrics.reading.context import ReadingContext
from metrics.reading.outcomes import Alternative
from metrics.reading.spans import Sentence
from metrics.wording import describe_measure


def settled(said: Recognition, context: ReadingContext, measures: Sequence[Measure] = ()) -> Recognition:
    """A value goes to the dimension that is nearest to the metrics. A real doubt raises `Ambiguity`."""
    draft = Draft(Sentence(said.text, ()), context, frozenset(), None)
    named = tuple(_one_measure(each, draft) for each in said.measures)
    draft.measures = list(measures) or [each.meanings[0] for each in named]
    values = tuple(_one_value(each, draft) if draft.measures else each for each in said.values)
    return replace(said, measures=named, values=values)


def known_part(said: Recognition, context: ReadingContext) -> MetricQuery:
    """As much of a request as the settled words make certain."""
    filters = (each.meanings[0] for each in said.values if len(each.meanings) == 1)
    groups = (group.dimensions[0] for group in said.groups if len(group.dimensions) == 1 and group.how != "bare")
    dimensions = context.definitions.dimension
    return MetricQuery(
        measures=tuple(dict.fromkeys(each.meanings[0] for each in said.measures)),
        filters=tuple(filters),
        group_by=tuple(dict.fromkeys(name for name in groups if name in dimensions)),
    )


def _one_measure(said: SaidMeasure, draft: Draft) -> SaidMeasure:
    labels = (describe_measure(meaning, draft.definitions) for meaning in said.meanings)
    chosen = draft.which_named(
        said.words, [Alternative(label=label, decision=str(at)) for at, label in enumerate(labels)]
    )
    return replace(said, meanings=(said.meanings[int(chosen)],))


def _one_value(said: SaidValue, draft: Draft) -> SaidValue:
    by_dimension = {meaning.dimension: meaning for meaning in said.meanings if meaning.dimension}
    if not by_dimension:
        return said
    return replace(said, meanings=(by_dimension[draft.nearest(list(by_dimension), said.words)],))
