import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agents.answers import Answer, AnswerColumn
from agents.releases.current import published
from evaluation.dashboards.sides import side_of
from evaluation.models import Run
from evaluation.publishing import start_publishing, with_pending
from evaluation.runs.starting import start_run
from tests.evaluation.golden import run_now
from tests.shop import BUNDLE

# Forgets the discounts, and makes a harmless change too.
CARELESS = BUNDLE.replace("quantity - discount)", "quantity + 7000)").replace("Stores today.", "Stores now.")


@pytest.fixture
def blocked(shop, first_run, lead, work):
    shop.load(CARELESS, publish=False)
    start_publishing(with_pending(published().content), after=1, author=lead.user, note="<b>tidy</b>")
    return work()


def test_a_blocked_run_shows_what_got_worse_first_and_why(blocked, lead):
    page = lead.get(blocked.get_absolute_url())
    cards = page.context["cards"]
    assert [(card.result.key, card.shift) for card in cards] == [
        ("c-revenue", "newly_failing"),
        ("b-takings", "not_passing"),
        ("a-orders", "passing"),
    ]
    sight = cards[0].sight
    assert [side.rows for side in (sight.old, sight.new)] == [[[("255", True)]], [[("42275", True)]]]
    assert [piece.text.strip() for piece in sight.new.sql if piece.differs] == ["+ 7000)"]
    assert [[change.title for change in card.changes] for card in cards] == [["caliber revenue › net"], [], []]
    assert [suspect.failing for suspect in page.context["report"].suspects] == [1, 0]
    assert [str(each) for each in page.context["report"].measures["passed"]] == ["33.33% (1 / 3)", "66.67% (2 / 3)"]
    assert lead.get(f"/admin/agents/trace/{sight.old.trace_id}/change/").status_code == 200
    assert "Cases that got worse: 1." in page.text
    assert "&lt;b&gt;tidy" in page.text


def test_any_two_runs_can_be_compared_and_filtered(blocked, first_run, lead):
    def shown(**query):
        return [(c.result.key, c.shift) for c in lead.get(first_run.get_absolute_url(), query).context["cards"]]

    assert shown(against=blocked.pk, shift="newly_passing") == [("c-revenue", "newly_passing")]
    assert shown(tag="counts", page="x") == [("a-orders", "passing")]
    for bad in ("x", "²", "9" * 30, 999):
        assert lead.get(first_run.get_absolute_url(), {"against": bad}).status_code == 404


def test_each_viewer_sees_what_their_rights_and_access_cover(blocked, shop, client):
    def page_for(*groups, owns=False, **attributes):
        client.force_login(user := shop.user(*groups, **attributes))
        if owns:
            shop.source.owners.add(user)
        return client.get(blocked.get_absolute_url())

    assert page_for("business_user", "analysts").status_code == 302
    assert page_for("data_owner", "analysts").status_code == 404
    assert not client.get("/admin/evaluation/run/").context["cl"].result_list

    limited = page_for("data_owner", "regional", owns=True, region="华东").text
    assert "c-revenue" in limited
    assert not any(secret in limited for secret in ("42275", "revenue last month", "SELECT", "Override"))
    assert client.post(blocked.get_absolute_url(), {"action": "override", "reason": "x"}).status_code == 403

    assert "42275" in page_for("data_owner", "analysts", owns=True).text
    assert [(run.passes, run.worse) for run in client.get("/admin/evaluation/run/").context["cl"].result_list][1:] == [
        (1, 1),
        (2, 0),
    ]


@pytest.mark.parametrize(
    ("ruling", "wrong"), [({"action": "accept", "accepted": "c-revenue"}, 0), ({"action": "override"}, 1)]
)
def test_a_lead_lets_a_run_through_with_a_reason(blocked, lead, work, ruling, wrong):
    assert "Give a reason" in lead.post(blocked.get_absolute_url(), ruling, follow=True).text
    lead.post(blocked.get_absolute_url(), ruling | {"reason": "Finance agreed."})
    assert work().release == published().number == 2
    page = lead.get(blocked.get_absolute_url()).text
    assert "Published as release 2." in page
    assert "Finance agreed." in page
    assert ("Cases that got worse: 1." in page) == bool(wrong)
    latest = lead.get("/admin/evaluation/dashboard/").context["latest"]
    assert (latest.wrong, latest.tally.passed) == (wrong, (2 - wrong, 3))
    listed = lead.get("/admin/evaluation/run/").context["cl"].result_list.get(pk=blocked.pk)
    assert (listed.passes, listed.scored, listed.worse) == (2 - wrong, 3, wrong)
    cases = lead.get("/admin/evaluation/goldencase/").text
    assert (cases.count(">Wrong<"), cases.count(">Accepted as intended<")) == (wrong, 1 - wrong)
    compared = lead.get(blocked.get_absolute_url(), {"against": blocked.baseline_id}).context["report"]
    assert len(compared.newly_failing) == wrong


def test_a_case_that_is_wrong_before_and_after_is_plain_to_see(shop, add_case, lead):
    add_case("orders", "orders last month", rows=[[5]])
    add_case("revenue", "revenue last month", rows=[[1]])
    add_case("takings", "takings last month", rows=[[255]])
    assert "answers wrongly" not in lead.get("/admin/agents/release/").text
    assert "so block nothing: 2, such as orders, revenue." in shop.load(CARELESS)
    page = lead.get(Run.objects.get(kind="gate").get_absolute_url())
    assert "so block nothing: 2." in page.text
    assert [(card.shift, card.has_other_rows) for card in page.context["cards"]] == [
        ("still_wrong", False),
        ("still_wrong", True),
        ("not_passing", False),
    ]
    assert "the published release answers wrongly: 2." in lead.get("/admin/agents/release/").text


def test_a_figure_that_moved_to_another_group_or_column_is_marked():
    def answer(names, *rows):
        roles = {"region": "dimension"}
        columns = [AnswerColumn(name=name, label=name, type="", role=roles.get(name, "value")) for name in names]
        return Answer(status="answered", text="", sql="SELECT", columns=columns, rows=rows)

    old = answer(["region", "a", "b"], ["east", 1, 2], ["west", 3, 4], ["north", 5, 6])
    new = answer(["b", "region", "a"], [1, "east", 2], [4, "west", 5], [6, "north", 5])
    assert [[cell.text for cell in row if cell.differs] for row in side_of(new, old).rows] == [["1", "2"], ["5"], []]


def test_a_run_is_watched_cancelled_and_resumed(first_run, lead, work):
    address = start_run(author=lead.user).get_absolute_url()
    assert "Queued" in lead.get(f"{address}?progress").text
    assert "Resume" in lead.post(address, {"action": "cancel"}, follow=True).text
    assert "Cancel the run" in lead.post(address, {"action": "resume"}, follow=True).text
    assert work().results.count() == 3
    assert lead.get(f"{address}?progress")["HX-Refresh"] == "true"
    assert "No case got worse." in lead.get(address).text


def test_more_cases_and_runs_take_no_more_queries(blocked, lead, add_case):
    def queries(run):
        counts = []
        for address in (run.get_absolute_url(), "/admin/evaluation/run/", "/admin/evaluation/dashboard/"):
            lead.get(address)
            with CaptureQueriesContext(connection) as made:
                assert lead.get(address).status_code == 200
            counts.append(len(made))
        return counts

    few = queries(run_now(blocked.content))
    for number in range(6):
        add_case(f"more-{number}", "April revenue", rows=[[255]], tags=[f"tag-{number}"])
    run_now()
    assert queries(run_now(blocked.content)) == few
