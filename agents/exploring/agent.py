"""The order of rung 4, which no model can change: align calibers, look up the schema, then write, check and run."""

import json
from collections.abc import Callable
from contextlib import suppress

from agents.approved import learn_lesson, learn_template
from agents.assembly import REQUIRED, assemble
from agents.assembly.packing import fenced
from agents.desk import Desk
from agents.exploring import answering
from agents.exploring.bench import Bench
from agents.exploring.briefing import brief, feedback
from agents.exploring.checks.words import dropped_words
from agents.exploring.state import Attempt, Briefing, Exploration, Progress, Reply, Task
from agents.exploring.trying import Checked, check_reply, doubt_about, run_checked
from agents.gateway import Role, count_tokens, messages_of
from agents.prompts import prompt_version, render
from agents.source_view import SourceView
from agents.tracing import span
from metadata.language import gettext as _
from metadata.problems import Code, Problem, Refusal
from metadata.verbatim import parse

MOST_REPAIRS = 2
BUDGET = 3200  # tokens of context: with the planning call, the rules and the reply, a question stays under 7,000
_FOR_HEADINGS = 400
PROMPT = "explore"
# Other SQL can mend these. A denial, a time-out or a source that is down ends the turn.
_REPAIRABLE = {
    *(Code.PARSE_ERROR, Code.NOT_READ_ONLY, Code.NOT_ALLOWED, Code.NOT_FOUND, Code.TYPE_MISMATCH),
    *(Code.INVALID, Code.AMBIGUOUS, Code.TOO_LARGE, Code.QUERY_FAILED),
}


def explore(
    task: Task,
    view: SourceView,
    desk: Desk,
    progress: Progress | None = None,
    save: Callable[[Progress], None] = lambda progress: None,
) -> Exploration:
    """Raises `Ambiguity` for what the asker has to settle, and `Refusal` for what no other SQL could mend."""
    if not view.policy.may_run_sql:
        raise view.policy.refusal("", _("You may not run SQL on this source."))
    bench = Bench(task, view, desk)
    access = f"{view.policy.fingerprint}/{view.source.model_sees_values}"
    if progress is None or progress.access != access:
        progress = Progress(access=access)
    while progress.outcome is None:
        progress = _next(bench, progress)
        save(progress)
    return progress.outcome


def _next(bench: Bench, progress: Progress) -> Progress:
    """One costly step."""
    attempts = progress.attempts
    if progress.briefing is None:
        bench.desk.on_step(_("Looking up tables and calibers"))
        with span("align") as step:
            step.set(calibers=len(bench.expected.choices), constraints=len(bench.expected.demands))
        return progress.but(briefing=brief(bench))
    if attempts and not attempts[-1].problems:
        *earlier, last = attempts
        tried = _try(bench, last.reply, earlier)
        change = {"attempts": (*earlier, tried)} if isinstance(tried, Attempt) else {"outcome": tried}
        return progress.model_copy(update=change)
    if len(attempts) > MOST_REPAIRS:
        return progress.but(outcome=_last_word(list(attempts)))
    bench.desk.on_step(_("Repairing the query") if attempts else _("Writing a query"))
    return progress.but(attempts=(*attempts, _write(bench, progress.briefing, attempts)))


def _write(bench: Bench, briefing: Briefing, attempts: tuple[Attempt, ...]) -> Attempt:
    gateway, release, errors = bench.desk.gateway, bench.desk.release, list(feedback(attempts))
    with span("assemble") as step:
        rules, prompt = render(release, PROMPT), prompt_version(release, PROMPT)
        room = gateway.context_limit(Role.SQL) - count_tokens(rules + json.dumps(Reply.model_json_schema()))
        # What the question cannot do without, and a repair's feedback, may pass the budget if the model has room.
        required = sum(count_tokens(fenced(part.text)) for part in briefing.parts if part.importance >= REQUIRED)
        budget = max(BUDGET, required + _FOR_HEADINGS) + sum(count_tokens(part.text) for part in errors)
        package = assemble(
            [*briefing.parts, *errors],
            min(budget, room),
            count_tokens,
            needs=[*briefing.needs, *(need for part in errors for need in part.covers)],
            versions={"release": release.number, "snapshot": bench.layout.catalog.version, "prompt": prompt},
        )
        step.set(
            version=package.version, prompt_version=prompt, size=package.tokens, gaps=",".join(package.gaps) or None
        )
        step.keep(package=package)
    messages = messages_of(rules, package.text)
    try:
        key = f"repair-{len(attempts)}" if attempts else "sql"
        return Attempt(reply=gateway.structured(Role.SQL, messages, Reply, key=key))
    except Refusal as refusal:
        if refusal.problem.code is not Code.MODEL_REPLY_UNUSABLE:
            raise
        return Attempt(reply=Reply(), problems=refusal.problems)


def _try(bench: Bench, reply: Reply, earlier: list[Attempt]) -> Attempt | Exploration:
    if reply.cannot_answer:  # SQL beside it answers some other question
        return answering.cannot_answer(reply.cannot_answer)
    if dropped := dropped_words(bench.task.recognition.unread, reply.readings):
        return answering.ask_about(dropped)
    if any(_repeats(bench, reply, attempt) for attempt in earlier):
        return _last_word(earlier)
    checked = None
    try:
        checked = check_reply(bench, reply, reply.sql or "")
        bench.desk.on_step(_("Querying {source}").format(source=bench.view.name))
        result = run_checked(bench, checked)
    except Refusal as refusal:
        if refusal.problem.code not in _REPAIRABLE:
            raise
        return Attempt(reply=reply, problems=refusal.problems, reached_source=checked is not None)
    outcome = answering.answered(bench, checked.draft, reply, result, checked.sql)
    if doubt := doubt_about(result):
        is_second = any(attempt.empty for attempt in earlier)
        return outcome if is_second else Attempt(reply=reply, problems=(doubt,), reached_source=True, empty=outcome)
    _learn(bench, reply.sql or "", checked, earlier)
    return outcome


def _repeats(bench: Bench, reply: Reply, attempt: Attempt) -> bool:
    """SQL that never left AskData may come again with its words explained."""
    if (
        not reply.sql
        or not attempt.reply.sql
        or not (attempt.reached_source or reply.readings == attempt.reply.readings)
    ):
        return False
    with suppress(Refusal):
        engine = bench.layout.catalog.engine
        return parse(reply.sql, engine) == parse(attempt.reply.sql, engine)
    return reply.sql.split() == attempt.reply.sql.split()


def _last_word(attempts: list[Attempt]) -> Exploration:
    """An empty result that passed every check stands, if nothing better came."""
    if empty := next((attempt.empty for attempt in attempts if attempt.empty), None):
        return empty
    problem: Problem = attempts[-1].problems[0]
    if all(attempt.problems[0].code is Code.MODEL_REPLY_UNUSABLE for attempt in attempts):
        raise Refusal(Problem(problem.code, problem.message))
    return answering.gave_up(problem)


def _learn(bench: Bench, sql: str, checked: Checked, earlier: list[Attempt]) -> None:
    if not bench.desk.keeps:
        return
    if bench.task.earlier is None:
        learn_template(bench.view, bench.task.question, sql, checked.complete)
    for attempt in earlier[-1:]:
        learn_lesson(bench.view, attempt.reply.sql or "", attempt.problems[0], sql)
