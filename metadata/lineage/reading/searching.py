"""The fallback for a statement that does not parse: tables and columns are looked for in its text."""

import re

from metadata.lineage.edges import EVERY, Doubt, Edge
from metadata.lineage.reading.notes import Notes

MOST_TABLES = 200
_PART = r"""(?:[\w#]{1,200}|`[^`\n]{1,200}`|"[^"\n]{1,200}"|\[[^\]\n]{1,200}\])"""
_NAME = rf"({_PART}(?:\.{_PART}){{0,2}})"
_VERBS = r"""(?:insert|replace|upsert|merge)\s+(?:ignore\s+)?(?:into|overwrite)(?:\s+table)?
    | create\s+(?:\w+\s+){0,4}?(?:table|view)(?:\s+if\s+not\s+exists)? | (?<!key\s)update(?!\s+set\b)"""
_WRITTEN = re.compile(rf"\b(?:{_VERBS})\s+{_NAME}", re.IGNORECASE | re.VERBOSE)
_READ = re.compile(rf"\b(?:from|join|using)\s+{_NAME}", re.IGNORECASE)
_NAMED_QUERY = re.compile(rf"(?:\bwith|,)\s*+({_PART})\s+as\s*\(", re.IGNORECASE)
_NOT_CODE = re.compile(r"--[^\n]*|/\*.*?(?:\*/|\Z)|'[^'\n]*'", re.DOTALL)


def writes_a_table(sql: str) -> bool:
    code = _NOT_CODE.sub(" ", sql)
    return bool(_WRITTEN.search(code) and _READ.search(code))


def search_text(sql: str, line: int, notes: Notes, target: str | None) -> list[Edge]:
    """A column that the text names goes to the target's column of that name, or else to any of them."""
    code = _NOT_CODE.sub(" ", sql)
    words = set(re.findall(r"\w+", code.lower()))

    def tables(pattern: re.Pattern[str]) -> list[str]:
        names = (notes.placeholders.restore(re.sub(r'[`"\[\]]', "", name)) for name in pattern.findall(code))
        return list(dict.fromkeys(map(notes.schema.name, names)))[:MOST_TABLES]

    targets, named, edges = [target] if target else tables(_WRITTEN)[:10], tables(_NAMED_QUERY), []
    for source in (name for name in tables(_READ) if name not in named and name not in targets):
        columns = [name for name in notes.columns(source) if name in words] or [EVERY]
        for written in targets:
            known = set(notes.columns(written))
            edges += [
                Edge(source, name, written, name if name in known else EVERY, (), line, Doubt.TEXT_SEARCH)
                for name in columns
            ]
    return edges
