"""Seeded, awkward rows for company.yaml: NULL keys, orphans, missing days, month ends, 29 February, clock changes."""

from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random
from zoneinfo import ZoneInfo

import yaml

from metadata.catalog import Kind
from metrics.definitions import Definitions

DEFINITIONS = Definitions(**yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")))
ZONE = ZoneInfo("America/New_York")
TODAY = date(2025, 3, 12)
DAYS = [date(2023, 11, 1) + timedelta(days) for days in range(498)]  # through TODAY
EDGES = [day for day in DAYS if day.day == 1 or day.day >= 28] + [date(2024, 3, 10), date(2024, 11, 3), *DAYS[-12:]]
STORE_NAMES = {1: "Xi'an", 2: "100% 茶", 3: "back\\slash", 4: "a_b", 5: "𠮷野家"}
TEXT, INTEGER, DECIMAL, DATE = Kind.TEXT, Kind.INTEGER, Kind.DECIMAL, Kind.DATE

COLUMNS = {
    "store_copies": {"id": INTEGER, "店名": TEXT, "region": TEXT, "area": DECIMAL, "is_open": INTEGER, "dt": TEXT},
    "member_history": {"id": INTEGER, "tier": TEXT, "phone": TEXT, "since": DATE, "till": DATE},
    "order_versions": {
        **dict.fromkeys(("id", "version", "deleted", "store_id", "member_id", "channel", "status"), INTEGER),
        "is_gift": Kind.BOOLEAN,
        "freight": DECIMAL,
        "ordered_at": Kind.DATETIME,
        "paid_at": Kind.INSTANT,
        "shipped_s": INTEGER,
    },
    "lines": {"order_id": INTEGER, "line": INTEGER, "category": TEXT, "quantity": INTEGER, "price": DECIMAL},
    "refunds": dict.fromkeys(("id", "order_id", "cents", "at_ms", "dt"), INTEGER),
    "stock": {"counted_on": DATE, "store_id": INTEGER, "units": INTEGER},
    "visits": dict.fromkeys(("dt", "store_id", "entries", "people"), INTEGER),
    "targets": {"month_id": INTEGER, "region_name": TEXT, "amount": DECIMAL},
    "rents": {"month_name": TEXT, "amount": DECIMAL},
}


def _money(random):
    return Decimal(random.choice([10, 20, 30, random.randrange(1, 99_999)])) / 100


def _moment(random, latest=TODAY):
    """A wall-clock time, often at the very edge of a day, a month or a change of the clocks."""
    day = min(random.choice(random.choice([DAYS, EDGES])), latest)
    return datetime.combine(day, random.choice([time(), time(23, 59, 59, 500_000), time(20), time(4, 30)]))


def _instant(random, latest=TODAY):
    return _moment(random, latest).replace(tzinfo=ZONE).astimezone(UTC)


def _stores(random):
    for day in [*DAYS[60::23], TODAY - timedelta(1), TODAY + timedelta(1)]:
        for number, name in STORE_NAMES.items():
            if day < TODAY - timedelta(1) or number != 4:  # one store drops out of the latest copy
                region = ["east", "east", "西部", "north", None, "north"][number - (day <= TODAY)]
                area = [Decimal("99.99"), Decimal(100), None, Decimal(80), Decimal("120.5")][number - 1]
                yield number, name, region, area, int(random.random() < 0.8), f"{day:%Y%m%d}"


def _members(random):
    for number in range(1, 13):
        changes = sorted(random.sample(EDGES[:-12], 3))
        ends = [*changes[1:], random.choice([None, None, date(2099, 12, 31), TODAY])]
        for since, till in zip(changes, ends, strict=True):
            yield number, random.choice(["basic", "gold", None]), f"555-01{number:02}", since, till


def _orders(random):
    for number in range(1, 401):
        for version in range(1, random.choice([2, 2, 3, 4])):
            yield (
                *(number, version, int(random.random() < 0.1)),
                *(random.choice([1, 2, 3, 4, 5, 77]), random.choice([None, 99, *range(1, 13)])),
                *(
                    random.choice([1, 2, 3, None]),
                    random.choice([1, 1, 1, 9]),
                    random.choice([True, False, False, None]),
                ),
                *(random.choice([None, _money(random), _money(random)]), _moment(random)),
                random.choice([None, _instant(random), _instant(random)]),
                random.choice([None, int(_instant(random).timestamp())]),
            )


def _lines(random):
    for order in range(1, 411):  # the last ten are orphans
        for line in range(random.randrange(4)):
            yield order, line, random.choice(["tea", "cake", "咖啡", None]), random.randrange(1, 5), _money(random)


def _refunds(random):
    for number in range(150):
        moment = _instant(random, TODAY - timedelta(3))
        loaded = moment.astimezone(ZONE) + timedelta(random.randrange(3))
        order = random.choice([None, *range(1, 411, 5)])
        yield number, order, random.randrange(1, 90_000), int(moment.timestamp() * 1000), int(f"{loaded:%Y%m%d}")


def _by_day_and_store(random, days, chance):
    return ((day, store) for day in days for store in (1, 2, 3, 77) if random.random() < chance)


def _rows():
    random = Random(29)
    months = [f"{year}-{month:02}" for year in (2023, 2024, 2025) for month in range(1, 13)]
    return {
        "store_copies": list(_stores(random)),
        "member_history": list(_members(random)),
        "order_versions": list(_orders(random)),
        "lines": list(_lines(random)),
        "refunds": list(_refunds(random)),
        "stock": [(day, store, random.randrange(50)) for day, store in _by_day_and_store(random, DAYS[::5], 0.7)],
        "visits": [
            (int(f"{day:%Y%m%d}"), store, random.randrange(9), random.randrange(5))
            for day, store in [*_by_day_and_store(random, DAYS[:-2], 0.3), (DAYS[-2], 1), (DAYS[-2], 2)]
        ],
        "targets": [
            (int(month.replace("-", "")), region, random.choice([Decimal(0), _money(random), _money(random)]))
            for month in months
            for region in ("east", "西部", "south")
        ],
        "rents": [(month, _money(random)) for month in months[:27]],
    }


ROWS = _rows()


def records(table):
    return [dict(zip(COLUMNS[table], row, strict=True)) for row in ROWS[table]]


def fill(warehouse):
    for table, columns in COLUMNS.items():
        warehouse.create(table, columns, ROWS[table])
    return warehouse
