"""Nouns that only carry a filter: the stores in "large stores", the members in "gold members"."""

from collections.abc import Iterable

from metrics.reading.composing.draft import Draft
from metrics.reading.lexicon import counts_rows
from metrics.reading.phrases import Group
from metrics.reading.spans import Span


def is_head(draft: Draft, span: Span) -> bool:
    """For a dimension that is named with no "by"."""
    group: Group = span["group"]
    if group.grain:
        return False
    if group.head or (draft.segments and draft.sentence.before(span).is_a("selection")):
        return True
    return _is_described(draft, span, (draft.definitions.dimension[name].dataset for name in group.dimensions))


def drop_nouns(draft: Draft) -> None:
    for span in draft.sentence.find("noun"):
        if _is_described(draft, span, span["noun"]):
            draft.sentence.use(span)
    for span in draft.sentence.find("counted"):
        # What a filtered count counts, such as "refunded orders", is a mere noun only for figures of just those rows.
        counted = draft.aggregates(*span["counted"])
        rows = {(caliber.dataset or "", caliber.filter) for caliber in (*counted, *draft.aggregates())}
        is_plain = draft.measure_at and len(rows) == 1 and all(map(counts_rows, counted))
        if is_plain and _is_described(draft, span, [rows.pop()[0]]):
            draft.sentence.use(span)


def _is_described(draft: Draft, span: Span, datasets: Iterable[str]) -> bool:
    """Whether a filter beside the noun is about its rows. "German customers" is not about where orders went."""
    sentence, joins = draft.sentence, draft.context.lexicon.joins
    past: tuple[str, ...] = ("other", "all", "period")
    if sentence.before(span).is_a("other"):
        past += ("pause",)  # "except A, the other stores"
    beside = [draft.filter_at[s] for s in (sentence.before(span, past), sentence.after(span)) if s in draft.filter_at]
    if any(condition.dimension in span.senses.get("role", ()) for condition in beside):
        return True  # the members of "member age"
    return any(
        all(joins.place(dataset, draft.definitions.dimension[name]) for name in draft.context.about(condition))
        for dataset in datasets
        for condition in beside
    )
