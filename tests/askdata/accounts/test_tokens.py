from datetime import timedelta
from io import StringIO

import pytest
import requests
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from askdata.accounts.users import ensure_user
from askdata.models import ApiToken

pytestmark = pytest.mark.one_database_is_enough


def run(*arguments):
    call_command(*arguments, stdout=(printed := StringIO()), stderr=StringIO())
    return printed.getvalue().strip()


def listed(*user):
    head, *rows = (line.split("\t") for line in run("list_tokens", *user).splitlines())
    return [dict(zip(head, row, strict=True)) for row in rows]


def test_listing_and_revoking(db):
    key = run("create_token", "ann", "--name", "周报 job", "--days", "30")
    run("create_token", "ann")
    run("create_token", "bob")
    first = listed("ann")[0]
    assert (first["name"], first["state"], first["last_used"]) == ("周报 job", "active", "-")
    assert key.startswith(first["starts_with"]) and key not in run("list_tokens")
    assert run("revoke_token", first["id"]) == "Tokens revoked: 1."
    assert [row["state"] for row in listed()] == ["revoked", "active", "active"]
    User.objects.filter(username="ann").update(is_active=False)
    assert run("revoke_token", "--user", "ann") == "Tokens revoked: 1."
    assert [row["state"] for row in listed()] == ["revoked", "revoked", "active"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["revoke_token"], "required"),
        (["revoke_token", "9" * 30], "no token with the id"),
        (["revoke_token", "--user", "anne"], "Did you mean ann"),
        (["create_token", "ann", "--name", "a\nb"], "one line"),
    ],
)
def test_bad_input_changes_nothing(db, arguments, message):
    run("create_token", "ann")
    with pytest.raises(CommandError, match=message):
        run(*arguments)
    assert [row["state"] for row in listed()] == ["active"]


def test_use_is_noted_without_a_write_for_each_request(db, monkeypatch):
    key, start = run("create_token", "ann"), timezone.now()
    for minutes, writes, noted in [(0, 1, 0), (4, 0, 0), (6, 1, 6)]:
        monkeypatch.setattr(timezone, "now", lambda minutes=minutes: start + timedelta(minutes=minutes))
        with CaptureQueriesContext(connection) as queries:
            ApiToken.authenticate(key)
        assert sum(not query["sql"].startswith("SELECT") for query in queries) == writes
        assert ApiToken.objects.get().last_used_at == start + timedelta(minutes=noted)


@pytest.mark.parametrize(("is_administrator", "state"), [(True, "revoked"), (False, "active")])
def test_only_an_administrator_revokes_in_the_admin(db, client, is_administrator, state):
    run("create_token", "ann")
    client.force_login(ensure_user("bob", superuser=is_administrator, groups=["lead"]))
    client.post("/admin/askdata/apitoken/", {"action": "revoke", "_selected_action": ApiToken.objects.get().pk})
    assert ApiToken.objects.get().state == state


def test_api_and_mcp_say_why_a_token_no_longer_works(server):
    ann = ensure_user("ann")
    keys = {"was revoked": ApiToken.issue(ann)}
    ApiToken.revoke(ApiToken.objects.all())
    keys["has expired"] = ApiToken.issue(ann, timedelta(seconds=-1))
    for reason, key in keys.items():
        for path in ("api/v1/ask", "mcp"):
            reply = requests.post(f"http://{server}/{path}", json={}, headers={"Authorization": f"Bearer {key}"})
            assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
            assert reason in reply.text
