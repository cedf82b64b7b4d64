"""Stored grants and attributes, and the policy that they give a user."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache
from uuid import UUID

from django.contrib.auth.models import Group, User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet

from metadata.access.policy import Policy
from metadata.access.stored import Grant
from metadata.access.written import AccessEntry
from metadata.models import AccessGrant, Source, StandIn, UserAttribute
from metadata.notes import masked_columns, source_owners, table_owners
from metadata.problems import Code, refuse
from metadata.snapshots import catalog_of


def policy_for(user: User, source: Source) -> Policy:
    """The user's access as of this moment: which grants and attributes they have is read on every call."""
    if not user.is_active:
        return Policy()
    if user.is_superuser:
        return Policy.unrestricted()
    if isinstance(user, StandIn) and source.name in user.trial_grants:
        grants = tuple(grant for group, grant in user.trial_grants[source.name] if group in user.group_names)
        policy = replace(_policy(source, source.revision, (), source.today()), grants=grants)
    else:
        revisions = tuple(source.grants.filter(_held_by(user)).values_list("revision", flat=True))
        policy = _policy(source, source.revision, revisions, source.today())
    return _with_attributes(policy, _attributes(user, policy.attribute_names)) if policy.attribute_names else policy


def visible_sources(user: User) -> QuerySet[Source]:
    if not user.is_active:
        return Source.objects.none()
    if user.is_superuser:
        return Source.objects.all()
    granted = Q(pk__in=AccessGrant.objects.filter(_held_by(user)).values("source"))
    if isinstance(user, StandIn) and (trials := user.trial_grants):
        opened = [name for name, grants in trials.items() if any(group in user.group_names for group, _grant in grants)]
        granted = (granted & ~Q(name__in=trials)) | Q(name__in=opened)
    return Source.objects.filter(granted)


def groups_of(user: User) -> list[str]:
    return sorted(user.group_names if isinstance(user, StandIn) else user.groups.values_list("name", flat=True))


def attributes_of(user: User) -> dict[str, str]:
    if isinstance(user, StandIn):
        return dict(user.given_attributes)
    return dict(user.attributes.values_list("name", "value")) | {"username": user.username, "user_email": user.email}


@transaction.atomic
def replace_grants(source: Source, grants: Sequence[tuple[AccessEntry, Grant]]) -> bool:
    """Gives the source exactly these grants, making groups as needed, and says whether that changed anything."""
    rows = defaultdict(list)
    for row in source.grants.select_related("group"):
        rows[row.group.name].append(row)
    changed = False
    for entry, grant in grants:
        if rows[entry.group]:
            row = rows[entry.group].pop(0)
        else:
            row = AccessGrant(source=source, group=Group.objects.get_or_create(name=entry.group)[0])
        if row.assign(entry, grant):
            row.save()
            changed = True
    left_over = [row.pk for group in rows.values() for row in group]
    if left_over:
        source.grants.filter(pk__in=left_over).delete()
    return changed or bool(left_over)


@transaction.atomic
def set_attributes(user: User, attributes: Mapping[str, str | Sequence[str]]) -> None:
    """Sets these attributes and leaves the user's others as they are."""
    for name, value in attributes.items():
        row = user.attributes.filter(name=name).first() or UserAttribute(user=user, name=name)
        row.value = value if isinstance(value, str) else json.dumps(list(value), ensure_ascii=False)
        try:
            row.full_clean()
        except ValidationError as error:
            raise refuse(Code.INVALID, " ".join(error.messages)) from None
        row.save()


def _held_by(user: User) -> Q:
    return Q(group__name__in=user.group_names) if isinstance(user, StandIn) else Q(group__user=user)


def _attributes(user: User, names: frozenset[str]) -> tuple[tuple[str, str], ...]:
    values = attributes_of(user)
    if "user_groups" in names:
        values["user_groups"] = json.dumps(groups_of(user))
    return tuple(sorted(pair for pair in values.items() if pair[0] in names))


@lru_cache(maxsize=1024)
def _with_attributes(policy: Policy, attributes: tuple[tuple[str, str], ...]) -> Policy:
    """One value for each user, so that what it works out, such as its fingerprint, is kept between requests."""
    return replace(policy, attributes=attributes)


@lru_cache(maxsize=256)
def _policy(source: Source, source_revision: UUID, revisions: tuple[UUID, ...], today: date) -> Policy:
    """What all users with these grants share. A grant that changes, or the source, gets a new revision."""
    return Policy(
        grants=tuple(row.grant for row in source.grants.filter(revision__in=revisions)),
        sensitive=frozenset((table, name) for table, names in masked_columns(source).items() for name in names),
        owners=(("", source_owners(source)), *table_owners(source).items()),
        today=today,
        catalog=catalog_of(source),
    )
