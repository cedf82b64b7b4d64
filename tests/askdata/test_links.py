"""Every relative link and anchor in the manual leads somewhere, and every page is listed."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
DOCS = sorted((ROOT / "docs").rglob("*.md"))


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = (tokens(page)[at + 1].content for at, token in enumerate(tokens(page)) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for part in (part for token in tokens(page) for part in token.children or ()):
        if address := part.attrGet("href") or part.attrGet("src"):
            url = urlsplit(unquote(address))
            if not url.scheme:
                yield (page.parent / url.path).resolve() if url.path else page, url.fragment


def broken(page):
    return [(file, at) for file, at in links(page) if not file.exists() or (at and at not in anchors(file))]


@pytest.mark.parametrize("page", sorted(ROOT.glob("*.md")) + DOCS, ids=lambda page: page.name)
def test_links_resolve(page):
    assert broken(page) == []


def test_a_broken_link_is_found(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# A run's `page`\n[1](#a-runs-page) [2](a.md#gone) ![3](gone.png) `[4](code.md)`")
    assert broken(page) == [(page, "gone"), (tmp_path / "gone.png", "")]


@pytest.mark.parametrize("readme", ["README.md", "README.zh.md"])
def test_the_readme_lists_every_page(readme):
    assert set(DOCS) - {file for file, _ in links(ROOT / readme)} == set()
