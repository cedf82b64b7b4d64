"""An undocumented setting, command, option or endpoint fails here."""

import re
from pathlib import Path

import pytest
from django.core.management import get_commands, load_command_class

from askdata.api.urls import urlpatterns
from metadata.problems import Code

ROOT = Path(__file__).parents[2]
SETTINGS, API = ((ROOT / "docs" / page).read_text() for page in ("settings.md", "api.md"))
DJANGO_OPTIONS = {"--help", "--version", "--verbosity", "--settings", "--pythonpath", "--traceback"}


def test_settings():
    packages = ("askdata", "evaluation", "agents", "metrics", "metadata")
    code = "".join(path.read_text() for package in packages for path in (ROOT / package).rglob("*.py"))
    assert set(re.findall(r'"(ASKDATA_[A-Z_]+)"', code)) == set(re.findall(r"^\| `(ASKDATA_[A-Z_]+)`", SETTINGS, re.M))


@pytest.mark.parametrize("name", [name for name, app in get_commands().items() if app == "askdata"])
def test_commands(name):
    row = next(line for line in SETTINGS.splitlines() if re.match(rf"\| `askdata {name}\b", line))
    usage = load_command_class("askdata", name).create_parser("askdata", name).format_usage()
    options = set(re.findall(r"--[a-z-]+", usage)) - DJANGO_OPTIONS - {"--no-color", "--force-color"}
    assert options == set(re.findall(r"--[a-z-]+", row))


def test_endpoints_and_error_codes():
    assert [str(url.pattern) for url in urlpatterns if f"/api/v1/{url.pattern}" not in API] == []
    assert [code for code in Code if f"`{code}`" not in API] == []
