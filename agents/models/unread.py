from django.db import models
from django.utils.translation import gettext_lazy as _

from metadata.models import Source


class UnreadWord(models.Model):
    """Words that people used and the reader did not know. Who asked, and what else they said, is not kept here."""

    LONGEST = 60

    source = models.ForeignKey(Source, models.CASCADE, related_name="+", verbose_name=_("source"))
    words = models.CharField(_("words"), max_length=LONGEST)
    count = models.PositiveIntegerField(_("times asked"), default=0)
    last_asked = models.DateTimeField(_("last asked"), auto_now=True)

    class Meta:
        verbose_name = _("unread word")
        verbose_name_plural = _("unread words")
        ordering = ["-count", "words"]
        constraints = [models.UniqueConstraint(fields=["source", "words"], name="one_count_of_each_word")]

    def __str__(self) -> str:
        return self.words
