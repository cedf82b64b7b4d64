"""The Celery application with its tasks and schedule, for `askdata worker` or `celery -A askdata.celery`."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "askdata.settings")
django.setup()

from metadata.broker import app  # noqa: E402

__all__ = ["app"]

app.conf.imports = ["askdata.tasks"]
# What is due is worked out from the database, so the schedule itself needs no memory.
app.conf.beat_scheduler = "celery.beat:Scheduler"
app.conf.beat_schedule = {"tick": {"task": "tick", "schedule": 60.0, "options": {"expires": 60}}}
