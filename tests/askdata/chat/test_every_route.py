"""What holds for all the chat's routes together: whose turn it is, today's access, and input that no page sends."""

import json
import math
from contextlib import suppress
from itertools import product
from typing import get_args

import pytest

from agents.amending.turns import amended
from agents.asking import ask
from agents.keeping import links, pins
from agents.models import Turn
from metadata.problems import Refusal
from metrics.reading.drawing import View
from metrics.wording import ConstraintKind
from tests.shop import TODAY

pytestmark = pytest.mark.one_database_is_enough

SOUTH = ("珠江店", "广州市")
SHAPES = [
    "why did revenue change in April 2026",
    "2026年4月订单数明细",
    "East vs large stores revenue in April 2026 year on year",
    "revenue by store in 2020",
    "active customers",
]


def pages_of(client, answer):
    turn = f"/turns/{answer.turn}"
    read = ["chip", "chip?kind=filter&dimension=city", "chip?kind=filter&dimension=city&search=广", "next"]
    read += ["export.csv", *(f"row?at={row}" for row in range(4))]
    yield from (client.get(f"{turn}/{path}") for path in read)
    yield from (client.post(f"{turn}/{act}", {"view": "bars"}) for act in ("chart", "share", "pin", "case"))
    yield client.get(f"/c/{answer.conversation}/")
    yield client.get("/conversations/", {"q": "revenue"})
    yield from (client.get("/completions", {"text": text}) for text in "珠广")


def telling_of_the_south(pages):
    return [page.request["PATH_INFO"] for page in pages if any(name in page.getvalue().decode() for name in SOUTH)]


def test_no_route_tells_more_than_the_reader_may_see_today(shop, client):
    client.force_login(user := shop.user("analysts", "regional", region="华东"))
    answer = ask(user, "revenue by store in 2026", today=TODAY)
    kept = [f"/pins/{pins.pin(user, answer.turn).key}/", f"/s/{links.share(user, answer.turn).key}/"]

    def told():
        return telling_of_the_south([*pages_of(client, answer), *map(client.get, kept)])

    assert len(told()) >= 10
    user.groups.remove(user.groups.get(name="analysts"))
    assert told() == []
    assert telling_of_the_south(pages_of(client, ask(user, "revenue by store in 2026", today=TODAY))) == []
    client.force_login(shop.user("regional", region="华东"))
    assert told() == []
    client.force_login(other := shop.user(is_superuser=True))
    assert set(told()) == {"/completions", kept[1]}
    for asker in (user, other):
        with pytest.raises(Refusal):
            amended(asker, json.dumps({"turn": answer.turn, "edit": {"do": "drill", "row": 0}}))


def test_naming_anothers_turn_neither_reads_nor_changes_it(shop):
    theirs = ask(shop.user("analysts"), "revenue in April 2026")
    stored, user = Turn.objects.values().get(), shop.user("regional", region="华东")
    for named in ({"again": theirs.turn}, {"turn": theirs.turn}):
        assert ask(user, "revenue in April 2026", **named).rows == ((200,),)
    assert Turn.objects.values().get(pk=stored["id"]) == stored


@pytest.mark.parametrize("question", SHAPES)
def test_every_control_answers_or_refuses_on_any_result(shop, client, question):
    client.force_login(user := shop.user("analysts"))
    answer = ask(user, question, today=TODAY)
    turn, kinds = f"/turns/{answer.turn}", get_args(ConstraintKind)
    pages = [*pages_of(client, answer), client.get(f"{turn}/export.xlsx")]
    pages += [client.get(f"{turn}/chip", {"kind": kind, "at": 0}) for kind in kinds]
    pages += [client.post(f"{turn}/chart", {"view": view}) for view in View]
    pages += [client.get(f"/pins/{pin.key}/") for pin in pins.pins_of(user)]
    pages += [client.get(f"/s/{link.key}/") for link in links.links_of(user)]
    assert {page.status_code for page in pages} <= {200, 422}
    edits = [{"do": "remove", "kind": kind} for kind in kinds] + [{"do": "drill", "row": row} for row in (0, -1)]
    require_no_fault(user, answer, [*edits, {"do": "rank"}, {"do": "compare", "against": "previous"}])


def test_odd_edits_are_answered_or_refused(shop):
    user = shop.user("analysts")
    edits = [{"do": "split", "dimension": name} for name in ("region", "order_date", "\x00", "@time")]
    edits += [
        {"do": "values", "dimension": name, "values": [value]}
        for name, value in product(["city", "floor_area", "order_date", ""], ["\x00", math.inf, 10**30, True, None])
    ]
    edits.append({"do": "days", "start": "2999-12-31", "end": "2999-12-31"})
    require_no_fault(user, ask(user, "revenue by month and region in 2026"), edits)


def require_no_fault(user, answer, edits):
    for edit in edits:
        with suppress(Refusal):
            line, typed = amended(user, json.dumps({"turn": answer.turn, "edit": edit}))
            assert ask(user, line, typed=typed).status != "failed", edit


def test_odd_parameters_are_refused_or_find_nothing(shop, client):
    client.force_login(user := shop.user("regional", region="华东"))
    answer = ask(user, "East revenue by store")
    turn, conversation = answer.turn, answer.conversation
    for odd in (
        "\x00",
        "9" * 30,
        "%_\\'",
        "0001-01-01T00:00+14:00",
        "9999-12-31T23:59-12:00",
        "[1]",
        "NaN",
        "销" * 3000,
    ):
        pages = [
            client.get(f"/turns/{turn}/chip", {"kind": "filter", "at": 0, "search": ""} | {name: odd})
            for name in ("at", "search", "values")
        ]
        pages += [client.get("/conversations/", {name: odd, "last": conversation}) for name in ("q", "time")]
        pages += [client.get("/completions", {"text": odd}), client.get(f"/c/{conversation}/", {"ask": odd})]
        pages += [client.post(f"/conversations/{conversation}/rename", {"title": odd})]
        pages += [client.post(f"/turns/{turn}/feedback", {"is_helpful": "false", "comment": odd})]
        assert {page.status_code for page in pages} <= {200, 400}
