from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.management import CommandError
from django.utils import timezone

from agents.asking import ask
from agents.conversations.feedback import give_feedback
from agents.models import Trace, Turn
from evaluation.dashboards.tallies import ModelWork, Tally
from evaluation.gate.rollback import roll_back
from tests.evaluation.golden import run_now
from tests.shop import BUNDLE

PAGE = "/admin/evaluation/dashboard/"


def drawn(page, part):
    figures, charts = page.context[part]
    return {c.title: c.series[0].values for c in figures}, {c.title: dict(c.rows) for c in charts}


def test_pass_rates_by_release_tag_and_rung(shop, first_run, lead, add_case):
    shop.load(BUNDLE.replace("[revenue, sales,", "[revenue, takings, sales,"))
    figures, charts = drawn(lead.get(PAGE), "golden")
    assert figures["Pass rate"] == (1, Decimal("0.666667"))
    assert figures["Context coverage"] == (None, None)

    roll_back()
    _, charts = drawn(lead.get(PAGE), "golden")
    assert charts["Pass rate by release"] == {
        "Release 1": ["66.6667%"],
        "Release 2": ["100%"],
        "Release 3": ["66.6667%"],
    }
    assert list(charts["Pass rate by tag, lowest first"]) == ["money 1/2", "counts 1/1"]
    assert list(charts["Pass rate by rung"]) == ["1 Read by code 2/2", "5 No query 0/1"]

    add_case("d-broken", "orders last month", sql="SELECT nothing FROM orders")
    run_now()
    assert drawn(lead.get(PAGE), "golden")[0]["Pass rate"][0] == Decimal("0.666667")


def test_access_that_was_never_published_is_no_evidence_for_a_release(shop, first_run, lead):
    with pytest.raises(CommandError, match="got worse: 2"):
        shop.load(BUNDLE.replace("group: analysts", "group: others"))
    assert lead.get(PAGE).context["latest"].run == first_run.pk
    shop.load(BUNDLE.replace("group: regional", "group: others"))
    assert lead.get(PAGE).context["latest"].run > first_run.pk


def test_a_reply_without_a_query_is_no_first_try_success(first_run, add_case):
    add_case("greeting", "hello", expect="no_number")
    add_case("meaning", "what is revenue", expect="answer", calibers=["revenue:net"])
    tally = Tally(list(run_now().results.all()))
    assert (tally.passed, ModelWork.of(tally).first_try) == ((4, 5), (2, 2))


def test_live_use_is_counted_for_a_sources_owners_only(shop, first_run, shop_owner):
    asker = shop.user("analysts")
    old, good, _, bad = (ask(asker, question) for question in ("orders", "revenue", "orders", "revenue on Mars"))
    Turn.objects.filter(key=old.turn).update(created_at=timezone.now() - timedelta(days=40))
    give_feedback(asker, good.turn, True)
    give_feedback(asker, bad.turn, False)

    page = shop_owner.get(PAGE)
    figures, charts = drawn(page, "live")
    assert figures["Questions"] == (3, 1)
    assert figures["Decline rate"] == (Decimal("0.333333"), 0)
    assert list(charts["Questions by rung"].values())[-1] == ["2", "0", "0", "0", "1"]
    assert (figures["Thumbs that are up"][0], page.context["to_review"]) == (Decimal("0.5"), 1)

    shop.source.owners.clear()
    page = shop_owner.get(PAGE)
    assert (drawn(page, "live")[0]["Questions"][0], page.context["golden"], page.context["to_review"]) == (0, None, 0)
    assert shop_owner.get(PAGE, {"source": "shop"}).status_code == 404
    shop_owner.force_login(asker)
    assert shop_owner.get(PAGE).status_code == shop_owner.post("/admin/evaluation/run/add/").status_code == 302
    assert shop.source.cases.first().results.count() == 1


def test_pending_changes_are_evaluated_without_being_published(shop, first_run, lead, work):
    shop.load(BUNDLE.replace("quantity - discount)", "quantity)"), publish=False)
    assert "Changes that wait to be published: 1" in lead.get(PAGE).text
    assert lead.get("/admin/evaluation/run/add/").status_code == 403
    lead.post("/admin/evaluation/run/add/", {"pending": ""})
    run, page = work(), lead.get(PAGE)
    assert (page.context["run"], page.context["regressions"], page.context["release"]) == (run, 1, 1)
    assert "Find the cause" in page.text


def test_a_repaired_query_passes_but_not_at_the_first_try(shop, add_case, model_server, lead):
    def reply(request):
        if "cannot_answer" not in str(request.body.get("response_format")):
            return {"intent": "sql"}
        column = "status" if "rejected_sql" in request.prompt else "state"
        readings = [{"words": "baskets were voided", "meaning": "cancelled", "uses": ["orders.status"]}]
        return {"sql": f"SELECT COUNT(*) FROM orders WHERE {column} = 'cancelled'", "readings": readings}

    model_server.respond = reply
    add_case("read", "orders last month", rows=[[4]])
    add_case("written", "how many baskets were voided", rows=[[1]])
    tally = Tally(list(run_now().results.all()))
    assert (tally.passed, ModelWork.of(tally).first_try) == ((2, 2), (1, 2))
    assert {"Context coverage", "Tokens for a run", "Cost of a run"} <= drawn(lead.get(PAGE), "golden")[1].keys()

    Trace.objects.all().delete()
    assert ModelWork.of(tally).first_try == (1, 1)
