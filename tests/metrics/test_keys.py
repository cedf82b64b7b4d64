"""Key checks and value queries, on each engine."""

from datetime import date

import pytest

from metadata.catalog import Kind
from metadata.executor import SYSTEM
from metadata.sources import add_source
from metrics.definitions import Definitions
from metrics.health import check_keys
from metrics.keys import Fault
from metrics.values import dimension_values, look_up, read_values

JAN, FEB, MAR = (date(2026, month, 1) for month in (1, 2, 3))
COLUMNS = {"id": Kind.INTEGER, "start": Kind.DATE, "end": Kind.DATE, "version": Kind.INTEGER, "grade": Kind.TEXT}
HISTORY, COPIES, VERSIONS = {"valid": ["start", "end"]}, {"snapshot": "start"}, {"latest_by": "version"}


def row(id, start=JAN, end=None, version=1, grade="Gold"):
    return id, start, end, version, grade


CASES = {
    "unique": ({}, [row(1), row(2)], None),
    "repeated": ({}, [row(1), row(1)], Fault.DUPLICATES),
    "null_keys": ({}, [row(None), row(None)], None),
    "null_keys_not_additive": ({}, [row(None), row(None)], Fault.DUPLICATES),
    "filtered_out": ({"filter": "version = 1"}, [row(1), row(1, version=0, grade="Gone")], None),
    "copies": (COPIES, [row(1, JAN, grade="Old"), row(1, FEB)], None),
    "repeated_in_an_old_copy": (COPIES, [row(1, JAN), row(1, JAN), row(1, FEB)], Fault.DUPLICATES),
    "versions": (VERSIONS, [row(1, grade="Old"), row(1, grade="Older"), row(1, version=2)], None),
    "version_delivered_twice": (VERSIONS, [row(1, JAN), row(1, FEB)], None),
    "tied_versions": (VERSIONS, [row(1), row(1, grade="Silver")], Fault.TIED_VERSIONS),
    "history": (HISTORY, [row(1, JAN, FEB, grade="Old"), row(1, FEB, None), row(2, JAN, None)], None),
    "history_with_an_empty_row": (HISTORY, [row(1, JAN, MAR), row(1, FEB, FEB), row(1, JAN, JAN)], None),
    "overlap": (HISTORY, [row(1, JAN, MAR), row(1, FEB, None)], Fault.OVERLAP),
    "two_open_rows": (HISTORY, [row(1, JAN, None), row(1, FEB, None)], Fault.OVERLAP),
    "open_start": (HISTORY, [row(1, None, FEB), row(1, FEB, None)], None),
    "overlap_with_an_open_start": (HISTORY, [row(1, None, MAR), row(1, FEB, None)], Fault.OVERLAP),
    "two_open_starts": (HISTORY, [row(1, None, FEB), row(1, None, MAR)], Fault.DUPLICATES),
    "same_start": (HISTORY, [row(1, JAN, FEB), row(1, JAN, MAR)], Fault.DUPLICATES),
    "corrected_history": (HISTORY | VERSIONS, [row(1, JAN, None), row(1, JAN, FEB, 2), row(1, FEB, None)], None),
}
CALIBER = {"name": "c", "level": "company_standard", "aggregate": "SUM(version)", "additive": False}
DEFINITIONS = Definitions(
    source="keys",
    datasets=[{"name": name, "table": name, "key": ["id"], **rules} for name, (rules, *_) in CASES.items()],
    dimensions=[{"name": name, "dataset": name, "sql": "grade"} for name in CASES],
    metrics=[{"name": "m", "calibers": [CALIBER | {"dataset": "null_keys_not_additive"}]}],
)


@pytest.mark.django_db
def test_keys_and_values_are_judged_on_the_rows_that_exist(warehouse):
    for name, (_rules, rows, _fault) in CASES.items():
        warehouse.create(name, COLUMNS, rows)
    source = add_source("keys", warehouse.url)

    found = {finding.dataset.name: finding.obstacle or finding.fault for finding in check_keys(source, DEFINITIONS)}
    assert found == {name: fault for name, (*_, fault) in CASES.items()}

    read_values(source, DEFINITIONS)
    values = dimension_values(source, DEFINITIONS)
    assert values.partial == set()
    for name in ("filtered_out", "copies", "versions", "history"):
        assert list(values.by_dimension[name]) == ["Gold"]
        assert look_up(source, DEFINITIONS, SYSTEM, name, ["gOLD", "Old", "Gone", "it's 100%\\"]) == ["Gold"]
