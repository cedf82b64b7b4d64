import pytest

from agents.conversations.memory import forget, memories_of

TIED = "active customers in 2026"


def test_tied_calibers_are_asked_about(talk):
    answer = talk(TIED)
    assert (answer.status, answer.rows) == ("needs_clarification", ())
    assert [option.detail for option in answer.options] == ["Customers with a paid order.", "Customers with any order."]


@pytest.mark.parametrize("reply", ["ordering customers", "2", "marketing", "use the marketing caliber", "下单客户数"])
def test_the_question_resumes_with_the_choice(talk, reply):
    answer = talk(TIED, reply)
    assert (answer.calibers, answer.period.start.year) == (("active_customers:ordering",), 2026)


def test_a_choice_lasts_for_the_conversation_and_no_longer(talk):
    assert talk(TIED, "2", "revenue in March", "active customers in April").calibers == ("active_customers:ordering",)
    assert not memories_of(talk.analyst)
    assert talk(TIED).status == "needs_clarification"


def test_a_lower_caliber_that_was_only_named_does_not_outlast_its_question(talk):
    assert talk("gross revenue in March", "and April?").calibers == ("revenue:gross",)
    assert talk("gross revenue in March", "What was revenue in April?").calibers == ("revenue:net",)


def test_a_caliber_is_remembered_on_request(shop, talk):
    talk(TIED, "2", "remember this")
    answer = talk(TIED)
    assert answer.calibers == ("active_customers:ordering",)
    assert answer.caliber_cards[0].reason == "You asked me to remember it."
    assert talk(TIED, user=shop.user("analysts")).status == "needs_clarification"
    assert "ordering customers" in talk("what do you remember?").text

    talk("forget the active customers caliber")
    assert talk(TIED).status == "needs_clarification"


def test_a_memory_cannot_outrank_the_company_standard(talk):
    assert "cannot remember" in talk("gross revenue", "remember this").text
    assert not memories_of(talk.analyst)


def test_a_phrase_of_ones_own(shop, talk):
    talk("记住，我说的沿海是指华东和华南")
    answer = talk("沿海上个月销售额")
    assert answer.rows == ((245,),)
    assert "沿海" in answer.notes[0]

    other = shop.user("analysts")
    assert talk("沿海上个月销售额", user=other).status == "declined"
    forget(other, memories_of(talk.analyst).get().pk)
    assert memories_of(talk.analyst).count() == 1

    talk("忘掉沿海")
    assert talk("沿海上个月销售额").status == "declined"


def test_a_phrase_for_a_metric(talk):
    talk("remember that takings means gross revenue")
    assert talk("takings last month").rows == ((275,),)
