"""Fixtures that give a Django test a small, real source."""

import sqlite3
from contextlib import closing

import pytest

SHOP = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, province TEXT, phone TEXT);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, amount REAL, placed_on DATE);
INSERT INTO customers VALUES (1, 'Ann', '上海', '13800138001'), (2, 'Bo', '北京', '13900139002');
INSERT INTO orders VALUES (1, 1, 70, '2024-01-05'), (2, 1, 30, '2024-02-10'), (3, 2, 5.5, '2024-02-11');
"""


def run_script(path, script):
    """Change a SQLite file as its own users would. A source's file is at `source.address`."""
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA synchronous = OFF")  # or each statement waits for the disk
        database.executescript(script)


@pytest.fixture
def make_source(db, tmp_path):
    """`make_source(script, name="shop", **options_of_add_source)` builds a SQLite file and adds it."""
    from metadata.sources import add_source  # plugins are imported before Django is set up

    def make(script=SHOP, name="shop", **options):
        path = tmp_path / f"{name}.sqlite"
        run_script(path, script)
        return add_source(name, f"sqlite:///{path}", **options)

    return make


@pytest.fixture
def source(make_source):
    return make_source()
