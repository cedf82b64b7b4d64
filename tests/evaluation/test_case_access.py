import pytest
from django.urls import reverse

from evaluation.cases.visibility import Viewer
from evaluation.models import GoldenCase
from tests.admin_pages import address, submit
from tests.evaluation.golden import APRIL_REVENUE, CASES, EAST, add_cases, run_now, verdicts

ADD, LIST = (f"admin:evaluation_goldencase_{page}" for page in ("add", "changelist"))
PHONES = "SELECT phone FROM customers"


@pytest.fixture
def east_owner(shop, client):
    user = shop.user("data_owner", "regional", region="华东")
    shop.source.owners.add(user)
    client.force_login(user)
    return client


def write(client, shop, **fields):
    response = submit(client, reverse(ADD), source=shop.source.pk, key="new", turns="revenue, last month", **fields)
    return response.status_code == 302 or response.context["adminform"].form.non_field_errors()[0]


def test_results_are_shown_only_within_the_viewers_access(shop):
    add_cases(
        shop,
        whole=CASES["revenue"],
        east={"turns": ["revenue last month"], "user": EAST, "rows": [[200]]},
        east_against_whole=CASES["revenue"] | {"user": EAST},
        phones={"turns": ["store count"], "sql": PHONES},
        stored={"turns": ["store count"], "rows": [["13800000001"]]},
    )
    results = list(run_now().results.all())

    def seen(*groups, **options):
        viewer = Viewer(shop.user(*groups, **options))
        shown = {result.key for result in results if viewer.may_see(result)}
        assert shown == {result.key for result in results if viewer.may_see_case(result.case)}
        return shown

    assert len(seen(is_superuser=True)) == 5
    assert seen("analysts") == {"whole", "east", "east_against_whole"}  # phones are masked for them
    assert seen("regional", region="华东") == {"east"}
    assert seen("regional", region="华南") == seen("lead") == set()


def test_a_writer_cannot_ask_beyond_their_own_access(shop, east_owner):
    for wider in ({"sees_everything": "on"}, {"groups": "analysts"}, {"attributes": "region = 华南"}):
        assert "data that you may not see" in write(east_owner, shop, rows="[[1]]", **wider)
    assert "may not run SQL" in write(east_owner, shop, sql=APRIL_REVENUE)
    assert "needs reference SQL or the rows" in write(east_owner, shop)
    assert write(east_owner, shop, rows="[[200]]", today="2026-05-13") is True
    assert verdicts(run_now()) == {"new": "passed"}


def test_a_limited_writers_reference_sees_what_the_asker_sees(shop, client):
    client.force_login(shop.user("lead", "analysts"))
    assert write(client, shop, sql=PHONES) is True
    result = run_now().results.get()
    assert len(result.reference_rows) == 3
    assert "13800000001" not in str(result.reference_rows)


def test_a_case_beyond_the_viewers_access_stays_closed(shop, east_owner):
    add_cases(shop, whole=CASES["revenue"], east={"turns": ["orders"], "user": EAST, "rows": [], "tags": ["own"]})
    east, whole = GoldenCase.objects.all()
    listing = east_owner.get(reverse(LIST)).text
    assert ("revenue last month" in listing, "orders" in listing) == (False, True)
    assert east_owner.get(reverse(LIST), {"tag": "own"}).context["cl"].result_count == 1
    assert east_owner.get(reverse(LIST), {"sql__contains": "SUM"}).status_code == 400
    assert east_owner.get(address(whole)).status_code == 403
    assert submit(east_owner, address(east)).status_code == 302
    assert GoldenCase.objects.get(key="east").case == east.case
