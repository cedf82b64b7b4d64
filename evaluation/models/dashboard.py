from django.utils.translation import gettext_lazy as _

from evaluation.models.runs import Run


class Dashboard(Run):
    """It has no rows of its own. It gives the page a place in the admin, and a permission."""

    class Meta:
        proxy = True
        default_permissions = ["view"]
        verbose_name = _("quality dashboard")
        verbose_name_plural = _("quality dashboard")
