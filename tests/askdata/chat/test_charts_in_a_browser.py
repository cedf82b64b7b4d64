"""Drawing, picking and switching a chart in Chromium."""

import pytest
from playwright.sync_api import expect

from agents.asking import ask
from tests.shop import TODAY

pytestmark = pytest.mark.one_database_is_enough

LONG = "<b>A store</b> whose name goes on and on, far past the room that a phone has for it"
COLOUR = "(element) => getComputedStyle(element).color"
SECOND_BAR = "({chart}) => chart.getDatasetMeta(0).data[1].getCenterPoint()"
LABELS_FIT = """({chart}) => chart.scales.y.getLabelItems().every(({label, options}) =>
    [label].flat().every((line) => chart.ctx.measureText(line).width <= options.translation[0]))"""


def test_a_chart_is_drawn_in_view_picked_and_switched(shop, visit):
    user = shop.user("analysts")
    shop.run(f"UPDATE stores SET name = '{LONG}' WHERE id = 1")
    conversation = None
    for question in [*["revenue by month"] * 3, "revenue by store in 2026"]:
        conversation = ask(user, question, conversation=conversation, today=TODAY).conversation
    page = visit(user, f"/c/{conversation}/", viewport={"width": 390, "height": 800})
    page.evaluate("addEventListener('chart-pick', (event) => { window.picked = event.detail.row; })")
    unseen, chart = page.locator("askdata-chart").nth(1), page.locator("askdata-chart").last
    chart.scroll_into_view_if_needed()
    expect(chart.locator("canvas")).to_be_visible()
    expect(unseen.locator("canvas")).to_have_count(0)
    height = unseen.bounding_box()["height"]
    unseen.scroll_into_view_if_needed()
    expect(unseen.locator("canvas")).to_be_visible()
    assert unseen.bounding_box()["height"] == height

    chart.scroll_into_view_if_needed()
    assert chart.evaluate(LABELS_FIT)
    light = chart.evaluate("({chart}) => chart.options.scales.y.ticks.color")
    page.evaluate("document.documentElement.classList.add('dark')")
    expect(chart).to_have_js_property("chart.options.scales.y.ticks.color", chart.evaluate(COLOUR))
    assert chart.evaluate(COLOUR) != light

    chart.click(position=chart.evaluate(SECOND_BAR))
    expect(page.locator("html")).to_have_js_property("ownerDocument.defaultView.picked", 1)
    expect(page.get_by_role("dialog").get_by_role("button", name="Only this")).to_be_visible()
    page.keyboard.press("Escape")

    last = page.locator(".answer").last
    last.get_by_role("button", name="Pie chart").press("Enter")
    expect(last.locator(".chart-legend")).to_contain_text(LONG)
    expect(last.get_by_role("button", name="Pie chart")).to_be_focused()
    page.reload()
    expect(last.get_by_role("button", name="Pie chart")).to_have_attribute("aria-pressed", "true")
