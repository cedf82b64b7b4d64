"""Sorting, copying and scrolling back in Chromium, with markup in a cell and in a model's reply."""

import pytest
from playwright.sync_api import expect

from agents.asking import ask
from agents.models import Turn
from askdata.chat import earlier

pytestmark = pytest.mark.one_database_is_enough

CELL = "<b>a|b</b> [x](y)"
WORDING = "<img src=x> ![x](//elsewhere.invalid/x)"


def test_reading_an_answer(shop, visit, monkeypatch):
    monkeypatch.setattr(earlier, "MOST_TURNS", 3)
    user = shop.user("analysts")
    shop.run(f"UPDATE stores SET name = '{CELL}' WHERE id = 1")
    conversation = None
    for question in [*["revenue by month"] * 2, "share of revenue by region in April 2026", "revenue by store in 2026"]:
        answer = ask(user, question, conversation=conversation)
        conversation = answer.conversation
    # A model's wording with markup is thrown away before it is stored. The page must not depend on that.
    turn = Turn.objects.last()
    turn.answer["analysis"] = WORDING
    turn.save()
    values = [float(row[1]) for row in answer.rows]
    page = visit(user, f"/c/{conversation}/")
    page.evaluate("delete Navigator.prototype.clipboard")  # as on plain http
    last = page.locator(".answer").last
    expect(last.locator("td", has_text=CELL)).to_have_count(1)
    expect(last.locator(".analysis")).to_contain_text(WORDING)
    expect(last.locator("td b, img, .analysis a")).to_have_count(0)

    heading = last.locator("th.number")
    for way, expected in (("descending", sorted(values)[::-1]), ("ascending", sorted(values)), (None, values)):
        heading.get_by_role("button").press("Enter")
        assert heading.get_attribute("aria-sort") == way
        assert list(map(float, last.locator("td.number").all_inner_texts())) == expected

    last.get_by_role("button", name="Copy", exact=True).click()
    expect(last.locator(".copied")).to_have_text("Copied as Markdown")
    field = page.locator("#composer textarea")
    field.press("ControlOrMeta+v")
    pasted = field.input_value()
    for part in (
        "**revenue by store in 2026**",
        "| --- | ---: |",
        r"| \<b\>a\|b\</b\> \[x\](y) | ",
        r"\<img src=x\> !\[x\]",
        "Paid order lines, after discounts.",
        "Dates: 2026-01-01 to 2026-",
    ):
        assert part in pasted
    page.locator(".answer").nth(1).get_by_role("button", name="Copy", exact=True).click()
    field.press("ControlOrMeta+v")
    assert "| East | 200 | 78.43137254901" in field.input_value()

    expect(page.locator(".turn")).to_have_count(3)
    page.locator(".scroll").evaluate("box => box.scrollTo(0, 0)")
    expect(page.locator(".turn")).to_have_count(4)
    expect(page.locator(".turn").nth(1).locator(".question")).to_be_in_viewport()
