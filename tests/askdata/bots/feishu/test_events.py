import pytest
from pydantic import ValidationError

from askdata.bots.feishu.events import read_event
from tests.askdata.bots.feishu.stand_in import APP_ID, BOT, event, mention

COLLEAGUE = mention(2, "ou_li", "李雷")
POST = {
    "title": "上月",
    "content": [
        [{"tag": "at", "user_id": "@_user_1", "user_name": "AskData"}, {"tag": "text", "text": "华东", "style": []}],
        [{"tag": "text", "text": "订单数", "style": ["lineThrough"]}, {"tag": "img", "image_key": "img_1"}],
        [{"tag": "a", "text": "销售额", "href": "http://wiki.example"}],
    ],
}


def in_group(content, *mentions, **more):
    return event(content, chat_type="group", mentions=list(mentions), **more)


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (event("上月销售额"), "上月销售额"),
        (event("revenue", mentions=None), "revenue"),
        (in_group("@_user_1 revenue", mention(1)), "revenue"),
        (in_group("@_all @_user_1 revenue", mention(1)), "revenue"),
        (in_group("@_user_1 @_user_2的销售额", mention(1), COLLEAGUE), "李雷的销售额"),
        (in_group("@_user_1 sales of @_user_10", mention(1), mention(10, "ou_li", r"\1 Li")), r"sales of \1 Li"),
        (in_group(POST, mention(1), message_type="post"), "上月\n华东\n\n销售额"),
        (in_group("@_user_1", mention(1)), ""),
        (event({"image_key": "img_1"}, message_type="image"), ""),
        (event({"text": "a card"}, message_type="interactive"), ""),
    ],
)
def test_the_question_is_what_was_written_to_the_bot(data, text):
    assert read_event(data, APP_ID, BOT).text == text


@pytest.mark.parametrize(
    "data",
    [
        event("revenue", app_id="cli_other"),
        event("revenue", tenant="a partner"),
        event("revenue", sender_type="bot"),
        in_group("revenue"),
        in_group("@_all revenue"),
        in_group("@_user_1 revenue", mention(1, "ou_namesake", "AskData")),
    ],
)
def test_other_messages_are_ignored(data):
    assert read_event(data, APP_ID, BOT) is None


@pytest.mark.parametrize(("kind", "is_group"), [("p2p", False), ("group", True), ("a new kind", True)])
def test_only_a_direct_chat_is_private(kind, is_group):
    message = read_event(event("x", chat_type=kind, thread_id="omt_1", mentions=[mention(1)]), APP_ID, BOT)
    assert message.is_group == is_group
    assert (message.id, message.sender, message.chat, message.thread) == ("om_1", "ou_asker", "oc_1", "omt_1")


@pytest.mark.parametrize("data", [{}, event({"no": "text"}), event("x", sender=None), event("x", message_id="")])
def test_a_malformed_event_is_not_read(data):
    with pytest.raises(ValidationError):
        read_event(data, APP_ID, BOT)
