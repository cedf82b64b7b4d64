"""Replies that need no query: greetings, help, definitions and memory."""

from collections.abc import Iterator, Sequence

from agents.answers import Answer, Status
from agents.context import State
from agents.models import Memory
from agents.replies import level_name, options_of, sentences
from agents.source_view import SourceView
from agents.suggestions import working_questions
from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Code, refuse
from metrics.calibers import highest
from metrics.query import Filter, Measure
from metrics.reading.outcomes import Talk
from metrics.wording import describe_filter

_MOST_NAMED = 15


def talk_reply(talk: Talk, view: SourceView, views: Sequence[SourceView], state: State) -> Answer:
    match talk.intent:
        case "greeting":
            text = _("Glad to help. Ask me about your company's data, for example:")
            return Answer(status=Status.DECLINED, text=text, options=options_of(working_questions(views)))
        case "help":
            return Answer(
                status=Status.ANSWERED, text="\n".join(_help(views)), options=options_of(working_questions(views))
            )
        case "define":
            offers = working_questions([view], talk.measures) if talk.measures else []
            return Answer(status=Status.ANSWERED, text="\n".join(_definitions(talk, view)), options=options_of(offers))
        case "memory":
            lines = [memory.describe() for memory in view.memories.all] or [
                _("I remember nothing for you. I do so only when you say “remember”.")
            ]
        case "remember":
            lines = (
                [_remembered(view.memories.add_meaning(view.source, view.definitions, talk.meaning))]
                if talk.meaning
                else remember_calibers(view, state)
            )
        case "forget":
            lines = [_forget(talk, view, state)]
    return Answer(status=Status.ANSWERED, text="\n".join(lines))


def remember_calibers(view: SourceView, state: State) -> list[str]:
    """Keep the calibers that the asker chose for the last request."""
    reach, last = view.names.lexicon.reach, state.last if state.last and view.knows(state.last) else None
    measures = last.measures if last else ()
    in_play = {name for measure in measures for name in (measure.metric, *reach.operands(measure.metric))}
    named = (last.calibers if last else {}) | {
        measure.metric: measure.caliber for measure in measures if measure.caliber
    }
    lines = []
    for metric, name in named.items():
        if metric in in_play:
            standing = highest(view.definitions.metric[metric].calibers)
            if any(caliber.name == name for caliber in standing):
                lines.append(
                    _remembered(
                        view.memories.add_caliber(view.source, view.definitions, Measure(metric=metric, caliber=name))
                    )
                )
            else:
                lines.append(
                    _(
                        "I cannot remember that caliber: {caliber} ranks above it, and answers unless you name another."
                    ).format(caliber=standing[0].label)
                )
    return lines or [
        _("There is no choice of caliber to remember. For a phrase of your own, say: remember that A means B.")
    ]


def _remembered(memory: Memory) -> str:
    return _("Remembered: {what}").format(what=memory.describe())


def _forget(talk: Talk, view: SourceView, state: State) -> str:
    subjects = {
        measure.metric for measure in talk.measures or (state.last.measures if state.last and not talk.meaning else ())
    }
    memories = [
        memory
        for memory in view.memories.all
        if memory.source_id == view.source.pk
        and (memory.subject == talk.meaning.phrase if talk.meaning else memory.subject in subjects)
    ]
    if not memories:
        raise refuse(Code.NOT_FOUND, _("I remember nothing about that."))
    view.memories.drop(memories)
    return _("Forgotten: {what}").format(what=sentences(memory.describe() for memory in memories))


def _help(views: Sequence[SourceView]) -> Iterator[str]:
    for view in views:
        dimensions = (
            d.label
            for each in view.metrics
            for caliber in each.calibers
            for d in caliber.dimensions
            if d.type != "time"
        )
        if view.metrics:
            yield _("In {source} you can ask for: {metrics}.").format(
                source=view.name, metrics=_some([each.metric.label for each in view.metrics])
            )
            yield _("You can split or filter by: {dimensions}.").format(
                dimensions=_some(list(dict.fromkeys(dimensions)))
            )
    yield _("Add a period, a ranking, a share or a comparison, and follow up in a few words.")


def _some(labels: list[str]) -> str:
    return listed(labels[:_MOST_NAMED]) + " …" * (len(labels) > _MOST_NAMED)


def _definitions(talk: Talk, view: SourceView) -> Iterator[str]:
    open_metrics = {each.metric.name: each for each in view.metrics}
    for name in dict.fromkeys(measure.metric for measure in talk.measures):
        metric = view.definitions.metric[name]
        if name not in open_metrics:
            yield _("{metric} has no caliber that is in force and open to you.").format(metric=metric.label)
            continue
        for caliber in (each.caliber for each in open_metrics[name].calibers):
            standing = listed(
                filter(
                    None,
                    (
                        level_name(caliber.level),
                        caliber.department,
                        caliber.owner and _("owner {owner}").format(owner=caliber.owner),
                    ),
                )
            )
            label = caliber.label if caliber.names else metric.label
            yield _("{name} ({standing}): {definition}").format(
                name=label, standing=standing, definition=caliber.definition or _("No definition has been written yet.")
            )
    for term in map(view.definitions.term.__getitem__, talk.terms):
        conditions = (describe_filter(Filter(**where.model_dump()), view.definitions) for where in term.where)
        yield _("{name}: {definition}").format(
            name=term.label, definition=sentences(filter(None, (term.definition, listed(conditions))))
        )
