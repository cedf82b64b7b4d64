"""Brings the shipped files into the admin."""

from collections.abc import Mapping

from django.db import transaction

from agents.models.prompts import ShippedText


@transaction.atomic
def sync(model: type[ShippedText], shipped: Mapping[str, str]) -> None:
    """A row that nobody edited follows its file, and an edited one is left alone."""
    rows = {row.name: row for row in model._default_manager.all()}
    for name, row in rows.items():
        if name not in shipped and not row.is_edited:
            row.delete()
    for name, text in shipped.items():
        row = rows.get(name) or model(name=name)
        if row.based_on != text and (not row.is_edited or row.text == text):
            row.text = row.based_on = text
            vars(row)["_history_user"] = None  # not the doing of whoever opened the page
            row.save()
