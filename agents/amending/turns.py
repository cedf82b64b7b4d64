"""A change that the page sent, as the question line and the typed request of a new turn."""

from django.contrib.auth.models import User
from pydantic import ValidationError

from agents.amending.edits import Amendment, Edit, UseCaliber, UseDays, UsePeriod, common_periods
from agents.amending.shown import Shown, no_such_part, shown_in
from agents.context import Typed
from agents.replying.display import name_period
from agents.typed_values import with_stored_values
from metadata.language import gettext as _
from metadata.language import speaking
from metrics.compiler.admitting.validation import validate
from metrics.query import MetricQuery
from metrics.wording import constraints


def amended(user: User, sent: str) -> tuple[str, Typed]:
    """Pass both to `ask`. The line spells the request out, since the turn that it changes may be far above."""
    try:
        amendment = Amendment.model_validate_json(sent)
    except ValidationError:
        raise no_such_part() from None
    shown, edit = shown_in(user, amendment.turn), amendment.edit
    request = edit.apply(shown)
    validate(request)
    request = with_stored_values(request, shown.view)
    with speaking(shown.answer.language):
        period = _new_period(shown, edit, request)
        line = _line(shown, request, period)
    return line, Typed(
        source=shown.view.name,
        request=request,
        chosen=shown.context.state.chosen | (edit.lasting(request) if isinstance(edit, UseCaliber) else {}),
        period_words=edit.words if isinstance(edit, UsePeriod) else period,
        language=shown.answer.language,
    )


def _new_period(shown: Shown, edit: Edit, request: MetricQuery) -> str:
    """Like a follow-up, an edit names a period only to change it."""
    if isinstance(edit, UsePeriod):
        return common_periods()[edit.words]
    if request.period == shown.request.period and not isinstance(edit, UseDays):
        return ""
    return name_period(request.period) if request.period else _("All time")


def _line(shown: Shown, request: MetricQuery, period: str) -> str:
    texts = [text for kind, text in constraints(request, shown.view.definitions) if kind != "period"]
    if period:
        texts.insert(len(request.measures), period)
    line = " · ".join(texts)
    return line[:1].upper() + line[1:]
