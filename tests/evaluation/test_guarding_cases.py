"""An owner cannot get round the gate by way of its cases."""

import pytest
from django.urls import reverse

from evaluation.models import GoldenCase
from tests.admin_pages import address, submit
from tests.evaluation.golden import APRIL_REVENUE, CASES, add_cases, run_now

ADD, LIST = (f"admin:evaluation_goldencase_{page}" for page in ("add", "changelist"))
ANALYST = {"user": {"groups": ["analysts"]}}


@pytest.fixture
def owner(shop, client):
    add_cases(shop, right=CASES["revenue"] | ANALYST, wrong=CASES["stores"] | ANALYST | {"rows": [[5]]})
    client.force_login(user := shop.user("data_owner", "analysts"))
    shop.source.owners.add(user)
    return client


def edit(client, row, **fields):
    return submit(client, address(row), **fields)


def act(client, row, action):
    return client.post(reverse(LIST), {"action": action, "_selected_action": row.pk, "post": "yes"})


WAYS = {
    "reword": lambda client, row: edit(client, row, turns="order count"),
    "switch off": lambda client, row: edit(client, row, is_enabled=""),
    "take out of use": lambda client, row: act(client, row, "take_out_of_use"),
    "delete": lambda client, row: (act(client, row, "take_out_of_use"), client.post(address(row, "delete"), {"a": 1})),
    "delete many": lambda client, row: (act(client, row, "take_out_of_use"), act(client, row, "delete_selected")),
}


@pytest.mark.parametrize("way", WAYS)
def test_only_a_lead_changes_a_case_that_passed_or_may_pass(shop, owner, way):
    def changes(key):
        before = list(GoldenCase.objects.values())
        WAYS[way](owner, GoldenCase.objects.get(key=key))
        return list(GoldenCase.objects.values()) != before

    assert not changes("right")
    run_now()
    assert (changes("right"), changes("wrong")) == (False, True)
    owner.force_login(shop.user("lead", "analysts"))
    assert changes("right")


def test_an_accepted_answer_is_guarded_like_a_pass(owner):
    result = run_now().results.get(key="wrong")
    result.accepted_digest = result.digest  # as when only its headings changed, and its SQL did not
    result.save()
    act(owner, result.case, "take_out_of_use")
    assert GoldenCase.objects.get(key="wrong").is_enabled


def test_an_owner_relabels_a_case_and_its_reference_reads_what_it_did(owner):
    row = run_now().results.get(key="right").case
    assert edit(owner, row, tags="money", sql=APRIL_REVENUE.replace("\n", "\r\n")).status_code == 302
    saved = GoldenCase.objects.get(pk=row.pk)
    assert (saved.tags, saved.case.digest, saved.is_confined) == (["money"], row.case.digest, False)


def test_an_owner_mends_a_new_case_until_it_passes(shop, owner):
    submit(owner, reverse(ADD), source=shop.source.pk, key="new", turns="store cont", rows="[[4]]")
    row = GoldenCase.objects.get(key="new")
    assert row.is_confined
    assert edit(owner, row, turns="store count").status_code == 302
    run_now()
    assert "only a lead can change it" in edit(owner, row, rows="[[5]]").text
