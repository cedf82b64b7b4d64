"""From what the provider says of someone to a user, with groups and attributes."""

import logging
from collections.abc import Mapping

from django.contrib.auth.models import User
from django.db import transaction

from askdata.accounts.oidc.config import Config
from askdata.accounts.users import create_user, ensure_group
from askdata.models import ProviderAccount
from metadata.access.grants import set_attributes
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse

logger = logging.getLogger(__name__)

Claims = Mapping[str, object]


def admit(config: Config, claims: Claims) -> User:
    """The user whom these verified claims describe, created if new and brought up to date."""
    theirs = _texts(_claim(claims, config.groups_claim))
    is_welcome = not config.required_group or config.required_group in theirs
    account = ProviderAccount.objects.filter(issuer=config.issuer, subject=str(claims["sub"])).first()
    if account:
        # First and for good: someone who is refused below may still hold a token.
        _give_groups(account, config, theirs if is_welcome else [])
    if not is_welcome:
        raise refuse(Code.PERM_DENIED, _("You are not in the group that may use AskData. Ask your administrator."))
    with transaction.atomic():
        if account is None:
            account = _new_account(config, claims)
            _give_groups(account, config, theirs)
        if not account.user.is_active:
            raise refuse(Code.PERM_DENIED, _("Your account is deactivated. Ask your administrator."))
        _give_attributes(account, config, claims)
        _describe(account.user, claims)
    return account.user


def _new_account(config: Config, claims: Claims) -> ProviderAccount:
    """Always with a new user: a name or an e-mail address does not prove that an existing one is the same person."""
    subject, name = str(claims["sub"]), _claim(claims, config.username_claim)
    if not isinstance(name, str):
        message = _("The sign-in provider sent no {claim} claim to name your account. Ask your administrator.")
        raise refuse(Code.INVALID, message.format(claim=config.username_claim))
    try:
        user = create_user(name)
    except Refusal as refusal:
        logger.warning("The name %r, for the provider's subject %r, is taken or not valid.", name, subject)
        advice = _("Your administrator can link an account to your ID at the provider, which is {subject}.")
        raise refuse(Code.PERM_DENIED, refusal.problem.message, advice.format(subject=subject)) from None
    return ProviderAccount.objects.create(user=user, issuer=config.issuer, subject=subject)


@transaction.atomic
def _give_groups(account: ProviderAccount, config: Config, theirs: list[str]) -> None:
    """Takes back only what the provider gave. A group that the user already had by hand never counts as given."""
    wanted = {ensure_group(ours) for group in theirs for ours in config.groups.get(group, ())}
    given = set(account.groups.all())
    by_hand = set(account.user.groups.all()) - given
    account.user.groups.remove(*given - wanted)
    account.user.groups.add(*wanted)
    account.groups.set(wanted - by_hand)


def _give_attributes(account: ProviderAccount, config: Config, claims: Claims) -> None:
    values: dict[str, str | list[str]] = {}
    for name, claim in config.attributes.items():
        if texts := _texts(value := _claim(claims, claim)):
            values[name] = texts if isinstance(value, list) else texts[0]
    account.user.attributes.filter(name__in=set(account.attributes) - set(values)).delete()
    set_attributes(account.user, values)
    account.attributes = sorted(values)
    account.save(update_fields=["attributes"])


def _describe(user: User, claims: Claims) -> None:
    user.first_name, user.last_name = (str(claims.get(part) or "")[:150] for part in ("given_name", "family_name"))
    if claims.get("email_verified") is True:
        user.email = str(claims.get("email") or "")[:254]
    if user.has_usable_password():  # it would still let in someone whom the provider has dropped
        user.set_unusable_password()
    user.save(update_fields=["first_name", "last_name", "email", "password"])


def _claim(claims: Claims, name: str) -> object:
    """A claim by its name, or by a path such as realm_access.roles."""
    if name in claims:
        return claims[name]
    head, _dot, rest = name.partition(".")
    inner = claims.get(head)
    return _claim(inner, rest) if isinstance(inner, dict) else None


def _texts(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [str(item) for item in items if isinstance(item, str | int | float) and item != ""]
