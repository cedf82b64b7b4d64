"""Profiles, as far as a viewer may see them."""

from collections.abc import Collection
from datetime import timedelta

from django.utils import timezone

from metadata.access.policy import Policy
from metadata.models import Source, TableProfile
from metadata.profiles.figures import Profile

FRESH_FOR = timedelta(hours=26)  # a day, and time for the daily run to get round to the table


def profiles_for(source: Source, policy: Policy, tables: Collection[str]) -> dict[str, Profile]:
    """The fresh profiles of those of the tables whose every row the policy shows, without the hidden columns."""
    allowed = [name for name in tables if policy.can_read(name) and not policy.limits_rows(name)]
    stored = TableProfile.objects.filter(
        table__source=source, table__name__in=allowed, table__dropped_on=None, taken_at__gt=timezone.now() - FRESH_FOR
    )
    rows = stored.values_list("table__name", "content")
    return {name: _visible(Profile.model_validate(content), name, policy) for name, content in rows}


def _visible(profile: Profile, table: str, policy: Policy) -> Profile:
    columns = {name: column for name, column in profile.columns.items() if policy.sees_whole(table, name)}
    latest_date = profile.latest_date if profile.latest_column in columns else None
    return profile.model_copy(update={"columns": columns, "latest_date": latest_date})
