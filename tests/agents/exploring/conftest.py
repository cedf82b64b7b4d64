import json

import pytest

from agents.context import QueryContext, Question
from agents.desk import Desk
from agents.dispatching.recognition import recognise
from agents.exploring.agent import explore
from agents.exploring.state import Task
from agents.releases.current import published
from metadata.problems import Refusal
from tests.shop import TODAY


@pytest.fixture
def exploring(model_server, db):
    """Sends a question straight to rung 4. A reply that is only SQL explains each unread word by `uses`."""

    def run(user, question, *replies, uses=(), earlier=None, source="shop", **options):
        desk = Desk(user, published(), QueryContext(question=question, language="en", source=source, today=TODAY))
        (view,) = desk.views
        said = recognise(question, view.reading_context(Question(text=question)))
        readings = [{"words": words, "meaning": "as asked", "uses": uses} for words in said.unread]
        model_server.script.clear()
        model_server.requests.clear()
        model_server.queue(
            *({"sql": each, "readings": readings} if isinstance(each, str) else each for each in replies)
        )
        return explore(Task(question, said, earlier), view, desk, **options)

    def errors():
        """The checks that the model was last told it had failed."""
        told = [line for line in model_server.requests[-1].prompt.splitlines() if line.startswith('{"rejected_sql"')]
        return [error["code"] for error in json.loads(told[-1])["errors"]] if told else []

    def first_try(user, question, uses, source="shop"):
        """A function from SQL to its rows, or else to the checks that it failed. The schema is looked up once."""
        saved = []

        def save(progress):
            saved.append(progress)
            if progress.attempts and progress.attempts[0].problems:
                raise Refusal(*progress.attempts[0].problems)

        def outcome(sql):
            try:
                found = run(user, question, sql, uses=uses, source=source, progress=next(iter(saved), None), save=save)
            except Refusal as refusal:
                return [problem.path[0] if problem.path else problem.code for problem in refusal.problems]
            return [list(row) for row in found.answer.rows]

        return outcome

    run.errors, run.first_try = errors, first_try
    return run
