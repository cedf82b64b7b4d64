from datetime import timedelta
from io import StringIO

import pytest
from django.contrib.auth.models import Group, User
from django.core.management import CommandError, call_command

from askdata.models import ApiToken

pytestmark = pytest.mark.django_db


def create_token(*arguments):
    call_command("create_token", *arguments, stdout=(printed := StringIO()), stderr=StringIO())
    return ApiToken.find(printed.getvalue().splitlines()[-1])


def test_a_new_user_has_only_what_was_asked_for():
    user = create_token(
        "张三", "--group", "华东", "--attribute", "rule=a=b", *["--attribute=n=1", "--attribute=n=2"]
    ).user
    assert [group.name for group in user.groups.all()] == ["华东"]
    assert dict(user.attributes.values_list("name", "value")) == {"rule": "a=b", "n": '["1", "2"]'}
    assert not user.is_superuser
    assert not user.has_usable_password()


def test_a_second_token_takes_nothing_away():
    create_token("ann", "--superuser", "--group", "a")
    user = create_token("ann", "--group", "b").user
    assert (user.is_superuser, user.groups.count(), ApiToken.objects.count()) == (True, 2, 2)


def test_a_token_can_expire():
    token = create_token("ann", "--days", "30")
    assert timedelta(days=29) < token.expires_at - token.created_at <= timedelta(days=30)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["two words"], "cannot be the name of a user"),
        ([""], "cannot be the name of a user"),
        (["a\udcff"], "cannot be the name of a user"),
        (["ann", "--group", "new", "--group", "g" * 200], "cannot be the name of a group"),
        (["ann", "--attribute", "region"], "KEY=VALUE"),
        (["ann", "--days", "0"], "from 1 to"),
    ],
)
def test_bad_input_changes_nothing(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        create_token(*arguments)
    assert not User.objects.exists()
    assert not Group.objects.filter(name="new").exists()
