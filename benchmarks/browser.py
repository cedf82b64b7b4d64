"""What a person waits for in the chat, in Chromium on the demo: `uv run python -m benchmarks browser`.

Times are taken inside the page, up to the first frame that has been painted with the answer and its chart in it.
"""

from playwright.sync_api import Page, sync_playwright

from benchmarks.stage import printed, scratch_home, serving, start_django
from benchmarks.timing import report
from tests.browser import CHROMIUM

QUESTION = "上个月华东区各品类销售额前五"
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


def measure(page: Page, origin: str) -> None:
    from benchmarks.features.history import LONGEST, add_conversations

    page.add_init_script(f'addEventListener("load", () => (window.opened = {PAINTED}))')
    page.goto(printed("sign_in_link", "bench", "--superuser", "--url", origin))
    report("Enter to the first answer after a start", [enter_to_answer(page, QUESTION)])
    for name, question in {"one figure": "上个月销售额", "a chart and a table": QUESTION}.items():
        report(f"Enter to {name}", [enter_to_answer(page, question) for _ in range(RUNS)])
    add_conversations(CONVERSATIONS, TURNS, lambda: QUESTION)
    report(f"opening {TURNS} turns", [opening(page, f"{origin}/c/{LONGEST}/") for _ in range(RUNS)])
    report(f"the start page, {CONVERSATIONS} conversations", [opening(page, origin) for _ in range(RUNS)])


if __name__ == "__main__":
    with scratch_home(DJANGO_ALLOW_ASYNC_UNSAFE="1"):  # Playwright runs a loop on this thread
        start_django()
        with serving("demo") as server, sync_playwright() as playwright:
            measure(playwright.chromium.launch(executable_path=CHROMIUM).new_page(), server.origin)
