from datetime import timedelta
from io import StringIO

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from askdata.accounts.links import LIFETIME_MINUTES, sign_in_link
from askdata.models import ApiToken, SignInLink


@pytest.fixture
def ann(db):
    return User.objects.create_user("ann", password="a long enough one")


def test_a_link_signs_in_once(ann):
    link, first, second = sign_in_link(ann, ""), Client(), Client()
    assert first.get(link).url == "/"
    assert second.get(link).status_code == 403
    assert (get_user(first), get_user(second).is_authenticated) == (ann, False)


def test_a_link_checker_does_not_spend_the_link(ann, client):
    link = sign_in_link(ann, "")
    client.head(link)
    assert client.get(link).status_code == 302


@pytest.mark.parametrize(("minutes_later", "status"), [(LIFETIME_MINUTES - 1, 302), (LIFETIME_MINUTES + 1, 403)])
def test_a_link_expires(ann, client, monkeypatch, minutes_later, status):
    link, later = sign_in_link(ann, ""), timezone.now() + timedelta(minutes=minutes_later)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert client.get(link).status_code == status


def test_a_deactivated_user_cannot_use_a_link(ann, client):
    link = sign_in_link(ann, "")
    User.objects.update(is_active=False)
    assert client.get(link).status_code == 403


def test_links_and_tokens_do_not_pass_for_each_other(ann, client):
    assert client.get("/sign-in/link", {"key": ApiToken.issue(ann)}).status_code == 403
    assert (
        client.get("/api/v1/metrics", headers={"Authorization": f"Bearer {SignInLink.issue(ann)}"}).status_code == 401
    )


@pytest.mark.parametrize("model", [ApiToken, SignInLink])
def test_keys_are_not_stored(ann, model):
    key = model.issue(ann)
    assert key[-30:] not in str(model.objects.values().get())


@pytest.mark.parametrize(("password", "signed_in"), [("a long enough one", True), ("another", False), ("\x00", False)])
def test_password(ann, client, password, signed_in):
    client.post("/sign-in/", {"username": "ann", "password": password})
    assert get_user(client).is_authenticated is signed_in


@pytest.mark.parametrize(("target", "reached"), [("/memory/", "/memory/"), ("//elsewhere.invalid/", "/")])
def test_signing_in_leads_only_to_our_pages(ann, client, target, reached):
    assert client.post("/sign-in/", {"username": "ann", "password": "a long enough one", "next": target}).url == reached


def test_signing_out_needs_the_pages_own_form(ann):
    client = Client(enforce_csrf_checks=True)
    client.force_login(ann)
    assert (client.get("/sign-out/").status_code, client.post("/sign-out/").status_code) == (405, 403)
    client.post("/sign-out/", {"csrfmiddlewaretoken": client.get("/").context["csrf_token"]})
    assert not get_user(client).is_authenticated


def test_only_a_first_password_needs_no_old_one(db, client):
    client.force_login(User.objects.create_user("ann"))
    for password in ("the first of two", "the second of two"):
        client.post("/password/", {"new_password1": password, "new_password2": password})
    assert get_user(client).check_password("the first of two")


def test_a_new_install_reaches_its_admin(db, client):
    call_command("sign_in_link", "root", "--superuser", stdout=(printed := StringIO()))
    client.get(printed.getvalue().strip())
    assert client.get("/admin/auth/user/").status_code == 200
    assert not User.objects.get().has_usable_password()


def test_a_misspelt_name_makes_no_user(ann):
    with pytest.raises(CommandError, match=r"no user named anne\. Did you mean ann\?"):
        call_command("sign_in_link", "anne")
    assert User.objects.count() == 1
