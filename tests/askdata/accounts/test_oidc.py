import json
import threading
import time
from datetime import timedelta

import pytest
import requests
from django.contrib.auth import get_user
from django.contrib.auth.models import Group, User
from django.contrib.sessions.models import Session
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect

from askdata.accounts.oidc.config import Config
from askdata.accounts.users import ensure_user
from askdata.models import ProviderAccount
from askdata.upkeep import queue_due_work
from tests.askdata.accounts.provider import CLIENT_ID, CLIENT_SECRET, KEY, OTHER_KEY, Provider

pytestmark = pytest.mark.one_database_is_enough
DISCOVERY = "/.well-known/openid-configuration"


@pytest.fixture
def configure(monkeypatch, settings):
    def set_(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"ASKDATA_OIDC_{name}", value if isinstance(value, str) else json.dumps(value))
        settings.ASKDATA_OIDC = Config.from_environment()

    return set_


@pytest.fixture
def provider(db, configure):
    with Provider() as running:
        threading.Thread(target=running.serve_forever, args=(0.005,)).start()
        groups = {"bi": ["data_owner", "sales"], "销售部": "sales"}
        configure(ISSUER=f"{running.url}/", CLIENT_ID=CLIENT_ID, CLIENT_SECRET=CLIENT_SECRET, GROUPS=groups)
        yield running
        running.shutdown()


def way_back(client, **query):
    return requests.get(client.get("/sign-in/oidc", query).url, allow_redirects=False).headers["Location"]


def sign_in(client, **query):
    return client.get(way_back(client, **query))


def groups(name="ann"):
    return set(Group.objects.filter(user__username=name).values_list("name", flat=True))


def test_a_first_sign_in_makes_a_user_with_no_rights(provider, client):
    provider.claims |= {"groups": ["lead", "sales", "data_owner"], "is_superuser": True, "given_name": "安"}
    assert sign_in(client).url == "/"
    user = get_user(client)
    assert (user.username, user.first_name, user.is_superuser, user.has_usable_password()) == (
        "ann",
        "安",
        False,
        False,
    )
    assert groups() == set()


def test_a_user_is_known_by_issuer_and_subject(provider, client):
    sign_in(Client())
    provider.claims["preferred_username"] = "renamed"
    sign_in(client)
    assert get_user(client) == User.objects.get(username="ann")
    ProviderAccount.objects.update(issuer="https://former.invalid")
    sign_in(client)
    assert get_user(client).username == "renamed"


def test_groups_follow_the_provider_and_those_given_by_hand_stay(provider, client):
    sign_in(client)
    ensure_user("ann", groups=["finance", "data_owner"])
    for theirs, given in [
        (["bi"], {"sales"}),
        ("销售部", {"sales"}),
        (None, set()),
        (["bi", {}], {"sales"}),
        ([], set()),
    ]:
        provider.claims["groups"] = theirs
        sign_in(client)
        assert groups() == {"finance", "data_owner"} | given


def test_a_group_taken_out_of_the_map_is_taken_back(provider, configure, client):
    configure(GROUPS_CLAIM="realm_access.roles")
    provider.userinfo = {"realm_access": {"roles": ["bi"]}}
    sign_in(client)
    assert groups() == {"data_owner", "sales"}
    configure(GROUPS={"bi": "sales"})
    sign_in(client)
    assert groups() == {"sales"}


def test_leaving_the_required_group_shuts_the_door_and_takes_the_groups(provider, configure, client):
    configure(REQUIRED_GROUP="staff")
    assert (sign_in(client).status_code, User.objects.count()) == (403, 0)
    provider.claims["groups"] = ["staff", "bi"]
    assert (sign_in(Client()).status_code, groups()) == (302, {"data_owner", "sales"})
    provider.claims["groups"] = ["bi"]
    assert (sign_in(client).status_code, groups(), get_user(client).is_authenticated) == (403, set(), False)


def test_attributes_follow_their_claims(provider, configure, client):
    configure(ATTRIBUTES={"regions": "areas", "store": "store_no"})
    provider.claims |= {"areas": ["华东", "华南"], "store_no": 7, "level": "9"}
    sign_in(client)
    held = get_user(client).attributes
    held.create(name="by_hand", value="x")
    assert dict(held.values_list("name", "value")) == {"regions": '["华东", "华南"]', "store": "7", "by_hand": "x"}
    provider.claims |= {"areas": None, "store_no": 8}
    sign_in(client)
    assert dict(held.values_list("name", "value")) == {"store": "8", "by_hand": "x"}


@pytest.mark.parametrize(("verified", "kept"), [(True, "ann@example.com"), (False, ""), (None, "")])
def test_row_rules_get_only_a_verified_address(provider, client, verified, kept):
    provider.claims |= {"email": "ann@example.com", "email_verified": verified}
    sign_in(client)
    assert get_user(client).email == kept


@pytest.mark.parametrize(
    ("name", "user"), [("root", ""), ("ROOT", ""), ("ｒoot", ""), ("(command line)", ""), ("ann", "ann")]
)
def test_neither_name_nor_address_reaches_a_local_account(provider, client, name, user):
    User.objects.create_superuser("root", "root@example.com")
    provider.claims |= {"preferred_username": name, "email": "root@example.com", "email_verified": True}
    page = sign_in(client)
    assert (get_user(client).username, "1001" in page.text) == (user, not user)


def test_an_administrator_links_an_account_which_then_has_no_password(provider, admin_client):
    old, client = User.objects.create_user("old", password="a long enough one"), Client()
    form = {"username": "old", "is_active": "on", "attributes-TOTAL_FORMS": 0, "attributes-INITIAL_FORMS": 0}
    link = {"TOTAL_FORMS": 1, "INITIAL_FORMS": 0, "0-issuer": f"{provider.url}/", "0-subject": "1001"}
    admin_client.post(
        f"/admin/auth/user/{old.pk}/change/", form | {f"provider_account-{k}": v for k, v in link.items()}
    )
    sign_in(client)
    assert "no password here" in client.get("/password/").text
    new = {"new_password1": "another long one", "new_password2": "another long one"}
    assert client.post("/password/", new).status_code == 403
    assert (get_user(client), get_user(client).has_usable_password()) == (old, False)


def test_a_deactivated_user_stays_out(provider, client):
    sign_in(Client())
    User.objects.update(is_active=False)
    assert "deactivated" in sign_in(client).text
    assert "_auth_user_id" not in client.session


@pytest.mark.parametrize(("hours", "signed_in"), [(9.9, True), (10.1, False)])
def test_a_session_ends_on_time_even_in_use(provider, client, monkeypatch, hours, signed_in):
    sign_in(client)
    start = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: start + timedelta(hours=9))
    client.session.save()
    monkeypatch.setattr(timezone, "now", lambda: start + timedelta(hours=hours))
    assert get_user(client).is_authenticated is signed_in


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"claims": {"aud": [CLIENT_ID, "other"], "azp": CLIENT_ID}}, 302),
        ({"claims": {"aud": [CLIENT_ID, "other"], "azp": "other"}}, 502),
        ({"claims": {"aud": "other"}}, 502),
        ({"claims": {"iss": "https://other.invalid"}}, 502),
        ({"claims": {"exp": 1}}, 502),
        ({"claims": {"exp": None}}, 502),
        ({"claims": {"nonce": "other"}}, 502),
        ({"claims": {"nonce": None}}, 502),
        ({"claims": {"sub": ""}}, 502),
        ({"claims": {"preferred_username": None}}, 403),
        ({"userinfo": {"sub": "1002"}}, 502),
        ({"signing": (KEY, "PS256")}, 302),
        ({"signing": (OTHER_KEY, "RS256")}, 502),
        ({"signing": (CLIENT_SECRET, "HS256")}, 502),
        ({"signing": (None, "none")}, 502),
        ({"replies": {"/token": (200, {"access_token": "opaque"})}}, 502),
        ({"replies": {"/token": (401, {"error": "invalid_client"})}}, 502),
        ({"replies": {"/keys": (200, [])}}, 502),
        ({"replies": {"/userinfo": (500, {})}}, 503),
        ({"error": "access_denied"}, 403),
    ],
)
def test_only_a_sound_reply_signs_in(provider, client, change, status):
    for part, value in change.items():
        setattr(provider, part, getattr(provider, part) | value if isinstance(value, dict) else value)
    assert sign_in(client).status_code == status
    assert get_user(client).is_authenticated is User.objects.exists() is (status == 302)


def test_abandoned_sign_ins_are_cleared_away(provider, client):
    way_back(Client())
    Session.objects.update(expire_date=timezone.now())
    sign_in(client)
    queue_due_work()
    assert Session.objects.get().pk == client.session.session_key


def test_the_providers_clock_may_run_a_little_ahead(provider, client):
    provider.claims["iat"] = int(time.time()) + 30
    assert sign_in(client).status_code == 302


def test_the_way_back_works_once_and_only_in_its_browser(provider, client):
    address = way_back(client)
    assert "another browser" in Client().get(address).text
    assert [client.get(address).status_code for _ in range(2)] == [302, 403]


@pytest.mark.parametrize(("reply", "status"), [((500, {}), 503), ((200, {"issuer": "https://other.invalid"}), 502)])
def test_a_provider_that_is_not_well(provider, client, reply, status):
    address = way_back(client)
    provider.replies[DISCOVERY] = reply
    assert (client.get("/sign-in/oidc").status_code, client.get(address).status_code) == (status, status)


def test_a_provider_that_is_down(provider, client):
    provider.shutdown()
    provider.server_close()
    assert "not answering" in client.get("/sign-in/oidc").text
    assert client.get("/sign-in/").status_code == 200


@pytest.mark.parametrize(("target", "reached"), [("/memory/?a=1", "/memory/?a=1"), ("//elsewhere.invalid/", "/")])
def test_signing_in_leads_only_to_our_pages(provider, client, target, reached):
    assert sign_in(client, next=target).url == reached


def test_the_way_back_is_the_public_address(provider, client, settings):
    settings.ASKDATA_PUBLIC_URL = "https://ask.example.com"
    assert way_back(client).startswith("https://ask.example.com/sign-in/oidc/callback?")


def test_nothing_is_served_without_a_provider(admin_client):
    paths = ["/sign-in/oidc", "/sign-in/oidc/callback", "/accounts/signup/", "/admin/socialaccount/socialapp/"]
    assert {admin_client.get(path).status_code for path in paths} == {404}
    assert "oidc" not in Client().get("/sign-in/").text


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ISSUER", "http://id.invalid"),
        ("CLIENT_ID", ""),
        ("GROUPS", "a=b"),
        ("ATTRIBUTES", "[]"),
        ("SESSION_HOURS", "0"),
    ],
)
def test_a_bad_variable_is_named(configure, name, value):
    configure(ISSUER="https://id.invalid", CLIENT_ID=CLIENT_ID)
    with pytest.raises(ImproperlyConfigured, match=f"ASKDATA_OIDC_{name}"):
        configure(**{name: value})


def test_in_a_browser(server, provider, open_window):
    """The provider is on another origin, to which the page's CSP must let the browser go."""
    page = open_window("http://127.0.0.1")
    page.goto(f"http://{server}/memory/")
    page.get_by_role("link", name="Sign in with your company account").click()
    expect(page).to_have_url(f"http://{server}/memory/")
    assert ProviderAccount.objects.get().user.last_login
