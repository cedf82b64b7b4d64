"""The page around the answers: reconnecting, stopping, retrying, and the conversation list."""

import re
import threading

import pytest
from playwright.sync_api import expect

from agents.asking import ask
from agents.context import Step
from agents.dispatching import dispatcher
from agents.graph import flow
from agents.models import Conversation, Turn

pytestmark = pytest.mark.one_database_is_enough

KEEP_THE_SOCKET = (
    "window.WebSocket = class extends WebSocket { constructor(...all) { super(...all); window.line = this } }"
)


@pytest.fixture
def user(server, shop):
    return shop.user("analysts")


@pytest.fixture
def gate(monkeypatch):
    """While it is cleared, turns wait at their first step."""

    def read(context, desk):
        while not gate.wait(0.02):
            desk.cancel.check()
        return dispatcher.read(context, desk)

    gate = threading.Event()
    monkeypatch.setitem(flow.STEPS, Step.READ, read)
    yield gate
    gate.set()


@pytest.fixture
def tabs(user, visit):
    tabs = visit(user, "/healthz").context
    tabs.add_init_script(KEEP_THE_SOCKET)
    return tabs


def say(page, question):
    page.locator("#question").fill(question)
    page.keyboard.press("Enter")


def drop(page):
    page.context.set_offline(True)
    page.evaluate("line.close()")
    expect(page.locator("#offline")).to_be_visible()


def test_no_question_or_answer_is_lost_or_doubled(tabs, gate):
    page, second = tabs.new_page(), tabs.new_page()
    page.goto("/")
    say(page, "revenue in April 2026")
    expect(page).to_have_url(re.compile("/c/"))
    assert Turn.objects.get().answer is None
    page.locator("#question").fill("half a thou")
    page.reload()
    second.goto(page.url)
    expect(page.locator("#question")).to_have_value("half a thou")
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    gate.set()
    for each in (page, second):
        expect(each.locator(".turn")).to_contain_text(["255"])
    expect(page.locator("#announcer")).to_contain_text("255")

    gate.clear()
    say(page, "and South?")
    for each in (page, second):
        expect(each.locator(".running")).to_contain_text("and South?")
    drop(page)
    gate.set()
    tabs.set_offline(False)
    expect(page.locator(".answer")).to_contain_text(["255", "45"])

    drop(page)
    say(page, "by channel")
    expect(page.locator("#unsent")).to_contain_text("by channel")
    assert Turn.objects.count() == 2
    tabs.set_offline(False)
    for each in (page, second):
        expect(each.locator(".answer")).to_have_count(3)
        expect(each.locator(".question")).to_have_text(["revenue in April 2026", "and South?", "by channel"])
    expect(page.locator("#unsent")).to_be_hidden()


def test_stop_retry_and_the_list(user, tabs, gate):
    gate.set()
    ask(user, "orders by city")
    page = tabs.new_page()
    page.goto(f"/c/{ask(user, 'revenue in April 2026').conversation}/")
    gate.clear()
    say(page, "and South?")
    page.get_by_role("button", name="Stop").press("Enter")
    expect(page.locator(".answer").last).to_contain_text("cancelled")
    expect(page.locator("#question")).to_be_focused()
    gate.set()
    say(page, "revenue in March 2026")
    expect(page.locator(".answer")).to_have_count(3)
    page.get_by_role("button", name="Ask again").click()
    expect(page.locator(".answer").nth(3).locator("[data-finding]")).to_contain_text(re.compile(r"\b45\b"))

    rows = page.locator(".listed")
    page.get_by_label("Search conversations").fill("south")
    expect(rows).to_have_text(["revenue in April 2026"])
    rows.get_by_role("button").click()
    page.get_by_label("Title of the conversation").fill("<b>April</b>")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="<b>April</b>")).to_be_focused()

    page.get_by_label("Search conversations").fill("")
    page.get_by_label("Rename or delete: orders by city").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_role("alertdialog").get_by_role("button", name="Cancel")).to_be_focused()
    assert Conversation.objects.count() == 2
    page.get_by_role("alertdialog").get_by_role("button", name="Delete").click()
    expect(rows).to_have_text(["<b>April</b>"])
    expect(rows.get_by_role("link")).to_be_focused()

    page.get_by_label("Appearance").select_option("dark")
    rows.get_by_role("button").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    page.get_by_role("alertdialog").get_by_role("button", name="Delete").click()
    expect(page).to_have_url("/")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    assert not Turn.objects.exists()


def test_a_form_works_from_the_moment_that_it_shows(user, tabs):
    ask(user, "orders by city")
    page = tabs.new_page()
    page.goto("/")
    page.evaluate(
        """new MutationObserver((_, observer) => {
            const form = document.querySelector("form.editing")
            if (!form) return
            observer.disconnect()
            form.elements.title.value = "Cities"
            form.requestSubmit()
        }).observe(document.body, { childList: true, subtree: true })"""
    )
    page.get_by_label("Rename or delete: orders by city").click()
    expect(page.locator(".listed")).to_have_text(["Cities"])
    expect(page).to_have_url("/")
