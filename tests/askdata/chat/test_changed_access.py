"""A value that was clicked came from the data, so no page shows it once its rows are closed to the user."""

import json

import pytest
from django.urls import reverse

from agents.amending.turns import amended
from agents.asking import ask
from agents.conversations.listing import find_conversations
from agents.conversations.turns import history
from agents.keeping import links, pins
from agents.models import Turn
from metadata.access.grants import set_attributes
from metadata.problems import Refusal
from tests.shop import BUNDLE

CLOSED, WIDER = {"region": "华南"}, {"region": ["华东", "华南"]}
STORE = "外滩店"


@pytest.fixture
def manager(shop, client):
    shop.load(BUNDLE.replace("region = :region", "region IN :region"))
    client.force_login(user := shop.user("regional", region=["华东"]))
    return user


@pytest.fixture
def drilled(manager):
    listed = ask(manager, "revenue by store")
    row = [cells[0] for cells in listed.rows].index(STORE)
    line, typed = amended(manager, json.dumps({"turn": listed.turn, "edit": {"do": "drill", "row": row}}))
    return ask(manager, line, conversation=listed.conversation, typed=typed)


def test_no_page_names_the_value(client, manager, drilled):
    pin, link = pins.pin(manager, drilled.turn), links.share(manager, drilled.turn)
    opened = [drilled, pins.open_pin(manager, pin.key), links.continue_link(manager, link.key)]
    pages = ["/", reverse("links"), reverse("shared", args=[link.key])]
    pages += [reverse("conversation", args=[each.conversation]) for each in opened]

    def naming():
        return [page for page in pages if STORE in client.get(page).text]

    assert naming() == pages
    assert find_conversations(manager, STORE).count() == 3
    set_attributes(manager, WIDER)
    assert naming() == pages[:3]  # these run afresh
    set_attributes(manager, CLOSED)
    assert naming() == []
    assert not find_conversations(manager, STORE)
    assert find_conversations(manager, "by store").count() == 1
    for show in (pins.card_of, pins.open_pin):
        with pytest.raises(Refusal, match="no longer open"):
            show(manager, pin.key)


@pytest.mark.parametrize(("attributes", "status"), [(WIDER, "answered"), (CLOSED, "declined")])
@pytest.mark.parametrize("repeats", [False, True])
def test_going_on_needs_the_value_to_be_open(manager, drilled, attributes, status, repeats):
    set_attributes(manager, attributes)
    answer = ask(manager, "and April 2026?", conversation=drilled.conversation, again=drilled.turn if repeats else None)
    assert answer.status == status
    assert (STORE in str(history(manager, drilled.conversation))) == (status == "answered")


@pytest.mark.one_database_is_enough
def test_a_complete_question_starts_afresh(manager, drilled):
    set_attributes(manager, CLOSED)
    assert ask(manager, "revenue in April 2026", conversation=drilled.conversation).rows == ((45,),)


@pytest.mark.one_database_is_enough
def test_an_interrupted_turn_is_withheld_too(manager, drilled):
    Turn.objects.filter(key=drilled.turn).update(answer=None, status="")
    set_attributes(manager, CLOSED)
    shown = history(manager, drilled.conversation)
    assert STORE not in str([shown, ask(manager, shown[-1][0], turn=drilled.turn)])
