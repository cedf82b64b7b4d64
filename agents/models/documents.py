"""Documents that the knowledge agent answers from, and the passages that they are cut into."""

from django.conf import settings
from django.contrib.auth.models import Group
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

TITLE_LENGTH = 200


class Document(models.Model):
    class Kind(models.TextChoices):
        FILE = "file", _("file")
        CONFIRMED_ANSWER = "confirmed_answer", _("confirmed answer")

    # What a new version is recognised by. It may be a path on the server, so readers are shown `name` instead.
    key = models.TextField(unique=True, editable=False)
    name = models.TextField(_("file"), editable=False)
    title = models.CharField(_("title"), max_length=TITLE_LENGTH, editable=False)
    kind = models.CharField(_("kind"), max_length=20, choices=Kind, default=Kind.FILE, editable=False)
    digest = models.CharField(max_length=64, editable=False)  # of the content that the passages were cut from
    stamp = models.PositiveIntegerField(default=0, editable=False)  # drawn anew whenever the passages change
    pages_without_text = models.JSONField(default=list, editable=False)
    updated_at = models.DateTimeField(_("updated at"), default=timezone.now, editable=False)
    everyone = models.BooleanField(
        _("open to everyone"),
        default=False,
        help_text=_("Everyone who can sign in may read it, whatever their groups."),
    )
    groups = models.ManyToManyField(
        Group,
        blank=True,
        related_name="documents",
        verbose_name=_("groups"),
        help_text=_("Their members get answers from it. With no group, only superusers do."),
    )
    owners = models.ManyToManyField(
        settings.AUTH_USER_MODEL,
        blank=True,
        related_name="+",
        verbose_name=_("owners"),
        help_text=_("They may read, share, replace and delete it in the admin."),
    )

    class Meta:
        ordering = ["title", "pk"]
        verbose_name = _("document")
        verbose_name_plural = _("documents")

    def __str__(self) -> str:
        return self.title


class Passage(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="passages")
    position = models.PositiveIntegerField()  # from 0
    heading = models.TextField(blank=True)  # the headings above it, such as "Returns › Time limits"
    page = models.PositiveIntegerField(null=True)  # from 1, in a PDF
    text = models.TextField()

    class Meta:
        ordering = ["document_id", "position"]
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["document", "position"], name="one_passage_a_position")]

    def __str__(self) -> str:
        return self.text[:80]
