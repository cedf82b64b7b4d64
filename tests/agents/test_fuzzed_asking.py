"""Whole turns, from the question to the stored answer, on the companies of the question sets."""

import json
from datetime import date
from pathlib import Path

import pytest

from agents.asking import ask
from agents.releases.current import published
from tests.evaluation.golden import command
from tests.fuzzing import EDGE_DAYS, EFFORT, fuzz, mutated, question_words, raise_logged

SETS = sorted((Path(__file__).parents[1] / "question_sets").iterdir(), reverse=True)[:EFFORT]
UNKNOWN = ["zorbic", "wibbly", "紫罗兰", "鲲鹏"]

pytestmark = pytest.mark.one_database_is_enough


@pytest.mark.parametrize("folder", SETS, ids=lambda folder: folder.name)
def test_no_turn_fails_and_no_unknown_word_is_passed_over(folder, make_source, admin_user, caplog):
    make_source((folder / "data.sql").read_text("utf-8"), folder.name)
    command("load_bundle", folder / "bundle.yaml", "--publish")
    cases = [json.loads(line) for line in (folder / "cases.jsonl").read_text("utf-8").splitlines()]
    questions = [turn for case in cases for turn in case["turns"]]
    words = question_words(published().definitions[folder.name])

    def conversation(rng):
        case = rng.choice(cases)
        first = case["turns"][0]
        at = rng.randint(0, len(first))
        follow_ups = [rng.choice(rng.choice(words)), mutated(rng, questions, words), mutated(rng, [first], words)]
        unknown = rng.choice(UNKNOWN)
        today = date.fromisoformat(rng.choice([case["today"], rng.choice(EDGE_DAYS)]))
        return [first, *follow_ups], today, f"{first[:at]} {unknown} {first[at:]}"

    def turn(question, today, conversation=None):
        answer = ask(admin_user, question, today=today, conversation=conversation)
        raise_logged(caplog)
        assert answer.status != "failed", answer.text
        assert answer.text and (answer.status == "answered" or not answer.rows)
        return answer

    def check(given):
        (first, *follow_ups), today, with_unknown_word = given
        answer = turn(first, today)
        if answer.sql:
            assert turn(with_unknown_word, today).sql != answer.sql
        for question in filter(str.strip, follow_ups):
            turn(question, today, answer.conversation)

    fuzz(8, conversation, check)
