"""Builds the demo's DuckDB file: creates the tables, generates the ODS layer, then runs the ETL."""

import hashlib
from datetime import date
from pathlib import Path

from askdata.demo.dictionary import FOLDER, dictionary
from metadata.uploads.swapping import built_aside, lock_of


def ensure_warehouse(path: Path, today: date) -> bool:
    """Make `path` hold the three years before `today`, and say whether that took a build."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # The stamp is a file of its own because a process that is serving the warehouse cannot open it a second way.
    stamp, wanted = path.with_suffix(".stamp"), _stamp(today)
    with lock_of(path):
        if path.exists() and stamp.exists() and stamp.read_text() == wanted:
            return False
        with built_aside(path) as aside:
            _build(aside, today)
            stamp.unlink(missing_ok=True)
        stamp.write_text(wanted)
        return True


def _scripts() -> list[Path]:
    etl = [FOLDER / "etl" / f"{table.name}.sql" for table in dictionary().tables if table.layer != "ODS"]
    return [*sorted((FOLDER / "generate").glob("*.sql")), *etl]


def _stamp(today: date) -> str:
    """Names the day and the recipe, so that a new version of the demo is rebuilt too."""
    recipe = b"".join(file.read_bytes() for file in [FOLDER / "tables.yaml", *_scripts()])
    return f"{today} {hashlib.sha256(recipe).hexdigest()}"


def _build(path: Path, today: date) -> None:
    import duckdb  # slow to import

    with duckdb.connect(path, config={"autoinstall_known_extensions": False}) as db:
        db.execute("SET enable_progress_bar = false")
        db.execute("SET VARIABLE today = ?", [today])
        db.begin()
        for statement in dictionary().statements():
            db.execute(statement.sql("duckdb"))
        for script in _scripts():
            db.execute(script.read_text(encoding="utf-8"))
        db.commit()
        db.execute("CHECKPOINT")  # only this file is swapped in, so nothing may stay in its log
