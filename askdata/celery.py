"""The Celery application with its tasks and schedule, for `askdata worker` or `celery -A askdata.celery`."""

import os

import django
from celery.signals import setup_logging

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "askdata.settings")
django.setup()

from metadata.broker import app  # noqa: E402

__all__ = ["app"]


@setup_logging.connect
def keep_our_logging(**details: object) -> None:
    """With no receiver here, Celery would put its own handlers in place of the one that hides secrets."""


app.conf.imports = ["askdata.tasks"]
# What is due is worked out from the database, so the schedule itself needs no memory.
app.conf.beat_scheduler = "celery.beat:Scheduler"
app.conf.beat_schedule = {"tick": {"task": "tick", "schedule": 60.0, "options": {"expires": 60}}}
