"""`contains` ignores letter case in every alphabet, and nothing else, on every engine."""

import pytest

from metadata.catalog import Engine, Kind
from metrics.definitions import Definitions

NAMES = ["CAFÉ", "café", "Cafe", "MÜNCHEN", "Москва", "ΟΔΟΣ", "οδος", "İzmir", "Straße", "上海 100%", "ＡＢ", None]
FOUND = {
    "É": ["CAFÉ", "café"],
    "fe": ["Cafe"],
    "mün": ["MÜNCHEN"],
    "mun": [],
    "мОСК": ["Москва"],
    "οδος": ["ΟΔΟΣ", "οδος"],
    "ΟΣ": ["ΟΔΟΣ", "οδος"],
    "izm": ["İzmir"],
    "İR": ["İzmir"],
    "Aß": ["Straße"],
    "海 100%": ["上海 100%"],
    "ａ": ["ＡＢ"],
    "_": [],
}
CALIBER = {"name": "only", "level": "company_standard", "dataset": "places", "aggregate": "COUNT(*)"}
DEFINITIONS = Definitions(
    source="places",
    datasets=[{"name": "places", "table": "places"}],
    dimensions=[{"name": name, "dataset": "places", "sql": name} for name in ("id", "name", "narrow")],
    metrics=[{"name": "places", "calibers": [CALIBER]}],
)
# Types on which LOWER knows fewer letters, or none.
NARROW = {
    Engine.POSTGRESQL: 'TEXT COLLATE "C"',
    Engine.MYSQL: "VARCHAR(9) CHARACTER SET latin1",
    Engine.DUCKDB: "ENUM('CAFÉ', 'tea')",
    Engine.CLICKHOUSE: "Enum('CAFÉ', 'tea')",
}


@pytest.fixture(scope="module")
def found(warehouse, asking):
    rows = [(name, "CAFÉ" if name == "CAFÉ" else "tea") for name in NAMES]
    columns = {"id": Kind.INTEGER, "name": Kind.TEXT, "narrow": NARROW.get(warehouse.engine, Kind.TEXT)}
    warehouse.create("places", columns, [(at, *row) for at, row in enumerate(rows)])
    places = asking(warehouse, DEFINITIONS)

    def find(dimension, op, part):
        filters = [{"dimension": dimension, "op": op, "values": [part]}]
        answer = places.ask(measures=[{"metric": "places"}], group_by=["id"], filters=filters)
        return [NAMES[at] for at, _count in sorted(answer.rows)]

    return find


def test_letter_case_alone_is_ignored(found):
    assert {part: found("name", "contains", part) for part in FOUND} == FOUND
    assert found("name", "not_contains", "É") == NAMES[2:]


def test_the_type_of_the_column_does_not_matter(found):
    assert [found("narrow", "contains", part) for part in ("fé", "fe", "iж")] == [["CAFÉ"], [], []]
