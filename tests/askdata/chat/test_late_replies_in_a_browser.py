"""A quick user on a slow line: replies arrive after the next thing has been done."""

import re

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from agents.asking import ask
from agents.keeping import pins
from agents.models import Turn

pytestmark = pytest.mark.one_database_is_enough


@pytest.fixture
def user(server, shop):
    return shop.user("analysts")


class Late:
    """The next request to such an address is answered by the server, and its reply is kept from the page."""

    def __init__(self, page, address, act):
        self.held, self.is_spent = [], False
        page.route(address, self.hold)
        act()
        while not self.held:
            page.wait_for_timeout(10)

    def hold(self, route):
        if self.is_spent:
            route.fallback()
        else:
            self.is_spent = True
            self.held.append((route, route.fetch()))

    def arrive(self):
        route, response = self.held[0]
        route.fulfill(response=response)


def settled(page):
    expect(page.locator(".htmx-request")).to_have_count(0)


def test_the_list(user, visit):
    for question in ("orders by city", "revenue by city", "revenue"):
        ask(user, question)
    page = visit(user)
    rows, title = page.locator(".listed"), page.get_by_label("Title of the conversation")

    search = Late(page, "**/conversations/?*", lambda: page.locator("#find").fill("city"))
    page.get_by_label("Rename or delete: orders by city").click()
    title.fill("Cities")
    search.arrive()
    settled(page)
    expect(title).to_have_value("Cities")
    title.press("Enter")
    expect(rows).to_have_text(["revenue by city", "Cities"])
    expect(page.get_by_role("link", name="Cities")).to_be_focused()

    # A list that was read before a row was renamed.
    search = Late(page, "**/conversations/?*", lambda: page.locator("#find").fill(""))
    page.get_by_label("Rename or delete: Cities").click()
    title.fill("Towns")
    renaming = Late(page, "**/rename", lambda: title.press("Enter"))
    page.locator("#question").focus()
    renaming.arrive()
    expect(rows).to_have_text(["revenue by city", "Towns"])
    expect(page.locator("#question")).to_be_focused()
    search.arrive()
    expect(rows).to_have_text(["revenue", "revenue by city", "Towns"])

    Session.objects.all().delete()
    page.get_by_label("Rename or delete: Towns").click()
    expect(page).to_have_url(re.compile("/sign-in/"))


def test_an_answers_menus_and_buttons(user, visit):
    page = visit(user, f"/c/{ask(user, 'East revenue by store in 2026').conversation}/")
    menu, rows = page.get_by_role("dialog"), page.locator("tr[data-row]")

    Late(page, "**/row?at=0*", lambda: rows.first.press("Enter"))
    page.keyboard.press("Escape")
    rows.last.press("Enter")
    expect(menu.get_by_role("heading")).to_have_text(rows.last.locator("td").first.inner_text())
    page.keyboard.press("Escape")

    page.get_by_role("button", name="region: East", exact=True).click()
    search = Late(page, "**/*search=east*", lambda: menu.get_by_role("searchbox").fill("east"))
    menu.get_by_label("South").check()
    menu.get_by_label("East").uncheck()
    search.arrive()
    settled(page)
    expect(menu.locator(".values label:has(:checked)")).to_have_text(["South"])
    page.keyboard.press("Escape")

    def twice(address, first, second):
        reply = Late(page, address, page.get_by_role("button", name=first, exact=True).click)
        (button := page.get_by_role("button", name=second, exact=True)).click()
        reply.arrive()
        settled(page)
        return button

    expect(twice("**/chart", "Pie chart", "Table only")).to_have_attribute("aria-pressed", "true")
    expect(twice("**/feedback", "Helpful", "Not right")).to_have_attribute("aria-pressed", "true")
    assert Turn.objects.filter(chart="table", is_helpful=False).exists()
    twice("**/share", "Share link", "Pin")
    expect(page.locator(".keeping-panel")).to_contain_text("Pinned")


def test_removing_a_pin_that_is_yet_to_load(user, visit):
    for question in ("revenue", "orders", "store count"):
        pins.pin(user, ask(user, question).turn)
    page = visit(user, "/healthz", viewport={"width": 1280, "height": 1600})
    first = Late(page, "**/pins/*/", lambda: page.goto("/"))
    page.get_by_role("button", name="Remove pin").nth(1).click()
    expect(page.locator(".pin:visible")).to_have_count(2)
    first.arrive()
    expect(page.locator(".pin-dates:visible")).to_have_count(2)
