"""From an empty install to a member's answer, in Chromium. Each screen is left in the test's temporary folder."""

import re
from itertools import count

import pytest
from playwright.sync_api import expect

from tests.shop import DATA
from tests.sources import run_script

PASSWORD = "tea-for-two-42"
PATIENCE = 60_000


class Owner:
    def __init__(self, page, folder):
        self.page, self.folder, self.shots = page, folder, count(1)

    def look(self, name):
        self.page.screenshot(path=self.folder / f"{next(self.shots):02}-{name}.png", full_page=True)

    def follow(self, name):
        self.page.get_by_role("link", name=name).first.click()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def open(self, entry):
        self.page.locator("#nav-sidebar").get_by_role("link", name=re.compile(rf"\b{entry}\s*$")).click()

    def take_next_step(self, title):
        self.page.locator("#nav-sidebar a[href='/admin/']").first.click()
        self.page.locator(".steps .next", has_text=title).click()

    def add(self, entry, **fields):
        self.open(entry)
        self.page.locator("a[href$='/add/']").first.click()
        for name, text in fields.items():
            self.page.locator(f"[name={name}]").fill(text)
        self.press("Save")

    def sees(self, text, within="body"):
        expect(self.page.locator(within)).to_contain_text(text, timeout=PATIENCE)


@pytest.fixture
def owner(program, open_window, tmp_path):
    """The first administrator of a new install."""
    with program(tmp_path / "home", "serve", "--port", "0") as server:
        url = re.search(r"http://\S+", server.stdout.readline())[0]
        with program(tmp_path / "home", "sign_in_link", "admin", "--superuser", "--url", url) as command:
            page = open_window(url, viewport={"width": 1440, "height": 900})
            link = command.stdout.read().strip()
        page.set_default_timeout(PATIENCE)
        page.goto(link)
        yield (owner := Owner(page, tmp_path))
        owner.look("last")
        page.close()
        server.terminate()  # so that it stops its worker
        print(server.communicate()[1])  # the log, which pytest shows after a failure


def test_the_whole_job_with_clicks_alone(owner, tmp_path):
    run_script(tmp_path / "shop.sqlite", DATA)
    owner.follow("Administration")
    owner.look("first-steps")
    connect_and_draft(owner, f"sqlite:///{tmp_path / 'shop.sqlite'}")
    edit_and_publish(owner)
    grant_a_group(owner)

    page = owner.page
    owner.open("Ask a question")
    owner.press("Sign out")
    page.get_by_label("Username").fill("mei")
    page.get_by_label("Password").fill(PASSWORD)
    owner.press("Sign in")
    owner.follow("Metric catalog")
    owner.look("catalog")
    owner.follow("Paid orders only.")
    owner.look("metric")
    page.locator(".examples a").first.click()
    owner.press("Send")
    expect(page.locator(".answer td.number")).to_have_text("9", timeout=PATIENCE)


def connect_and_draft(owner, url):
    owner.take_next_step("Connect a source")
    owner.page.locator("[name=name]").fill("shop")
    owner.page.locator("[name=url]").fill(url)
    owner.press("Save")
    owner.follow("Draft definitions")
    owner.press("Accept the ticked drafts")
    owner.look("metrics")
    owner.take_next_step("Publish them")
    owner.look("first-changes")
    owner.press("Publish")
    owner.sees("Published as release 1.")


def edit_and_publish(owner):
    page = owner.page
    owner.open("Calibers")
    owner.follow(re.compile("^(number of )?orders$"))
    expect(page.locator("#preview .figure")).to_have_text("10", timeout=PATIENCE)
    page.locator("[name=filter]").fill("state = 'paid'")
    owner.sees("Did you mean status?", "#preview")
    page.locator("[name=filter]").fill("status = 'paid'")
    expect(page.locator("#preview .figure")).to_have_text("9", timeout=PATIENCE)
    page.locator("[name=definition]").fill("Paid orders only.")
    page.locator("[name=reason]").fill("Cancelled orders were counted")
    owner.look("editor")
    owner.press("Save and see the effect")
    expect(page.locator("#months tr", has_text="Apr 2026").last.locator("td")).to_have_text(
        ["5", "4", "-1", "-20%"], timeout=PATIENCE
    )
    owner.look("effect")
    owner.follow("Approve for publishing")
    owner.sees("Cancelled orders were counted")
    owner.look("approved")
    owner.press("Publish")
    owner.sees("Published as release 2.")


def grant_a_group(owner):
    page = owner.page
    owner.add("Groups", name="sales")
    owner.add("Users", username="mei", password1=PASSWORD, password2=PASSWORD)
    page.locator(".field-groups .select2-selection").click()
    page.get_by_role("option", name="sales").click()
    owner.press("Save")
    owner.take_next_step("Grant a group")
    page.locator("[name=source]").select_option(label="shop")
    page.locator("[name=group]").select_option(label="sales")
    page.locator("[name=tables]").fill("all")
    owner.press("Save")
    owner.open("View as a group")
    page.locator("[name=group]").select_option(label="sales")
    page.locator("[name=question]").fill("number of orders")
    owner.press("Show what they get")
    expect(page.locator("#their-answer td")).to_have_text("9", timeout=PATIENCE)
    owner.look("view-as")
