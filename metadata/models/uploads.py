"""A file that has been received and is not yet loaded."""

import uuid
from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone

from metadata.models.jobs import Job
from metadata.models.sources import Source


class Upload(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    filename = models.TextField()  # only ever shown, never opened
    encoding = models.CharField(max_length=20, blank=True)
    source = models.ForeignKey(Source, models.CASCADE, null=True, related_name="+")
    choices = models.JSONField(default=list)  # for each sheet, its table's name and the types that were chosen
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="upload")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()  # whoever may add or change the source may upload to it

    def __str__(self) -> str:
        return self.filename

    @staticmethod
    def folder() -> Path:
        return settings.ASKDATA_HOME / "uploads"

    @property
    def path(self) -> Path:
        return self.folder() / self.id.hex
