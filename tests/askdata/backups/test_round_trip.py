"""Three real installations: an embedded one, moved to PostgreSQL, and moved back under a later version."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit
from uuid import uuid4
from zipfile import ZipFile

import psycopg
import pytest

from tests.stack import CONSOLE, ROOT


class Installation:
    """Each attribute is that function of installation.py, called in a process with this home and database."""

    def __init__(self, closing, home, version="first", **variables):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("ASKDATA_")}
        variables |= {"ASKDATA_HOME": str(home), "DJANGO_SETTINGS_MODULE": "addon.settings", "ADDON_VERSION": version}
        variables["PYTHONPATH"] = str(Path(__file__).parent)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.home = home
        self.process = subprocess.Popen([sys.executable, "-c", CONSOLE], env=inherited | variables, cwd=ROOT, **pipes)
        closing.enter_context(self.process)
        closing.callback(self.process.kill)

    def run(self, code):
        print(json.dumps(f"from installation import *\n{code}"), file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline())
        assert "error" not in reply, reply["error"]
        return reply["value"]

    def __getattr__(self, name):
        return lambda *given: self.run(f"{name}(*{[str(a) if isinstance(a, Path) else a for a in given]!r})")


@pytest.fixture(scope="module")
def closing():
    with ExitStack() as stack:
        yield stack


@pytest.fixture(scope="module")
def old(closing, tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    it, archive = Installation(closing, folder / "home"), folder / "backup.zip"
    when_empty = it.command("backup", archive)
    tokens = it.fill(folder)
    conversation = it.ask(tokens[0], "revenue in April 2026")["conversation"]
    assert it.back_up_while_writing(archive)[1] == 1
    rows = it.every_row()
    return SimpleNamespace(
        it=it,
        archive=archive,
        when_empty=when_empty,
        rows=rows,
        behaviour=it.behaviour(tokens, conversation),
        asked=(tokens, conversation),
    )


@pytest.fixture(scope="module")
def moved(old, closing, tmp_path_factory):
    if not (server := os.environ.get("ASKDATA_TEST_POSTGRESQL_URL")):
        pytest.skip("ASKDATA_TEST_POSTGRESQL_URL is not set")
    admin, name = closing.enter_context(psycopg.connect(server, autocommit=True)), f"restored_{uuid4().hex}"
    admin.execute(f"CREATE DATABASE {name}")
    closing.callback(admin.execute, f"DROP DATABASE {name} WITH (FORCE)")
    folder = tmp_path_factory.mktemp("moved")
    it = Installation(closing, folder / "新 home", ASKDATA_DATABASE_URL=urlsplit(server)._replace(path=name).geturl())
    assert it.command("restore", old.archive).startswith("Restored")
    archive = folder / "backup.zip"
    assert it.back_up_while_writing(archive)[1] == 1
    return SimpleNamespace(it=it, archive=archive)


def test_the_archive_is_private_and_holds_every_table(old):
    assert old.archive.stat().st_mode & 0o777 == 0o600
    assert not list(old.archive.parent.glob(".*"))
    with ZipFile(old.archive) as archive:
        held = json.loads(archive.read("manifest.json"))["tables"]
    assert sorted([*held, "django_migrations"]) == old.it.state()[0]
    assert {name: held[name]["rows"] for name in old.rows} == {name: len(rows) for name, rows in old.rows.items()}


def test_the_original_gives_the_answers_that_the_copies_must(old):
    assert old.behaviour["figures"][0] == [[255]] != old.behaviour["figures"][1] != []
    assert len(old.behaviour["follow-up"]) > 1
    assert old.behaviour["uploaded"] == [["00731", 4], ["茶", 5]]
    assert [old.behaviour[part] for part in ("password", "digests", "next id")] == ["ann", [True], 501]


def test_to_postgresql(old, moved):
    assert moved.it.every_row() == old.rows
    assert moved.it.behaviour(*old.asked) == old.behaviour
    assert moved.it.sql("SELECT 1 FROM pg_indexes WHERE indexname = 'embedding_hnsw_3'") == [[1]]
    assert "The database is not empty" in moved.it.command("restore", old.archive)


def test_a_row_that_postgresql_cannot_hold_is_named(moved):
    assert "will not take row 8 of addon_note" in moved.it.load_notes([7, "a"], [8, "\0"], [9, "c"])
    assert moved.it.load_notes([7, "a"], [8, "\\0"]) is None


def test_and_back_under_a_later_version(old, moved, closing, tmp_path):
    it = Installation(closing, tmp_path / "home", "later")
    empty = it.state()
    assert "disk is full" in it.restore_failing_at_the_commit(moved.archive)
    assert it.state() == empty

    (stray := it.home / "warehouses/theirs.duckdb").write_text("not ours")
    assert "it holds warehouses/theirs.duckdb" in it.command("restore", moved.archive)
    stray.unlink()
    it.run("import os; os.environ['ASKDATA_ENCRYPTION_KEY'] = settings.ASKDATA_ENCRYPTION_KEY")
    assert "ASKDATA_ENCRYPTION_KEY is not the key" in it.command("restore", moved.archive)
    it.run("del os.environ['ASKDATA_ENCRYPTION_KEY']")

    assert it.command("restore", moved.archive).startswith("Restored")
    assert it.every_row() == old.rows | {"addon_note": ['{"id": 1, "text": "QUIET"}']}
    assert it.behaviour(*old.asked) == old.behaviour
    for name in ("secret_key", "encryption_key"):
        assert (it.home / name).read_text() == (old.it.home / name).read_text()
        assert (it.home / name).stat().st_mode & 0o777 == 0o600

    assert it.command("backup", tmp_path / "later.zip").startswith("Wrote")
    assert "newer version" in old.it.command("restore", tmp_path / "later.zip")


def test_a_backup_that_would_be_useless_or_harmful_is_refused(old, tmp_path):
    assert "nothing to back up" in old.when_empty
    assert "No such file or directory" in old.it.command("backup", tmp_path / "nowhere/backup.zip")
    assert "is not a backup" in old.it.command("backup", old.it.home / "askdata.sqlite3")
    backup = f"command('backup', {str(tmp_path / 'backup.zip')!r})"
    changed = f"with patch.object(settings, 'ASKDATA_ENCRYPTION_KEY', 'other'): said = {backup}\nsaid"
    assert "other keys" in old.it.run(changed)
    away = (warehouse := next(old.it.home.glob("warehouses/*/*.duckdb"))).replace(tmp_path / "away")
    assert "not in the home folder: stock" in old.it.run(backup)
    away.replace(warehouse)
    assert not list(tmp_path.iterdir())


def test_a_file_that_changes_meanwhile_is_read_again(old, tmp_path):
    path = tmp_path / "backup.zip"
    assert old.it.back_up_while_uploading(path, 2).startswith("Wrote")
    before = path.read_bytes()
    with ZipFile(path) as archive:
        assert [archive.read(name) for name in archive.namelist() if "files/uploads" in name] == [b"xx"]
    assert "kept changing" in old.it.back_up_while_uploading(path, 3)
    assert path.read_bytes() == before
