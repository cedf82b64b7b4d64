"""A database that AskData reads."""

import uuid
import zoneinfo
from copy import copy
from datetime import date
from pathlib import Path, PurePath

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models, transaction
from django.db.models.signals import m2m_changed, post_delete
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from metadata.catalog import Engine
from metadata.encryption import encrypt

SECONDS = [MinValueValidator(0.1), MaxValueValidator(86_400)]


def server_time_zone() -> str:
    return settings.TIME_ZONE


def validate_time_zone(name: str) -> None:
    try:
        zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        message = _("{name} is not a time zone. Use a name such as Asia/Shanghai.")
        raise ValidationError(message.format(name=name)) from None


class Source(models.Model):
    """Fetch it anew for each request: `revision` tells the copies held in memory when they are out of date."""

    UPLOADED = "uploaded"  # the folder, among the managed files, of those that are built from people's own

    name = models.CharField(
        _("name"),
        max_length=100,
        unique=True,
        validators=[RegexValidator(r"\A\w[\w.-]*\Z", _("A name holds only letters, digits, _, - and dots."))],
        help_text=_("Bundles and the API refer to the source by this name."),
    )
    description = models.TextField(_("description"), blank=True)
    owners = models.ManyToManyField(
        settings.AUTH_USER_MODEL,
        blank=True,
        related_name="owned_sources",
        verbose_name=_("owners"),
        help_text=_("They curate this source, and refusals name them as the people to ask."),
    )

    engine = models.CharField(_("engine"), max_length=20, editable=False, choices=[(e.value, e.value) for e in Engine])
    encrypted_url = models.TextField(editable=False)
    address = models.TextField(_("address"), editable=False)  # the URL without its credentials
    is_managed = models.BooleanField(default=False, editable=False)  # a file that AskData keeps in its own home
    time_zone = models.CharField(
        _("time zone"),
        max_length=64,
        default=server_time_zone,
        validators=[validate_time_zone],
        help_text=_("The zone in which days begin and end, such as Asia/Shanghai. A published calendar's comes first."),
    )
    # A copy from the published release, which lies in a higher layer than the connectors and access rules that need it.
    published_time_zone = models.CharField(max_length=64, blank=True, editable=False)
    tls = models.CharField(
        _("TLS"),
        max_length=20,
        blank=True,
        choices=[
            ("", _("As the URL says")),
            ("disable", _("Off")),
            ("prefer", _("Encrypt if the server offers it")),
            ("require", _("Encrypt")),
            ("verify", _("Encrypt and verify the server's certificate")),
        ],
    )
    tls_ca = models.CharField(
        _("CA certificate file"),
        max_length=500,
        blank=True,
        help_text=_("A path on the AskData server. Leave it empty to trust the usual authorities."),
    )
    include_schemas = models.CharField(
        _("schemas to include"),
        max_length=1000,
        blank=True,
        help_text=_("Patterns with commas between them, such as dw_*, sales."),
    )
    exclude_schemas = models.CharField(_("schemas to leave out"), max_length=1000, blank=True)

    lookup_timeout = models.FloatField(_("time limit for look-ups (s)"), default=5, validators=SECONDS)
    metadata_timeout = models.FloatField(_("time limit for metadata (s)"), default=15, validators=SECONDS)
    query_timeout = models.FloatField(_("time limit for queries (s)"), default=60, validators=SECONDS)
    concurrency_limit = models.PositiveSmallIntegerField(
        _("queries at once"),
        default=8,
        validators=[MinValueValidator(1), MaxValueValidator(200)],
        help_text=_("Further queries wait for their turn."),
    )
    scan_limit = models.PositiveBigIntegerField(
        _("scan limit (rows)"),
        default=1_000_000_000,
        help_text=_("Free SQL is refused when the engine expects to read more rows than this. 0 is no limit."),
    )

    model_sees_values = models.BooleanField(
        _("sample values may go to a model"),
        default=False,
        help_text=_("Stored values that the asker may see help a model to write the right filter."),
    )
    model_sees_results = models.BooleanField(
        _("results may go to a model"),
        default=False,
        help_text=_("Figures from an answer let a model put it into words. Otherwise the computed summary is shown."),
    )

    snapshot_version = models.PositiveIntegerField(_("snapshot version"), default=0, editable=False)
    # Changes with the snapshot and with any note that the guard reads: masks, owners and replacements.
    revision = models.UUIDField(default=uuid.uuid4, editable=False)
    created_at = models.DateTimeField(_("added"), default=timezone.now, editable=False)
    synced_at = models.DateTimeField(_("last sync"), null=True, editable=False)
    profiled_at = models.DateTimeField(null=True, editable=False)  # tells the search index when values have changed
    sync_error = models.TextField(_("sync error"), blank=True, editable=False)

    class Meta:
        ordering = ["name"]
        verbose_name = _("source")
        verbose_name_plural = _("sources")

    def __str__(self) -> str:
        return self.name

    def store_url(self, url: str) -> None:
        self.encrypted_url = encrypt(url.encode())

    @property
    def is_uploaded(self) -> bool:
        return self.is_managed and PurePath(self.address).parent.name == self.UPLOADED

    @property
    def zone(self) -> zoneinfo.ZoneInfo:
        """The one in force: for questions, free SQL, row rules and the daily job alike."""
        return zoneinfo.ZoneInfo(self.published_time_zone or self.time_zone)

    def as_published_in(self, zone: str | None) -> "Source":
        """The source as it would be with a calendar in that zone, or with none. For reading only: never save it."""
        if (zone or "") == self.published_time_zone:
            return self
        source = copy(self)
        source.published_time_zone = zone or ""
        return source

    def today(self) -> date:
        return timezone.localdate(timezone=self.zone)

    def is_owned_by(self, user: User) -> bool:
        return user.is_superuser or self.owners.filter(pk=user.pk or 0).exists()

    def revise(self) -> None:
        """Make every process drop the catalog and the policies that it holds for this source."""
        self.revision = uuid.uuid4()
        Source.objects.filter(pk=self.pk).update(revision=self.revision)


@receiver(post_delete, sender=Source)
def _delete_uploaded_data(instance: Source, **_others: object) -> None:
    if instance.is_uploaded:
        transaction.on_commit(lambda: Path(instance.address).unlink(missing_ok=True), robust=True)


@receiver(m2m_changed, sender=Source.owners.through)
def _owners_changed(instance: models.Model, action: str, **_details: object) -> None:
    """Refusals name the owners, from policies that are held in memory."""
    if action.startswith("post_"):
        for source in [instance] if isinstance(instance, Source) else Source.objects.all():
            source.revise()
