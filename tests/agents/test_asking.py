from datetime import date

import pytest

from agents.asking import answer_request, ask, starter_questions
from agents.dispatching import dispatcher
from agents.models import UnreadWord
from agents.releases.current import published
from agents.replying.suggestions import working_questions
from agents.source_view import views_for
from metadata.language import speaking
from metadata.problems import Code, Refusal
from metadata.profiles.taking import take_profiles
from metrics.query import Measure, MetricQuery
from tests.shop import BUNDLE, DATA, TODAY


def test_an_answer_shows_where_it_came_from(talk):
    answer = talk("revenue by category last month")
    assert answer.rows == (("茶叶", 130), ("茶具", 80), ("点心", 45))
    assert (answer.status, answer.trust, answer.release) == ("answered", "governed", 1)
    assert (answer.period.start, answer.period.end) == (date(2026, 4, 1), date(2026, 4, 30))
    assert answer.calibers == ("revenue:net",)
    assert answer.caliber_cards[0].others == ("gross revenue",)
    assert "gross revenue" in answer.text
    assert "order_lines" in answer.sql
    assert [each.text for each in answer.constraints] == ["revenue", "2026-04-01 – 2026-04-30", "by category"]


def test_steps_are_reported_as_they_begin(talk):
    steps = []
    ask(talk.analyst, "revenue", on_step=steps.append)
    assert steps == ["Reading the question", "Querying shop", "Writing the answer"]


@pytest.mark.parametrize(
    ("turns", "rows"),
    [
        (["上个月华东销售额", "那华南呢"], ((45,),)),
        (["上个月华东销售额", "订单数呢", "3月呢"], ((1,),)),
        (["上个月华东销售额", "订单数呢", "今年的销售额是多少"], ((515,),)),
        (["上个月华东销售额", "销售额是多少", "订单数呢"], ((2,),)),  # the second is asked back, and left open
        (["魔都上个月的销售额"], ((130,),)),
        (["春茶节销售额"], ((190,),)),
        (["how is East doing last month", "revenue"], ((200,),)),
        (["how is East doing", "orders last month"], ((2,),)),
        (["how is East doing", "last month", "revenue"], ((200,),)),
        (["how is East doing last month", "what was revenue?", "1"], ((200,),)),
        (["how is East doing", "what was revenue last month?"], ((255,),)),
        (["how is East doing in March", "revenue last month"], ((255,),)),
        (["上个月夜间订单数", "按渠道分", "上个月的销售额是多少？"], ((255,),)),
        (["how is East doing last month", "new question: revenue this year"], ((515,),)),
        (["by channel", "revenue last month"], ((255,),)),
        (["revenue last month for each channel in total", "one total"], ((255,),)),
        (["上个月消售额", "是的"], ((255,),)),
        (["revenue last month", "what about outlets", "by channel", "yes"], ((2, 140), (1, 115))),
        (["revenue last month", "thanks", "hello", "nice work 👍", "by channel"], ((2, 140), (1, 115))),
        (["revenue last month", "by chanel", "yes"], ((2, 140), (1, 115))),
        (["revenue last month", "by channel or month", "by channel"], ((2, 140), (1, 115))),
        (["revenue last month", "just the night shift", "what was revenue last month?"], ((255,),)),
    ],
)
def test_conversation(talk, turns, rows):
    assert talk(*turns).rows == rows


@pytest.mark.parametrize(
    ("turns", "prompt"),
    [
        (["how is East doing last month", "what was revenue?"], "Which of these do you mean?"),
        (["outlet orders last month", "by channel", "orders"], "I could not apply “outlet orders last month”."),
        (["revenue last month for each channel in total", "orders"], "I could not apply “revenue last month"),
    ],
)
def test_a_reply_neither_drops_nor_inherits_a_waiting_question_unasked(talk, turns, prompt):
    answer = talk(*turns)
    assert answer.status == "needs_clarification" and answer.text.startswith(prompt)


def test_a_follow_up_that_was_not_applied_is_not_passed_over_in_silence(talk):
    answer = talk("revenue last month", "sliver it by channel", "and in March?")
    assert (answer.status, answer.rows) == ("needs_clarification", ())
    assert talk("yes", conversation=answer.conversation).rows == ((150,),)


@pytest.mark.parametrize(
    ("declined", "then"),
    [
        ("just the night shift", ["by channel"]),
        ("只看夜班", ["3月呢"]),
        ("just the night shift", ["thanks", "and in March?"]),
        ("just the night shift", ["by chanel", "yes"]),
        ("just the East night shift", ["what about East?"]),
        ("the rest", ["by channel"]),
        ("East vs the rest", ["by channel"]),
    ],
)
def test_nothing_but_a_second_try_goes_on_from_a_declined_follow_up(talk, declined, then):
    answer = talk("revenue last month", declined, *then)
    assert (answer.status, answer.rows) == ("needs_clarification", ()) and declined in answer.text


def test_a_follow_up_to_a_declined_question_is_not_answered_for_all_time(talk):
    answer = talk("East outlet revenue last month", "what about orders?")
    assert (answer.status, answer.rows) == ("needs_clarification", ())
    assert talk("East outlet revenue last month", "what about East orders last month?").rows == ((2,),)


@pytest.mark.parametrize(
    ("question", "rest"),
    [
        ("财务对账用，上个月销售额", "上个月销售额"),
        ("Revenue over 1,000 by channel, to brief the auditors", "Revenue over 1,000 by channel"),
        ("outlet revenue, last month", None),
    ],
)
def test_a_decline_offers_the_question_without_its_unread_clause(talk, question, rest):
    answer = talk(question)
    assert answer.status == "declined"
    assert [each.label for each in answer.options if each.label in question] == ([rest] if rest else [])


def test_a_follow_up_does_not_skip_back_over_a_declined_question(talk):
    answer = talk("East revenue last month", "what was outlet revenue last month", "and in March?")
    assert (answer.status, answer.rows) == ("needs_clarification", ())


@pytest.mark.parametrize(
    ("turns", "language"),
    [
        (["revenue of 外滩店 last month"], "en"),
        (["上个月的revenue按category拆一下"], "zh"),
        (["上个月活跃客户数", "2"], "zh"),
        (["上个月销售额", "Q1"], "zh"),
    ],
)
def test_the_reply_follows_the_language_of_the_question(talk, turns, language):
    assert talk(*turns).language == language


def test_a_vague_period_has_a_stated_default_that_one_click_changes(talk):
    answer = talk("revenue recently")
    assert "last 30 days" in answer.text
    changed = talk(answer.options[0].say, conversation=answer.conversation)
    assert (changed.period.start, changed.rows) == (date(2026, 5, 6), ((80,),))


def test_the_periods_offered_in_chinese_are_read(talk):
    options = talk("最近的销售额").options
    starts = [talk("最近的销售额", option.say).period.start for option in options]
    assert starts == [date(2026, 5, 6), date(2026, 5, 1), date(2026, 2, 1)]


def test_unknown_words_are_named_and_counted(talk):
    talk("wholesale revenue")
    answer = talk("wholesale orders for 13900000000")
    assert (answer.status, answer.rows, answer.sql) == ("declined", (), None)
    assert "“wholesale”" in answer.text
    assert list(UnreadWord.objects.values_list("words", "count")) == [("wholesale", 2)]


@pytest.mark.parametrize("question", ["wholesale revenue", "批发销售额", "what can I ask?", "你好"])
def test_offered_questions_work(talk, question):
    options = talk(question).options
    assert len(options) > 1
    assert {talk(option.say).trust for option in options} == {"governed"}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_starter_questions_work_for_a_limited_user(shop, talk, language):
    user = shop.user("regional", region="华南")
    with speaking(language):
        questions = starter_questions(user)
    assert [talk(question, user=user).trust for question in questions] == ["governed"] * 4


@pytest.mark.parametrize("language", ["en", "zh"])
def test_starter_questions_work_before_a_new_year_has_data(shop, talk, language):
    shop.load(BUNDLE.replace("    table: orders\n", "    table: orders\n    lag_days: 1\n", 1))
    with speaking(language):
        questions = starter_questions(talk.analyst)
    assert [ask(talk.analyst, each, today=date(2027, 1, 1)).status for each in questions] == ["answered"] * 4


@pytest.mark.parametrize("language", ["en", "zh"])
def test_starter_questions_have_rows_where_the_data_is_old(shop, talk, language):
    take_profiles(shop.source)
    [view] = views_for(talk.analyst, published(), today=date(2030, 6, 1))
    with speaking(language):
        answers = [ask(talk.analyst, each, today=view.today) for each in working_questions([view])]
    assert [any(row[-1] for row in answer.rows) for answer in answers] == [True] * 4


def test_a_definition_names_every_caliber(talk):
    answer = talk("what does revenue mean?")
    assert "after discounts" in answer.text
    assert "before discounts" in answer.text
    assert (answer.trust, answer.rows) == (None, ())


def test_a_value_that_arrived_since_publishing_is_looked_up(shop, talk):
    shop.run("UPDATE stores SET name = '上海静安店' WHERE id = 1; UPDATE products SET name = 'Jade Pot' WHERE id = 3")
    assert talk("上海静安店上个月销售额").rows == ((130,),)
    assert talk("jade pot revenue last month").rows == ((80,),)


def test_a_limited_user_gets_their_rows_and_is_told(shop, talk):
    answer = talk("revenue by region", user=shop.user("regional", region="华南"))
    assert answer.rows == (("华南", 185),)
    assert "access" in answer.text


@pytest.mark.parametrize("question", ["Lakeside revenue", "Lakesde revenue", "北京 revenue"])
def test_values_of_hidden_rows_are_neither_confirmed_nor_offered(shop, talk, question):
    assert talk(question).status != "declined"
    answer = talk(question, user=shop.user("regional", region="华南"))
    assert answer.status == "declined"
    assert answer.text.startswith(("I do not know", "我不了解"))
    assert not any("lakeside" in option.label.lower() for option in answer.options)


def test_a_user_with_no_grant_is_declined(shop, talk):
    answer = talk("revenue", user=shop.user())
    assert (answer.status, answer.error.code, answer.options) == ("declined", Code.PERM_DENIED, ())


def test_the_words_choose_among_sources(shop, talk, make_source):
    make_source(DATA + "UPDATE order_lines SET quantity = 2 * quantity, discount = 2 * discount;", "outlet")
    shop.load(BUNDLE.replace("source: shop", "source: outlet").replace("[revenue, sales, 销售额]", "[takings]"))
    assert talk("takings last month").rows == ((510,),)
    assert talk("sales last month", "and March?").rows == ((150,),)
    assert [option.say for option in talk("orders last month").options] == ["outlet", "shop"]
    assert talk("orders last month", "shop").source == "shop"


def test_a_release_may_take_away_what_the_last_turn_used(shop, talk):
    first = talk("revenue of large stores")
    shop.load(BUNDLE.replace("[large stores, 大店]", "[big stores]"))
    assert talk("and last month?", conversation=first.conversation).status == "needs_clarification"


def test_a_question_in_another_encoding_is_refused(talk):
    with pytest.raises(Refusal, match="UTF-8"):
        talk("华东 revenue".encode("gbk").decode(errors="surrogateescape"))
    assert talk("华东 revenue").status == "answered"


def test_a_source_that_is_down_is_a_failure_and_not_an_empty_answer(shop, talk):
    talk("revenue")
    (shop.folder / "shop.sqlite").unlink()
    answer = talk("revenue")
    assert (answer.status, answer.error.code, answer.rows) == ("failed", Code.SOURCE_UNAVAILABLE, ())
    assert "The source shop does not answer" in answer.text
    assert "shop.sqlite" not in answer.model_dump_json()


def test_a_fault_of_ours_shows_no_detail(talk, monkeypatch, caplog):
    monkeypatch.setattr(dispatcher, "understand", lambda *_: {}["secret"])
    answer = talk("revenue")
    assert (answer.status, answer.error.code) == ("failed", Code.INTERNAL)
    assert "secret" not in answer.text
    assert answer.trace_id in caplog.text


def test_a_long_question_is_declined(talk):
    assert talk("revenue " * 300).error.code is Code.TOO_LARGE


def test_a_typed_request_is_answered_or_refused(talk):
    assert answer_request(talk.analyst, MetricQuery(measures=[Measure(metric="revenue")]), today=TODAY).rows == (
        (615,),
    )
    with pytest.raises(Refusal, match="Did you mean revenue"):
        answer_request(talk.analyst, MetricQuery(measures=[Measure(metric="revenu")]))
