"""The product's settings with one more app, whose migrations are those of its `first` or its `later` version."""

import os

from askdata.settings import *  # noqa: F403

INSTALLED_APPS = [*INSTALLED_APPS, "addon"]  # noqa: F405
MIGRATION_MODULES = {"addon": f"addon.{os.environ['ADDON_VERSION']}"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
