"""ETL scripts as people keep them: a folder of files, in whatever encoding their editors chose."""

from collections.abc import Iterator
from pathlib import Path

from metadata.language import gettext as _
from metadata.lineage.loading import Script
from metadata.lineage.reading.scripts import MOST_CHARACTERS, too_long
from metadata.problems import Code, Problem, Refusal, refuse
from metadata.uploads.files import decoded

SUFFIXES = (".sql", ".hql", ".ddl")
MOST_BYTES = 4 * MOST_CHARACTERS
MOST_FILES = 20_000


def scripts_in(path: Path, dialect: str = "") -> Iterator[Script]:
    """One file, or those beneath a folder, each named by its path within it."""
    found = [path] if path.is_file() else sorted(each for each in path.rglob("*") if each.suffix.lower() in SUFFIXES)
    named = {file.name if file == path else file.relative_to(path).as_posix(): file for file in found if file.is_file()}
    named = {name: file for name, file in named.items() if file == path or "/." not in f"/{name}"}
    if not named:
        raise refuse(Code.NOT_FOUND, _("There is no .sql, .hql or .ddl file in {path}.").format(path=path))
    if len(named) > MOST_FILES:
        raise refuse(Code.TOO_LARGE, _("Load at most {count:,} scripts at a time.").format(count=MOST_FILES))
    for name, file in named.items():
        try:
            with file.open("rb") as opened:
                yield script_from(name, opened.read(MOST_BYTES + 1), dialect)
        except OSError as error:
            message = _("The file {path} cannot be read: {reason}.").format(path=name, reason=error.strerror)
            yield Script(name, "", problem=Problem(Code.NOT_FOUND, message))


def script_from(name: str, content: bytes, dialect: str = "") -> Script:
    name = name.encode(errors="replace").decode()
    if len(content) > MOST_BYTES:
        return Script(name, "", problem=too_long().problem)
    try:
        text = decoded(content)
    except Refusal as refusal:
        return Script(name, "", problem=refusal.problem)
    return Script(name, text, dialect or ("hive" if name.lower().endswith(".hql") else ""))
