"""Who asks a case's questions."""

from collections.abc import Mapping, Sequence

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db import transaction

from agents.models import ModelAllowance
from evaluation.cases.form import Asker
from metadata.access.grants import attributes_of, groups_of
from metadata.access.stored import Grant
from metadata.models import StandIn

ACCOUNT = "(evaluation)"  # not a valid username, so nobody can register it
TrialGrants = Mapping[str, Sequence[tuple[str, Grant]]]


def asker_of(user: User) -> Asker | None:
    """An asker with the access that this user has now."""
    if user.is_superuser:
        return None
    attributes = {name: value for name, value in attributes_of(user).items() if value}
    return Asker.model_validate({"groups": groups_of(user), "attributes": attributes})


def stand_in(asker: Asker | None, account: int | None = None, grants: TrialGrants | None = None) -> StandIn:
    """Without an account it has a policy, but cannot ask."""
    user = StandIn(pk=account, username=ACCOUNT, is_superuser=asker is None)
    user.trial_grants = grants or {}
    if asker:
        user.group_names, user.given_attributes = asker.groups, asker.written_attributes
    return user


@transaction.atomic
def evaluation_account() -> int:
    """What runs' queries, traces and model calls are booked to. It cannot sign in, and it has no memories or drafts."""
    defaults = {"password": make_password(None), "is_active": False}
    user, is_new = User.objects.get_or_create(username=ACCOUNT, defaults=defaults)
    if is_new:
        ModelAllowance.objects.create(user=user, tokens_a_day=0, calls_a_minute=0)
    return user.pk
