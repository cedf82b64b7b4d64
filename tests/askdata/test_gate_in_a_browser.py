"""A lead's round through the gate, in Chromium, against `askdata serve` and its real worker."""

import json

import pytest
from playwright.sync_api import expect

from tests.shop import BUNDLE, DATA, TODAY
from tests.sources import run_script

CASES = {"orders last month": 4, "revenue last month": 255, "East revenue last month": 200}
# In one process, since each takes seconds to start.
SET_UP = """
from django.core.management import call_command as run
run("add_source", "shop", "sqlite:///{folder}/shop.sqlite")
run("load_bundle", "{folder}/bundle.yaml", "--publish")
run("load_cases", "{folder}/cases.jsonl", "--source", "shop")
run("create_token", "lead", "--group", "lead", "--group", "analysts")
run("sign_in_link", "lead")
"""


@pytest.fixture
def page(program, open_window, tmp_path):
    """Signed in as a lead."""
    run_script(tmp_path / "shop.sqlite", DATA)
    (tmp_path / "bundle.yaml").write_text(BUNDLE, encoding="utf-8")
    case = {"today": str(TODAY), "user": {"groups": ["analysts"]}}
    lines = [json.dumps(case | {"id": asked, "turns": [asked], "rows": [[value]]}) for asked, value in CASES.items()]
    (tmp_path / "cases.jsonl").write_text("\n".join(lines))
    with program(tmp_path / "home", "shell", "-c", SET_UP.format(folder=tmp_path)) as set_up:
        printed, errors = set_up.communicate()
        assert set_up.returncode == 0, errors
    with program(tmp_path / "home", "serve", "--port", "0") as server:
        origin = next((word for line in server.stdout for word in line.split() if word.startswith("http://")), None)
        assert origin, server.stderr.read()
        page = open_window(origin)
        page.set_default_timeout(60_000)
        page.goto(printed[printed.rindex("/sign-in/") :].strip())
        yield page
        page.screenshot(path=tmp_path / "last.png", full_page=True)
        page.close()
        server.terminate()  # so that it stops its worker
        server.wait()


def save_aggregate(page, aggregate):
    page.locator("#id_aggregate").fill(aggregate)
    page.locator("#id_reason").fill("Tidying up.")
    with page.expect_navigation():
        page.locator("[name=_save]").click()


def publish(page):
    page.goto("/admin/agents/release/")
    page.get_by_role("button", name="Publish", exact=True).click()
    page.locator("#cases").wait_for()
    return page.locator(".banner h2")


def answer_to(page, question):
    page.goto("/")
    page.get_by_label("Your question").fill(question)
    page.keyboard.press("Enter")
    page.locator(".answer").wait_for()
    return page.locator(".answer")


def test_a_wrong_caliber_is_blocked_traced_fixed_published_and_rolled_back(page):
    page.goto("/admin/metrics/caliber/1/change/")
    save_aggregate(page, "SUM(price * quantity + discount)")
    expect(publish(page)).to_contain_text("Blocked")
    expect(answer_to(page, "revenue in April 2026")).to_contain_text("255")

    page.goto("/admin/")
    page.get_by_role("link", name="Quality dashboard").first.click()
    page.get_by_role("link", name="Find the cause").click()
    expect(page.locator(".case.newly_failing")).to_have_count(2)
    worst = page.locator(".case").first
    expect(worst.locator(".old td")).to_have_text("200")
    expect(worst.locator(".new td")).to_have_text("240")
    expect(worst.locator(".used")).to_contain_text("SUM(price * quantity + discount)")
    expect(page.locator("#changes")).to_contain_text("Used by 2 of the 2 newly failing cases")

    page.get_by_role("link", name="Edit the draft").click()
    save_aggregate(page, "SUM(quantity * price) - SUM(discount)")
    expect(publish(page)).to_contain_text("Published as release 2")
    expect(answer_to(page, "revenue in April 2026")).to_contain_text("release 2")

    page.goto("/admin/agents/release/")
    page.get_by_role("link", name="Roll back").first.click()
    page.get_by_role("button", name="Roll back").click()
    expect(page.get_by_text("Published release 3, a copy of release 1.")).to_be_visible()
    answer = answer_to(page, "revenue in April 2026")
    expect(answer).to_contain_text("release 3")

    answer.get_by_label("Not right").click()
    answer.get_by_label("Your comment").fill("<i>Too low</i>")
    page.keyboard.press("Enter")
    expect(answer).to_contain_text("Thank you")
    answer.get_by_role("button", name="Save as a golden case").click()
    expect(answer).to_contain_text("Saved as the case")
    page.goto("/admin/evaluation/dashboard/")
    for chart in page.locator("askdata-chart").all():
        chart.scroll_into_view_if_needed()
        expect(chart.locator("canvas")).to_be_visible()
    drawn = "[...document.querySelectorAll('askdata-chart')].map(({chart}) => chart.data.datasets.at(-1).data.at(-1))"
    assert page.evaluate(drawn)[0] == page.evaluate(drawn)[-1] == 1  # the pass rate, and today's thumb down
