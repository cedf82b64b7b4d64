"""The chat in Chromium, against a scripted model."""

import pytest
from playwright.sync_api import expect

from agents.asking import ask
from agents.models import Turn
from metadata.models import Source
from tests.agents.graph.test_running import ASKED, PLAN, Crash, crash_at_the_query
from tests.model_server import Hang


def test_resume_late_analysis_and_stop(shop, visit, model_server, tmp_path):
    user = shop.user("analysts")
    Source.objects.update(model_sees_results=True)
    model_server.queue(PLAN, "It came to 185 CNY & no more.", PLAN, Hang(), Hang())
    with pytest.raises(Crash):
        ask(user, ASKED, turn="t1", on_step=crash_at_the_query)
    page = visit(user, f"/c/{Turn.objects.get().conversation_id}/")
    page.get_by_role("button", name="Continue").click()
    expect(page.locator(".analysis")).to_contain_text("185 CNY & no more")
    expect(page.locator(".turn")).to_have_count(1)

    def say(question):
        page.locator("#question").fill(question)
        page.keyboard.press("Enter")

    say(f"{ASKED} in April 2026")  # its analysis never comes
    expect(page.locator(".answer").last).to_contain_text("45")
    while len(model_server.requests) < 4:
        page.wait_for_timeout(20)
    say("haul last month")
    expect(page.locator(".steps")).to_contain_text("Asking the model")
    page.screenshot(path=tmp_path / "waiting.png", full_page=True)
    stop = page.get_by_role("button", name="Stop")
    assert stop.bounding_box()["width"] < page.locator(".steps").bounding_box()["width"] / 3
    stop.click()
    expect(page.locator(".answer").last).to_contain_text("cancelled")
    model_server.closing.set()
