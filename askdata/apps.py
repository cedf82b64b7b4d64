from importlib import import_module

from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _

from askdata.imports import wait_for_packages_first


class AskDataConfig(AppConfig):
    name = "askdata"
    verbose_name = _("Sign-in and team chat")
    default = True

    def ready(self) -> None:
        from askdata.accounts.roles import install_roles  # models cannot be imported any sooner

        wait_for_packages_first()
        import_module("askdata.tools")
        post_migrate.connect(install_roles, sender=self)


class AdminConfig(admin_apps.SimpleAdminConfig):
    """The admin's pages are discovered with the URLs, so that a command does not wait for them."""

    default = False
    default_site = "askdata.site.AdminSite"
