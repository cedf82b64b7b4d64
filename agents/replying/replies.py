"""Figures, doubts and refusals as answers, in the current language."""

from collections.abc import Iterable, Iterator, Sequence

from agents.answers import Answer, AnswerColumn, CaliberCard, Constraint, Days, Error, Option, Reading, Status
from agents.replying.summary import summarise
from agents.source_view import SourceView
from metadata.cells import to_json
from metadata.language import capitalised, current_language, listed, sentences
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse
from metrics.definitions import Definitions, Level, in_language
from metrics.figures import Choice, Figures, Output
from metrics.periods.calendar import DAY, Period
from metrics.query import MetricQuery
from metrics.reading.outcomes import Ambiguity, Unread
from metrics.wording import constraints, describe_value

_MOST_WORDS_NAMED = 8


def figures_reply(
    request: MetricQuery, figures: Figures, view: SourceView, notes: Sequence[str] = (), *, offer_periods: bool = False
) -> Answer:
    definitions = view.definitions
    as_run = request.but(period=figures.period)
    in_force = tuple(Constraint(kind=kind, text=text) for kind, text in constraints(as_run, definitions))
    limits = [each.text for each in in_force if each.kind in ("filter", "threshold")]
    scope = [
        _("Limited to {filters}.").format(filters=("；" if current_language() == "zh" else "; ").join(limits))
    ] * bool(limits)
    notes = (*notes, *figures.notes)
    is_target = all(choice.caliber.whole_period for choice in figures.choices)  # complete before its period is
    return Answer(
        status=Status.ANSWERED,
        trust="governed",
        rung=1,
        text=sentences(
            [summarise(request, figures, definitions, view.today), *scope, *_other_calibers(figures.choices), *notes]
        ),
        source=view.name,
        columns=tuple(_column(output, request, definitions) for output in figures.columns),
        rows=tuple(tuple(map(to_json, row)) for row in figures.rows),
        truncated=figures.truncated,
        sql=figures.sql,
        calibers=tuple(choice.id for choice in figures.choices),
        caliber_cards=tuple(map(caliber_card, figures.choices)),
        period=_days(figures.period),
        previous_period=_days(figures.previous_period),
        data_through=figures.latest_day,
        complete_through=None if is_target else min(figures.data_through or view.today, view.today - DAY),
        request=request,
        constraints=in_force,
        notes=notes,
        options=options_of(
            [_("Last 7 days instead"), _("This month instead"), _("Last 3 months instead")] * offer_periods
        ),
        snapshot_version=figures.snapshot_version,
    )


def clarification_reply(ambiguity: Ambiguity) -> Answer:
    options = tuple(Option(label=each.label, say=each.label, detail=each.detail) for each in ambiguity.alternatives)
    return Answer(status=Status.NEEDS_CLARIFICATION, text=capitalised(ambiguity.prompt), options=options)


def reading_notes(readings: Iterable[Reading]) -> list[str]:
    told = _("The model read “{words}” as: {meaning}.")
    return [told.format(words=each.words, meaning=each.meaning) for each in readings]


def unread_reply(unread: Unread, offers: Sequence[str]) -> Answer:
    words = listed(f"“{text[:40]}”" for text in unread.words[:_MOST_WORDS_NAMED] or [unread.text])
    wording = (
        _("I do not know {words}, and will not guess.")
        if unread.unknown
        else _("I cannot tell how {words} fits into the question, and will not guess.")
    )
    return declined_reply(wording.format(words=words), offers)


def declined_reply(reason: str, offers: Sequence[str] = ()) -> Answer:
    return Answer(status=Status.DECLINED, text=_with_offer(reason, offers), options=options_of(offers))


def refusal_reply(refusal: Refusal, offers: Sequence[str] = ()) -> Answer:
    error = Error(code=refusal.problem.code, message=str(refusal))
    status = Status.FAILED if error.code.is_fault else Status.DECLINED
    return offering(Answer(status=status, text=error.message, error=error), offers)


def offering(answer: Answer, offers: Sequence[str]) -> Answer:
    return answer.but(text=_with_offer(answer.text, offers), options=options_of(offers))


def internal_fault(logged_under: str) -> Refusal:
    message = _("Something went wrong on our side. The log has the details under {trace}.")
    return refuse(Code.INTERNAL, message.format(trace=logged_under))


def options_of(questions: Iterable[str]) -> tuple[Option, ...]:
    return tuple(Option(label=question, say=question) for question in questions)


def trust_label(trust: str) -> str:
    return {
        "governed": _("Computed from approved definitions"),
        "verified": _("From a query that its owner approved"),
        "exploratory": _("Written by a model and not approved. Check it before you rely on it."),
    }[trust]


def level_name(level: Level) -> str:
    return {
        Level.COMPANY: _("company standard"),
        Level.DEPARTMENT: _("department standard"),
        Level.TEMPORARY: _("temporary"),
    }[level]


def _with_offer(text: str, offers: Sequence[str]) -> str:
    return sentences([text, _("You could ask:")]) if offers else text


def _days(period: Period | None) -> Days | None:
    return Days(start=period.start, end=period.end) if period else None


def _column(output: Output, request: MetricQuery, definitions: Definitions) -> AnswerColumn:
    dimension = definitions.dimension.get(output.dimension or "")
    labels = {str(value): describe_value(value, dimension) for value in dimension.values} if dimension else {}
    metric = None if output.measure is None else definitions.metric.get(request.measures[output.measure].metric)
    return AnswerColumn(
        name=output.name,
        label=output.label,
        type=output.kind,
        role=output.role,
        unit=output.unit,
        value_labels=labels,
        additive=output.additive,
        better=metric.better if metric else None,
    )


def caliber_card(choice: Choice) -> CaliberCard:
    reasons = {
        "only": _("It is the only caliber in force."),
        "named": _("You named it."),
        "level": _("It has the highest level among those in force."),
        "department": _("It is your department's."),
        "remembered": _("You asked me to remember it."),
    }
    return CaliberCard(
        id=choice.id,
        metric=choice.metric.label,
        label=choice.metric.label_of(choice.caliber),
        level=choice.caliber.level,
        definition=in_language(choice.caliber.definition),
        owner=choice.caliber.owner,
        reason=reasons[choice.reason],
        others=tuple(other.label for other in choice.others),
    )


def _other_calibers(choices: Sequence[Choice]) -> Iterator[str]:
    for choice in choices:
        if choice.others:
            yield _("{metric} follows the caliber “{caliber}” ({level}); it also has {others}.").format(
                metric=capitalised(choice.metric.label),
                caliber=choice.caliber.label,
                level=level_name(choice.caliber.level),
                others=listed(f"“{other.label}”" for other in choice.others),
            )
