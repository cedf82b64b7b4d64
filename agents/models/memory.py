from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from metadata.models import Source


class Memory(models.Model):
    """Something that a user asked AskData to remember: a metric's caliber, or their own meaning of a phrase."""

    class Kind(models.TextChoices):
        CALIBER = "caliber", _("caliber")
        MEANING = "meaning", _("meaning")

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memories")
    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    subject = models.TextField()  # the metric, or the phrase
    content = models.JSONField()  # the caliber's name, or a Meaning
    description = models.TextField()

    class Meta:
        verbose_name = _("memory")
        verbose_name_plural = _("memories")
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["user", "source", "kind", "subject"], name="one_memory_of_each")]
        default_permissions = ()

    def __str__(self) -> str:
        return self.description

    def describe(self) -> str:
        return self.description
