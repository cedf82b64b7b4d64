"""Entry point of the `askdata` command."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    # Not `setdefault`: another Django project's settings may be exported in the same shell.
    os.environ["DJANGO_SETTINGS_MODULE"] = "askdata.settings"
    execute_from_command_line(["askdata", *sys.argv[1:]])
