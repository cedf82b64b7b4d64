"""The Chinese catalog keeps up with the source. Where it does not, run scripts/messages."""

import re
import runpy
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.utils import translation

from metadata.language import gettext, speaking

script = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "scripts/messages")))
PLACEHOLDER = re.compile(r"\{\{|\}\}|\{[^{}]*\}|%\(\w+\)\w|%[sd%]")


@pytest.fixture(scope="module")
def chinese():
    return script.translations(script.PO)


def test_every_string_is_translated_and_none_is_left_over(chinese):
    assert not {english[0] for english in script.extract()} ^ set(chinese)


def test_translations_keep_their_placeholders(chinese):
    def placeholders(text):
        return set(PLACEHOLDER.findall(text))

    assert {english: text for english, text in chinese.items() if placeholders(english) != placeholders(text)} == {}


def test_the_compiled_catalog_matches():
    def entries(mo):
        return {key: text for key, text in GNUTranslations(BytesIO(mo))._catalog.items() if key}

    assert entries(script.MO.read_bytes()) == entries(script.compiled(script.PO.read_bytes()))


def test_django_and_the_core_read_the_same_catalog():
    with translation.override("zh-hans"), speaking("zh"):
        assert translation.gettext("caliber") == gettext("caliber") == "口径"
