import re
import time

import pytest
from django.contrib.auth.models import User
from django.test import Client

from askdata.accounts.links import sign_in_link
from askdata.accounts.throttle import MINUTES

pytestmark = pytest.mark.one_database_is_enough
RIGHT = "a long enough one"
IN, WRONG, THROTTLED = 302, 200, 429


@pytest.fixture(autouse=True)
def ann(db):
    return User.objects.create_user("ann", password=RIGHT)


@pytest.fixture
def attempt(client):
    """A stranger's attempt, or one from the given browser."""

    def post(password="wrong", name="ann", address="192.0.2.1", browser=None):
        client.cookies.clear()
        return (browser or client).post("/sign-in/", {"username": name, "password": password}, REMOTE_ADDR=address)

    return post


def test_guessing_stops_for_a_while_and_only_at_that_address(attempt, monkeypatch):
    assert [attempt().status_code for _ in range(25)] == [WRONG] * 5 + [THROTTLED] * 20
    assert {attempt(RIGHT, name).status_code for name in ("ann", " ann ", "ａnn")} == {THROTTLED}
    assert attempt(RIGHT, address="192.0.2.2").status_code == IN
    later = time.time() + MINUTES * 60 + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert attempt(RIGHT).status_code == IN


def test_a_refusal_is_logged_without_the_name(attempt, caplog):
    for _ in range(6):
        attempt(name="a password, typed in the wrong field")
    assert caplog.messages == ["Too many wrong passwords; refused an attempt from 192.0.2.1"]


def test_the_right_password_is_not_counted(attempt):
    assert [attempt(password).status_code for password in (["wrong"] * 4 + [RIGHT]) * 2] == ([WRONG] * 4 + [IN]) * 2


def test_the_page_tells_nothing_of_the_account_or_the_password(attempt):
    def sixth(name, password):
        pages = [attempt(tried, name) for tried in ["wrong"] * 5 + [password]]
        return re.sub(r'value="[^"]*"|\d+ s\.', "", pages[-1].text)

    assert sixth("ann", RIGHT) == sixth("ann", "wrong") == sixth("nobody", "wrong")
    assert "too many wrong passwords. Try again in" in attempt().text


def test_many_addresses_lock_out_only_browsers_that_are_new_to_the_account(attempt, ann):
    by_password, by_link, bobs = Client(), Client(), Client()
    attempt(RIGHT, browser=by_password)
    by_link.get(sign_in_link(ann, ""))
    bobs.get(sign_in_link(User.objects.create_user("bob"), ""))
    assert [attempt(address=f"192.0.2.{n}").status_code for n in range(21)] == [WRONG] * 20 + [THROTTLED]
    for browser, status in [(by_password, IN), (by_link, IN), (bobs, THROTTLED)]:
        browser.post("/sign-out/")
        assert attempt(RIGHT, browser=browser).status_code == status


def test_one_network_cannot_try_many_accounts(attempt):
    tried = [attempt(name=f"user{n}", address=f"2001:db8::{n}").status_code for n in range(51)]
    assert tried == [WRONG] * 50 + [THROTTLED]
    assert attempt(RIGHT, address="2001:db8:0:1::1").status_code == IN


def test_the_old_password_cannot_be_guessed_from_a_session(ann, client):
    def change(old, new="a new long one"):
        return client.post("/password/", {"old_password": old, "new_password1": new, "new_password2": new}).status_code

    client.force_login(ann)
    assert [change(RIGHT, "short") for _ in range(6)] == [WRONG] * 6
    assert [change(old) for old in ["wrong"] * 5 + [RIGHT]] == [WRONG] * 5 + [THROTTLED]
    assert User.objects.get().check_password(RIGHT)


def test_the_admin_has_no_password_form_of_its_own(admin_client):
    assert admin_client.post("/admin/password_change/").url == "/password/"
