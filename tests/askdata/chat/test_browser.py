"""`askdata demo` on a new home, used in Chromium."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from askdata.demo.nightly import TIME_ZONE
from tests.browser import CHROMIUM

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")  # before the demo is built


@pytest.fixture(scope="module")
def links(program, tmp_path_factory):
    """The sign-in link that the demo prints for each role."""
    with program(tmp_path_factory.mktemp("home"), "demo", "--port", "0") as process:
        found = {}
        for line in process.stdout:
            found |= dict(re.findall(r"^\s*(\S.*?)\s+(http://\S+)$", line))
            if len(found) == 3:
                break
        else:
            pytest.fail(process.stderr.read())
        yield found


@pytest.fixture
def sign_in(links, open_window):
    def open_link(role, **device):
        page = open_window(links[role].partition("/sign-in")[0], **device)
        page.goto(links[role])
        return page

    return open_link


def answer_to(page, act):
    count = page.locator(".answer").count()
    act()
    answer = page.locator(".answer").nth(count)
    answer.wait_for()
    return answer


def ask(page, question):
    page.locator("#composer textarea").fill(question)
    return answer_to(page, lambda: page.keyboard.press("Enter"))


def figures(answer):
    exact = [cell.get_attribute("title").replace(",", "") for cell in answer.locator("td.number").all()]
    return [float(each.replace("%", "e-2")) for each in exact]


def test_a_conversation(sign_in):
    page = sign_in("Business user")
    top = ask(page, "上个月华东区各品类销售额前五")
    assert len(five := figures(top)) == 5
    assert five == sorted(five, reverse=True)
    expect(top.locator(".trust")).to_have_text("Computed from approved definitions")
    expect(top.locator(".caliber")).to_contain_text("销售额")
    expect(top.locator("pre")).to_be_hidden()
    top.locator(".provenance summary").click()
    expect(top.locator("pre")).to_contain_text("SELECT")

    page.reload()
    assert figures(page.locator(".answer")) == five
    assert figures(ask(page, "前三")) == five[:3]

    monthly = ask(page, "monthly GMV this year")
    # The data ends yesterday, so on New Year's Day this year has none.
    if f"{datetime.now(ZoneInfo(TIME_ZONE)):%m-%d}" != "01-01":
        assert figures(monthly)[0] > 0
        expect(monthly.locator("td").first).to_contain_text("Jan")

    page.get_by_role("link", name="New conversation").click()
    expect(page.locator(".answer")).to_have_count(0)
    page.get_by_role("link", name="上个月华东区各品类销售额前五").click()
    expect(page.locator(".answer")).to_have_count(3)


def test_on_a_phone(sign_in):
    page = sign_in("Data owner", viewport={"width": 375, "height": 700}, is_mobile=True, color_scheme="dark")
    expect(answer_to(page, page.locator(".starters button").last.click).locator("table")).to_be_visible()
    options = ask(page, "sign-up conversion last month").locator(".options button")
    expect(options).to_have_count(2)
    assert 0 < figures(answer_to(page, options.first.click))[0] < 1

    ask(page, "<img src=x>" + "w" * 200)
    expect(page.locator(".question").last).to_contain_text("<img src=x>")
    box = page.locator(".scroll")
    expect(box).to_have_js_property("scrollWidth", box.evaluate("box => box.clientWidth"))

    field = page.locator("#composer textarea")
    field.fill("huadong")
    field.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    expect(field).to_have_value("huadong")
    field.dispatch_event("keydown", {"key": "Enter"})
    expect(field).to_have_value("")

    page.get_by_role("button", name="Menu").click()
    page.get_by_role("button", name="简体中文").click()
    expect(page.locator("html")).to_have_attribute("lang", "zh-hans")


def test_the_admin_and_signing_out(sign_in):
    page = sign_in("Lead")
    page.get_by_role("link", name="Administration").click()
    page.locator(".jobs").get_by_role("link", name="Releases").click()
    page.get_by_role("link", name="Ask a question").click()
    ask(page, "GMV")
    token = page.locator("[name=csrfmiddlewaretoken]").first.input_value()
    page.request.post(page.url.partition("/c/")[0] + "/sign-out/", form={"csrfmiddlewaretoken": token})
    page.locator("#composer textarea").fill("GMV last month")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
