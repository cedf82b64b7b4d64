"""Which keys this database is used with."""

from django.db import models


class KeyDigest(models.Model):
    setting = models.CharField(max_length=50, primary_key=True)
    digest = models.CharField(max_length=64)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.setting
