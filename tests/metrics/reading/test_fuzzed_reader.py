from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

from metadata.problems import Refusal
from metrics.query import MetricQuery
from metrics.reading.outcomes import Ambiguity, Request
from metrics.reading.reader import read
from metrics.wording import describe_request
from tests.fuzzing import EDGE_DAYS, fuzz, mutated, question_words

LINES = Path(__file__).with_name("questions.txt").read_text("utf-8").splitlines()
CONVERSATIONS = [line.split(" => ")[0].split(" >> ") for line in LINES if " => " in line and line[0] != "#"]
QUESTIONS = [turn for turns in CONVERSATIONS for turn in turns]


def test_any_conversation_has_outcomes_that_can_be_stored_and_put_into_words(gym):
    words = question_words(gym.definitions)

    def conversation(rng):
        turns = [*rng.choice(CONVERSATIONS), mutated(rng, QUESTIONS, words), mutated(rng, QUESTIONS, words)]
        return turns, date.fromisoformat(rng.choice(EDGE_DAYS))

    def check(given):
        turns, today = given
        context = replace(gym, today=today)
        for turn in turns:
            with suppress(Refusal):
                outcome = read(turn, context)
                if isinstance(outcome, Ambiguity) and outcome.alternatives:
                    decisions = {outcome.topic: outcome.alternatives[-1].decision}
                    outcome = read(turn, replace(context, decisions=decisions))
                if isinstance(outcome, Request):
                    assert MetricQuery.model_validate_json(outcome.query.model_dump_json()) == outcome.query
                    assert describe_request(outcome.query, gym.definitions)
                    context = replace(context, last=outcome.query)

    fuzz(300, conversation, check)
