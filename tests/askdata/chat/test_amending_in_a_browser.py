import pytest
from playwright.sync_api import expect

from agents.asking import ask

pytestmark = pytest.mark.one_database_is_enough
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.mark.parametrize("path", ["chip?kind=filter&dimension=city", "row?at=0", "next"])
def test_only_the_asker_gets_a_turns_menus(shop, client, path):
    asker = shop.user("analysts")
    address = f"/turns/{ask(asker, 'revenue by region').turn}/{path}"
    assert client.get(address).status_code == 302
    client.force_login(shop.user("analysts"))
    assert "<form" not in client.get(address).text
    client.force_login(asker)
    assert "<form" in client.get(address).text


@pytest.mark.parametrize("query", ["kind=nothing", "kind=filter&at=7", "kind=metric&at=-1", "values={", "kind=filter"])
def test_a_menu_that_does_not_exist_says_so(shop, client, query):
    client.force_login(user := shop.user("analysts"))
    assert "does not fit" in client.get(f"/turns/{ask(user, 'revenue').turn}/chip?{query}").text


def test_a_conversation_by_clicks(shop, visit):
    shop.run(f"UPDATE stores SET city = '{MARKUP}' WHERE id = 2")
    shop.load()
    page = visit(shop.user("analysts"))
    menu = page.get_by_role("dialog", name="Change this answer")

    def answer(number, *rows):
        turn = page.locator("#turns .turn").nth(number - 1)
        expect(turn.locator("tr[data-row]")).to_have_text(rows, use_inner_text=True)
        return turn

    page.locator("#composer textarea").fill("active customers by region in April 2026")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="ordering customers").click()
    answer(2, "East 3", "South 1", "(none) 0").get_by_role("button", name="active customers", exact=True).click()
    menu.get_by_role("button", name="Customers with a paid order").click()
    paying = answer(3, "East 2", "South 1", "(none) 0")
    expect(paying.locator(".question")).to_have_text("Paying customers · by region")

    paying.locator("tr[data-row]").first.press("Enter")
    expect(menu.get_by_role("button", name="By city")).to_be_focused()
    page.keyboard.press("Enter")
    drilled = answer(4, f"{MARKUP} 1", "Shanghai 1")

    drilled.get_by_role("button", name="region: East", exact=True).click()
    menu.get_by_role("searchbox").fill("sou")
    expect(menu.locator(".values label")).to_have_text(["East", "South"])
    menu.get_by_label("South").check()
    menu.get_by_role("button", name="Apply").click()
    wider = answer(5, f"{MARKUP} 1", "Shanghai 1", "广州市 1")

    wider.locator(".chips .period button").click()
    menu.get_by_label("First day").fill("2026-05-01")
    expect(menu.locator("[name=end]:invalid")).to_have_count(1)
    page.keyboard.press("Escape")

    wider.locator(".next").scroll_into_view_if_needed()
    wider.get_by_role("button", name="Compare with a year earlier").click()
    expect(page.locator(".chips .comparison")).to_have_text("against a year earlier")
    expect(wider.locator(".next")).to_be_hidden()
