import pytest

from agents.answers import Status


@pytest.mark.parametrize("question", ["how many?", "is that for March?"])
def test_a_follow_up_that_changes_nothing_is_told_what_the_last_answer_covered(talk, question):
    answer = talk("revenue in 2025 by category", question)
    assert (answer.status, answer.rows) == (Status.DECLINED, ())
    assert "The last answer was for: revenue · 2025-01-01 – 2025-12-31 · by category." in answer.text


def test_the_conversation_goes_on_after_it(talk):
    assert talk("revenue in 2025", "另一个呢", "by category").request == talk("revenue in 2025 by category").request


def test_with_no_last_answer_it_offers_questions(talk):
    answer = talk("how many?")
    assert answer.text.startswith("I cannot tell which figure you want.")
    assert answer.options


def test_a_small_word_in_doubt_is_not_called_unknown(talk):
    assert talk("revenue to March").text.startswith("I cannot tell how “to” fits")


def test_a_filter_after_an_exclusion_is_confirmed(talk):
    question = "revenue excluding 外滩店 in 华东"
    (option,) = talk(question).options
    assert talk(question, option.say).request == talk("revenue excluding 外滩店, in 华东").request
