"""What a person waits for in the chat, in Chromium on the demo: `uv run python -m benchmarks.chat_page`.

Times are taken inside the page, up to the first frame that has been painted with the answer and its chart in it.
"""

import os
import re
import tempfile
from statistics import median

import django
from playwright.sync_api import Page, sync_playwright

from benchmarks.doors import ASKDATA, QUESTION, printed, report, serving
from tests.browser import CHROMIUM

TURNS, CONVERSATIONS, RUNS = 200, 5000, 15
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
TIME_THE_NEXT_ANSWER = f"""() => {{
  const count = () => document.querySelectorAll(".answer").length, before = count();
  let began;
  addEventListener("keydown", (event) => (began = event.timeStamp), {{ once: true, capture: true }});
  window.took = new Promise((done) => new MutationObserver(async (_, observer) => {{
    const chart = document.querySelector(".turn:last-child askdata-chart");
    if (count() === before || (chart && !chart.querySelector("canvas"))) return;
    observer.disconnect();
    done((await {PAINTED}) - began);
  }}).observe(document.getElementById("turns"), {{ childList: true, subtree: true }}));
}}"""


def enter_to_answer(page: Page, question: str) -> float:
    page.locator("#question").fill(question)
    page.evaluate(TIME_THE_NEXT_ANSWER)
    page.keyboard.press("Enter")
    return float(page.evaluate("took"))


def opening(page: Page, address: str) -> float:
    page.goto(address)
    return float(page.evaluate("opened"))


def show(name: str, times: list[float]) -> None:
    print(f"{name:<44} best {min(times):8.1f} ms   median {median(times):8.1f} ms")


def fill_history() -> str:
    """Copies of the last turn: one long conversation, whose id is given, and many short ones."""
    django.setup()
    from agents.models import Conversation, Turn

    turn = Turn.objects.latest("pk")
    made = Conversation.objects.bulk_create(
        Conversation(user=turn.conversation.user, title=f"{QUESTION} {number}") for number in range(CONVERSATIONS)
    )

    def copy(conversation: Conversation, key: str) -> Turn:
        ids = {"turn": key, "conversation": str(conversation.pk)}
        kept = {name: getattr(turn, name) for name in ("access", "source", "status", "rung")}
        return Turn(conversation=conversation, key=key, context=turn.context | ids, answer=turn.answer | ids, **kept)

    Turn.objects.bulk_create((copy(each, f"t{n}") for n, each in enumerate(made[:1] * TURNS + made[1:])), 500)
    return str(made[0].pk)


def measure(page: Page, origin: str) -> None:
    printed("create_token", "bench", "--superuser")
    page.add_init_script(f'addEventListener("load", () => (window.opened = {PAINTED}))')
    page.goto(re.sub("^http://[^/]+", origin, printed("sign_in_link", "bench")))
    show("Enter to the first answer after a start", [enter_to_answer(page, QUESTION)])
    for name, question in {"one figure": "上个月销售额", "a chart and a table": QUESTION}.items():
        show(f"Enter to {name}", [enter_to_answer(page, question) for _ in range(RUNS)])
    conversation = fill_history()
    show(f"opening {TURNS} turns", [opening(page, f"{origin}/c/{conversation}/") for _ in range(RUNS)])
    show(f"the start page, {CONVERSATIONS} conversations", [opening(page, origin) for _ in range(RUNS)])
    report("a page of the list", lambda: page.request.get(f"{origin}/conversations/"), RUNS)
    report("a search that finds nothing", lambda: page.request.get(f"{origin}/conversations/?q=absent"), RUNS)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(ASKDATA_HOME=home, ASKDATA_USER_RATE_LIMIT="0", DJANGO_SETTINGS_MODULE="askdata.settings")
        os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright runs a loop on this thread
        with serving(*ASKDATA, "demo") as port, sync_playwright() as playwright:
            measure(playwright.chromium.launch(executable_path=CHROMIUM).new_page(), f"http://127.0.0.1:{port}")
