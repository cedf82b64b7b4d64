"""The rows that some slow set-up stores, kept so that each test can start from a copy of its own."""

import copy
import uuid

from django.apps import apps
from django.db import models, transaction
from django.utils import timezone


class Recording:
    """Runs `build` in an empty database, and rolls it back. Of Django's own models, only groups are kept."""

    def __init__(self, build):
        with transaction.atomic():
            build()
            self._rows = {model: rows for model in _our_models() if (rows := list(model._base_manager.all()))}
            self._groups = dict(apps.get_model("auth.Group").objects.order_by("pk").values_list("pk", "name"))
            transaction.set_rollback(True)
        self._made_at = timezone.now()

    def fits(self):
        """The rows keep their keys, so their tables must be empty."""
        return not any(model._base_manager.exists() for model in self._rows)

    @transaction.atomic
    def replay(self):
        """Stores the rows as if they had been made just now."""
        group, age = apps.get_model("auth.Group"), timezone.now() - self._made_at
        groups = {pk: group.objects.get_or_create(name=name)[0].pk for pk, name in self._groups.items()}

        def renewed(field, value):
            if field.related_model is group:
                return groups[value]
            if isinstance(field, models.DateTimeField):
                return value + age
            if isinstance(field, models.UUIDField) and not field.primary_key:
                return uuid.uuid4()  # a revision, by which the process would know what it held for the last test
            return value

        for model, rows in self._rows.items():
            copies = list(map(copy.copy, rows))
            for field in model._meta.concrete_fields:
                for row in copies:
                    if (value := getattr(row, field.attname)) is not None:
                        setattr(row, field.attname, renewed(field, value))
            model._base_manager.bulk_create(copies)


def _our_models():
    return [
        model
        for model in apps.get_models(include_auto_created=True)
        if not model._meta.proxy and not model._meta.app_config.name.startswith("django.")
    ]
