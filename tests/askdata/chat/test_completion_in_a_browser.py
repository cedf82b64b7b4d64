import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.one_database_is_enough


def test_entries_are_text_and_need_a_sign_in(shop, client):
    assert client.get("/completions", {"text": "销"}).status_code == 302
    shop.run("""UPDATE stores SET name = '外<b>"x' WHERE id = 1""")
    client.force_login(shop.user("regional", region="华东"))
    assert 'data-text="外&lt;b&gt;&quot;x"' in client.get("/completions", {"text": "外"}).text


def test_completing_a_question(shop, visit):
    page = visit(shop.user("analysts"))
    field, entries = page.get_by_role("combobox", name="Your question"), page.locator("#completions [role=option]")

    def offer(text, *expected):
        field.fill(text)
        expect(entries).to_have_text(list(expected))

    offer("上个月华东销", "销售额 revenue Metric")
    expect(field).to_have_attribute("aria-expanded", "true")
    field.press("Tab")
    expect(field).to_have_value("上个月华东销售额")
    expect(field).to_be_focused()

    # In the middle of the text, by the arrows.
    field.fill("销售额")
    field.press("Home")
    page.keyboard.insert_text("华")
    expect(entries).to_have_count(3)
    field.press("ArrowUp")
    expect(field).to_have_attribute("aria-activedescendant", entries.last.get_attribute("id"))
    field.press("Enter")
    expect(field).to_have_value("华南销售额")

    offer("revenue by categ", "category Dimension")
    entries.click()
    expect(field).to_have_value("revenue by category ")

    offer("wt", "外滩店 store Value")
    field.press("Escape")
    expect(field).to_have_attribute("aria-expanded", "false")

    # Nothing is asked for while an input method composes, and a reply that comes late is dropped.
    held = []
    page.route("**/completions?*", lambda route: held.append(route))
    field.fill("华")
    while not held:
        page.wait_for_timeout(10)
    with page.expect_event("requestfailed"):
        page.context.new_cdp_session(page).send(
            "Input.imeSetComposition", {"text": "xiao", "selectionStart": 4, "selectionEnd": 4}
        )
    page.evaluate("new Promise((done) => setTimeout(done, 100))")  # timers run in order, so the pause is over
    assert len(held) == 1
    page.unroute("**/completions?*")
    expect(entries).to_have_count(0)
    page.keyboard.insert_text("南销")
    expect(entries).to_have_text(["销售额 revenue Metric"])

    expect(page.locator(".turn")).to_have_count(0)
    field.press("Enter")
    expect(page.locator(".turn")).to_contain_text("华南销")
    expect(entries).to_have_count(0)
