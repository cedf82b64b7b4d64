import pytest

from agents.conversations.turns import conversations_of, history
from metadata.access.grants import set_attributes
from metadata.problems import Code, Refusal


def test_a_conversation_is_stored_whole(talk):
    answer = talk("revenue last month", "by category")
    (first, _), (second, stored) = history(talk.analyst, answer.conversation)
    assert (first, second, stored) == ("revenue last month", "by category", answer)
    assert [each.title for each in conversations_of(talk.analyst)] == ["revenue last month"]


def test_nobody_else_can_read_or_continue_it(shop, talk):
    conversation, other = talk("revenue").conversation, shop.user(is_superuser=True)
    for attempt in (
        lambda: history(other, conversation),
        lambda: talk("by store", user=other, conversation=conversation),
    ):
        with pytest.raises(Refusal) as refused:
            attempt()
        assert refused.value.problem.code is Code.NOT_FOUND


def test_an_answer_is_withheld_once_access_has_changed(shop, talk):
    user = shop.user("regional", region="华东")
    conversation = talk("revenue by store", user=user).conversation
    assert history(user, conversation)[0][1].rows

    set_attributes(user, {"region": "华南"})
    ((_, answer),) = history(user, conversation)
    assert (answer.rows, answer.sql) == ((), None)
    assert "外滩" not in answer.model_dump_json()
