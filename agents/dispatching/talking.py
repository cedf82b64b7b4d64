"""Replies that need no query: greetings, help, definitions and memory."""

from collections.abc import Iterator, Sequence

from agents.answers import Answer, Status
from agents.context import State
from agents.models import Memory
from agents.replying.replies import declined_reply, level_name, options_of
from agents.replying.suggestions import working_questions
from agents.source_view import SourceView
from metadata.language import gettext as _
from metadata.language import listed, sentences
from metadata.problems import Code, refuse
from metrics.calibers import highest
from metrics.definitions import Caliber, Metric, in_language
from metrics.query import Filter, Measure, MetricQuery
from metrics.reading.outcomes import Talk
from metrics.wording import describe_filter, describe_request

_MOST_NAMED = 15


def talk_reply(talk: Talk, view: SourceView, views: Sequence[SourceView], state: State) -> Answer:
    match talk.intent:
        case "greeting":
            text = _("Glad to help. Ask me about your company's data, for example:")
            return Answer(status=Status.DECLINED, text=text, options=options_of(working_questions(views)))
        case "unclear":
            return _unclear(view, views, state)
        case "help":
            return Answer(
                status=Status.ANSWERED, text="\n".join(_help(views)), options=options_of(working_questions(views))
            )
        case "define":
            offers = working_questions([view], talk.measures) if talk.measures else []
            options = options_of([*_full_reports(talk, view), *offers])
            return Answer(status=Status.ANSWERED, text="\n".join(_definitions(talk, view)), options=options)
        case "memory":
            lines = [memory.describe() for memory in view.memories.all] or [
                _("I remember nothing for you. I do so only when you say “remember”.")
            ]
        case "remember" if talk.meaning:
            lines = [_remembered(view.memories.add_meaning(view.source, view.definitions, talk.meaning))]
        case "remember":
            lines = remember_calibers(view, state)
        case "forget":
            lines = [_forget(talk, view, state)]
    return Answer(status=Status.ANSWERED, text="\n".join(lines))


def _unclear(view: SourceView, views: Sequence[SourceView], state: State) -> Answer:
    """Saying what the last answer covered also settles "is that only the north?"."""
    if not (state.last and state.source == view.name and view.knows(state.last)):
        return declined_reply(_("I cannot tell which figure you want."), working_questions(views))
    shown = _("The last answer was for: {request}.").format(request=describe_request(state.last, view.definitions))
    return declined_reply(sentences([shown, _("For another figure, name a metric, a value, a period or a breakdown.")]))


def remember_calibers(view: SourceView, state: State) -> list[str]:
    """Keep the calibers that the asker chose for the last request."""
    chosen = _chosen_calibers(view, state.last) if state.last and view.knows(state.last) else {}
    lines = [_remember_caliber(view, Measure(metric=metric, caliber=name)) for metric, name in chosen.items()]
    return lines or [
        _("There is no choice of caliber to remember. For a phrase of your own, say: remember that A means B.")
    ]


def _chosen_calibers(view: SourceView, request: MetricQuery) -> dict[str, str]:
    """By metric, for those that the request shows or that its formulas use."""
    reach, measures = view.names.lexicon.reach, request.measures
    in_play = {name for measure in measures for name in (measure.metric, *reach.operands(measure.metric))}
    named = request.calibers | {measure.metric: measure.caliber for measure in measures if measure.caliber}
    return {metric: name for metric, name in named.items() if metric in in_play}


def _remember_caliber(view: SourceView, measure: Measure) -> str:
    standing = highest(view.definitions.metric[measure.metric].calibers)
    if any(caliber.name == measure.caliber for caliber in standing):
        return _remembered(view.memories.add_caliber(view.source, view.definitions, measure))
    message = _("I cannot remember that caliber: {caliber} ranks above it, and answers unless you name another.")
    return message.format(caliber=standing[0].label)


def _remembered(memory: Memory) -> str:
    return _("Remembered: {what}").format(what=memory.describe())


def _forget(talk: Talk, view: SourceView, state: State) -> str:
    measures = talk.measures or (state.last.measures if state.last else ())
    subjects = {talk.meaning.phrase} if talk.meaning else {measure.metric for measure in measures}
    memories = [each for each in view.memories.all if each.source_id == view.source.pk and each.subject in subjects]
    if not memories:
        raise refuse(Code.NOT_FOUND, _("I remember nothing about that."))
    view.memories.drop(memories)
    return _("Forgotten: {what}").format(what=sentences(memory.describe() for memory in memories))


def _help(views: Sequence[SourceView]) -> Iterator[str]:
    for view in views:
        if not view.metrics:
            continue
        metrics = [each.metric.label for each in view.metrics]
        reachable = (
            dimension for each in view.metrics for caliber in each.calibers for dimension in caliber.dimensions
        )
        dimensions = list(dict.fromkeys(dimension.label for dimension in reachable if dimension.type != "time"))
        yield _("In {source} you can ask for: {metrics}.").format(source=view.name, metrics=_some(metrics))
        yield _("You can split or filter by: {dimensions}.").format(dimensions=_some(dimensions))
    yield _("Add a period, a ranking, a share or a comparison, and follow up in a few words.")


def _some(labels: list[str]) -> str:
    return f"{listed(labels[:_MOST_NAMED])} …" if len(labels) > _MOST_NAMED else listed(labels)


def describe_caliber(metric: Metric, caliber: Caliber) -> str:
    owner = caliber.owner and _("owner {owner}").format(owner=caliber.owner)
    return _("{name} ({standing}): {definition}").format(
        name=metric.label_of(caliber),
        standing=listed(filter(None, (level_name(caliber.level), caliber.department, owner))),
        definition=in_language(caliber.definition) or _("No definition has been written yet."),
    )


def _full_reports(talk: Talk, view: SourceView) -> Iterator[str]:
    for name in dict.fromkeys(measure.metric for measure in talk.measures):
        yield _("How is {metric} calculated?").format(metric=view.definitions.metric[name].label)


def _definitions(talk: Talk, view: SourceView) -> Iterator[str]:
    open_metrics = {each.metric.name: each for each in view.metrics}
    for name in dict.fromkeys(measure.metric for measure in talk.measures):
        metric = view.definitions.metric[name]
        if name not in open_metrics:
            yield _("{metric} has no caliber that is in force and open to you.").format(metric=metric.label)
            continue
        yield from (describe_caliber(metric, each.caliber) for each in open_metrics[name].calibers)
    for term in (view.definitions.term[name] for name in talk.terms):
        conditions = (describe_filter(Filter(**where.model_dump()), view.definitions) for where in term.where)
        yield _("{name}: {definition}").format(
            name=term.label, definition=sentences(filter(None, (in_language(term.definition), listed(conditions))))
        )
