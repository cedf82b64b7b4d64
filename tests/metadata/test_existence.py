import sqlite3
from datetime import date

from sqlglot import exp

from metadata.catalog import Column, Engine, Kind, Table
from metadata.existence import Existence, conditions


def test_a_history_row_is_open_at_either_end():
    table = Table("history", (Column("id", Kind.INTEGER), Column("since", Kind.DATE), Column("until", Kind.DATE)))
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE history (id, since, until)")
    rows = [
        (1, None, None),
        (2, None, "2026-05-14"),
        (3, "2026-05-13", None),
        (4, None, "2026-05-13"),
        (5, "2026-05-14", None),
    ]
    database.executemany("INSERT INTO history VALUES (?, ?, ?)", rows)
    tests = conditions(table, Existence(key=("id",), valid=("since", "until")), Engine.SQLITE, date(2026, 5, 13))
    assert database.execute(exp.select("id").from_("history").where(*tests).sql("sqlite")).fetchall() == [
        (1,),
        (2,),
        (3,),
    ]
