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
from metadata.compiled import compiled
from metadata.models import AccessGrant, Source, StandIn, UserAttribute
from metadata.notes import masked_columns, source_owners, table_owners
from metadata.problems import Code, refuse
from metadata.snapshots import catalog_of

Holder = int | tuple[str, ...]  # a user's id, or a stand-in's groups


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
        revisions = tuple(grant.revision for grant in _grants(source.pk, _holder(user)))
        policy = _policy(source, source.revision, revisions, source.today())
    return _with_attributes(policy, _attributes(user, policy.attribute_names)) if policy.attribute_names else policy


def visible_sources(user: User) -> list[Source]:
    if not user.is_active:
        return []
    if user.is_superuser:
        return _all_sources()
    granted = _granted_sources(_holder(user))
    if isinstance(user, StandIn) and (trials := user.trial_grants):
        opened = [name for name, grants in trials.items() if any(group in user.group_names for group, _grant in grants)]
        names = {source.name for source in granted}.difference(trials).union(opened)
        return [source for source in _all_sources() if source.name in names]
    return granted


def groups_of(user: User) -> list[str]:
    return sorted(user.group_names if isinstance(user, StandIn) else (group.name for group in _groups(user.pk)))


def attributes_of(user: User) -> dict[str, str]:
    if isinstance(user, StandIn):
        return dict(user.given_attributes)
    stored = {row.name: row.value for row in _stored_attributes(user.pk)}
    return stored | {"username": user.username, "user_email": user.email}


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


def _holder(user: User) -> Holder:
    return tuple(user.group_names) if isinstance(user, StandIn) else user.pk


def _held_by(holder: Holder) -> QuerySet[AccessGrant]:
    return AccessGrant.objects.filter(Q(group__name__in=holder) if isinstance(holder, tuple) else Q(group__user=holder))


@compiled
def _grants(source: int, holder: Holder) -> QuerySet[AccessGrant]:
    return _held_by(holder).filter(source=source).only("revision")


@compiled
def _granted_sources(holder: Holder) -> QuerySet[Source]:
    return Source.objects.filter(pk__in=_held_by(holder).values("source"))


@compiled
def _all_sources() -> QuerySet[Source]:
    return Source.objects.all()


@compiled
def _groups(user: int) -> QuerySet[Group]:
    return Group.objects.filter(user=user)


@compiled
def _stored_attributes(user: int) -> QuerySet[UserAttribute]:
    return UserAttribute.objects.filter(user=user)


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
