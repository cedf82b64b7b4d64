import re
import sqlite3
from contextlib import closing

PREPARE = "from askdata.management.base import migrate; migrate()"


def contents(home):
    """Each table and index, with the parts of its definition in any order, and each table's number of rows."""
    with closing(sqlite3.connect(home / "askdata.sqlite3")) as database:
        return {
            name: (
                sorted(re.split(r", (?=\"|CONSTRAINT)", sql.partition("(")[2].removesuffix(")"))),
                database.execute(f'SELECT COUNT(*) FROM "{name}"').fetchone() if kind == "table" else table,
            )
            for kind, name, table, sql in database.execute("SELECT type, name, tbl_name, sql FROM sqlite_schema")
            if sql and name != "sqlite_sequence"
        }


def test_a_new_home_holds_what_the_migrations_would_have_made(program, tmp_path):
    with (
        program(tmp_path / "new", "shell", "-c", PREPARE) as new,
        program(tmp_path / "migrated", "migrate") as migrated,
    ):
        assert [(process.communicate()[1], process.returncode) for process in (new, migrated)] == [("", 0)] * 2
    made = contents(tmp_path / "new")
    assert made == contents(tmp_path / "migrated")
    assert made["auth_group"][1] == (3,)
