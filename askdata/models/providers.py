"""Who a user is at the OpenID Connect provider."""

from django.contrib.auth.models import Group, User
from django.db import models
from django.utils.translation import gettext_lazy as _


class ProviderAccount(models.Model):
    user = models.OneToOneField(User, models.CASCADE, related_name="provider_account", verbose_name=_("user"))
    issuer = models.CharField(_("issuer"), max_length=500, help_text=_("The value of ASKDATA_OIDC_ISSUER."))
    subject = models.CharField(
        _("ID at the provider"), max_length=255, help_text=_("The sub claim. Whoever has it signs in as this user.")
    )
    # What the provider gave, and so may take back.
    groups = models.ManyToManyField(Group, related_name="+", editable=False, verbose_name=_("groups from the provider"))
    attributes = models.JSONField(default=list, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_user_for_a_subject")]
        verbose_name = _("single sign-on account")
        verbose_name_plural = _("single sign-on accounts")

    def __str__(self) -> str:
        return self.subject

    def clean(self) -> None:
        self.issuer = self.issuer.rstrip("/")
