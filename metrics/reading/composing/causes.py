"""A question about why something changed is about one figure in two periods."""

from metadata.language import gettext as _
from metrics.reading.composing.draft import Draft, cannot
from metrics.wording import describe_measure


def narrow_to_one_figure(draft: Draft) -> None:
    """An earlier breakdown goes. One that this question names says what to split the change by."""
    if "why" not in draft.cues:
        return
    if draft.listed_apart or draft.segments:
        raise _not_one_figure()
    if not draft.sentence.find("compare"):
        draft.reject(*draft.sentence.find("versus"))  # it compares with something that was not read as a period
    if draft.ranking == draft.last.ranking and draft.thresholds == list(draft.last.thresholds):
        if draft.last_picked and not draft.filter_at:
            raise cannot(_("Name the one whose change I should explain."))
        draft.ranking, draft.thresholds = None, []
    draft.group_by = [name for name in draft.group_by if name in draft.group_at.values()]
    if draft.grain and draft.grain == draft.last.grain:
        if draft.period == draft.last.period:
            raise cannot(_("Name the period whose change I should explain."))
        draft.grain = None
    if len(draft.measures) > 1:
        options = [(describe_measure(measure, draft.definitions), measure) for measure in draft.measures]
        draft.measures = [draft.choose("explained", _("Whose change should I explain?"), options)]
    if not draft.sentence.find("growth"):
        draft.sentence.replace(next(span for span in draft.sentence.spans if span.is_a("why")), growth="any")


def refuse_other_shapes(draft: Draft) -> None:
    is_shaped = draft.grain or draft.ranking or draft.thresholds or draft.share or draft.shape != "figures"
    if "why" in draft.cues and (is_shaped or not draft.comparison):
        raise _not_one_figure()


def _not_one_figure() -> Exception:
    message = _("I can explain how one figure changed between two periods, and this asks for something else.")
    return cannot(message, _("Name one metric and one period, and any filters."))
