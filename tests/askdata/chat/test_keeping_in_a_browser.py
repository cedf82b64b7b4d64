import re

import pytest
from playwright.sync_api import expect

from agents.asking import ask
from agents.keeping import links, pins
from tests.shop import BUNDLE

pytestmark = pytest.mark.one_database_is_enough


def test_what_is_kept_needs_a_sign_in_and_is_not_reached_by_id(shop, client):
    turn = ask(user := shop.user("analysts"), "珠江店 revenue in April 2026").turn
    paths = [f"/turns/{turn}/export.csv", f"/s/{links.share(user, turn).key}/"]
    assert all(client.get(path).url.startswith("/sign-in/") for path in paths)
    client.force_login(shop.user("regional", region="华东"))
    pages = [client.get(path) for path in paths]
    assert [page.status_code for page in pages] == [404, 403]
    assert not any("珠江店" in page.text for page in pages)
    assert "You have shared no links." in client.get("/s/").text
    assert [client.post(f"/turns/{turn}/{act}").status_code for act in ("share", "pin")] == [404, 404]


def test_a_card_says_that_its_caliber_has_changed_until_that_is_acknowledged(shop, client):
    client.force_login(user := shop.user("analysts"))
    card = f"/pins/{pins.pin(user, ask(user, 'revenue in April 2026').turn).key}/"
    shop.load(BUNDLE.replace("SUM(price * quantity - discount)", "SUM(price * quantity - 2 * discount)"))
    assert re.search(r"Changed since you pinned it: revenue.*235", client.get(card).text, re.DOTALL)
    client.post(f"{card}acknowledge")
    assert "Changed since" not in client.get(card).text


def test_export_share_and_pin(shop, visit):
    user = shop.user("analysts")
    answer = ask(user, "2026年4月销售额")
    page = visit(user, f"/c/{answer.conversation}/")

    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert download.value.suggested_filename == "销售额 20260401-20260430.csv"
    assert download.value.path().read_bytes().decode() == "\ufeff销售额 (元)\r\n255\r\n"

    page.get_by_role("button", name="Share link").click()
    address = page.get_by_label("Link to this answer").input_value()
    page.get_by_role("button", name="Pin", exact=True).click()
    expect(page.locator(".keeping-panel")).to_contain_text("these same dates")

    page.goto(address)
    expect(page.get_by_role("heading", name=f"Shared by {user.username}")).to_be_visible()
    expect(page.locator(".answer")).to_contain_text("255")

    page.goto("/")
    expect(page.locator(".pin .chart-figure")).to_contain_text("255")
    page.locator(".pin form button").click()
    expect(page).to_have_url(re.compile(f"/c/(?!{answer.conversation})"))
    page.go_back()
    page.get_by_role("button", name="Remove pin").click()
    expect(page.locator(".pins")).to_be_hidden()
