"""The company's facts as flat Python records, and its metrics as plain functions. Nothing here uses the compiler."""

from dataclasses import dataclass
from datetime import date, datetime
from fractions import Fraction

from tests.metrics.compiler.company import TODAY, ZONE, records


def _digits(value):
    return datetime.strptime(str(value), "%Y%m%d").date()


def _local(seconds):
    return None if seconds is None else datetime.fromtimestamp(seconds, ZONE).date()


def _tier(member, day):
    held = (row["tier"] for row in _HISTORY if row["id"] == member and row["since"] <= day < (row["till"] or date.max))
    return next(held, None)


_HISTORY = records("member_history")
COPIES = [row | {"store": row["店名"], "copied": _digits(row["dt"])} for row in records("store_copies")]
_LATEST_COPY = max(row["copied"] for row in COPIES if row["copied"] <= TODAY)
_STORES = {
    row["id"]: {name: row[name] for name in ("store", "region", "area")}
    for row in COPIES
    if row["copied"] == _LATEST_COPY
}
_VERSIONS = {row["id"]: row for row in sorted(records("order_versions"), key=lambda row: row["version"])}
_ORDERS = {
    number: row
    | _STORES.get(row["store_id"], {})
    | {
        "ordered": row["ordered_at"].date(),
        "paid": row["paid_at"] and _local(row["paid_at"].timestamp()),
        "shipped": _local(row["shipped_s"]),
        "tier": _tier(row["member_id"], TODAY),
        "tier_then": _tier(row["member_id"], row["ordered_at"].date()),
    }
    for number, row in _VERSIONS.items()
    if not row["deleted"]
}
ORDERS = list(_ORDERS.values())
LINES = [
    _ORDERS.get(row["order_id"], {}) | row | {"size": "bulk" if row["quantity"] > 2 else "small"}
    for row in records("lines")
]
SOLD = [row for row in LINES if row.get("status") != 9]
REFUNDS = [
    _ORDERS.get(row["order_id"], {}) | row | {"refunded": _local(row["at_ms"] // 1000)} for row in records("refunds")
]
STOCK = [_STORES.get(row["store_id"], {}) | row | {"counted": row["counted_on"]} for row in records("stock")]
VISITS = [_STORES.get(row["store_id"], {}) | row | {"visited": _digits(row["dt"])} for row in records("visits")]
TARGETS = [row | {"region": row["region_name"], "month": _digits(f"{row['month_id']}01")} for row in records("targets")]
RENTS = [row | {"month": date.fromisoformat(f"{row['month_name']}-01")} for row in records("rents")]


def _over(column, function):
    def aggregate(rows):
        values = [Fraction(row[column]) for row in rows if row[column] is not None]
        return function(values) if values else None

    return aggregate


def _percentile(fraction):
    def between_two(values):
        values, place = sorted(values), fraction * (len(values) - 1)
        low, high = values[int(place)], values[min(int(place) + 1, len(values) - 1)]
        return low + (high - low) * (place - int(place))

    return between_two


def _revenue(rows):
    return Fraction(sum(row["price"] * row["quantity"] for row in rows)) if rows else None


def _buyers(rows):
    return len({row["member_id"] for row in rows} - {None})


@dataclass
class Base:
    rows: list
    time: str
    value: object
    dated_by: list  # the whole dataset that holds the dates
    dimensions: tuple
    lag: int = 0
    kind: str = "sum"


BY_STORE = ("region", "store", "area")
BY_ORDER = (*BY_STORE, "channel", "is_gift", "tier", "tier_then")
BY_LINE = (*BY_ORDER, "category", "size")


def _of_lines(value, kind="sum", rows=SOLD):
    return Base(rows, "ordered", value, ORDERS, BY_LINE, kind=kind)


def _of_orders(value, kind="sum", time="ordered", rows=ORDERS):
    return Base(rows, time, value, ORDERS, BY_ORDER, 2, kind)


BASES = {
    "revenue": _of_lines(_revenue),
    "gross": _of_lines(_revenue, rows=LINES),
    "revenue_to_date": _of_lines(_revenue, "to date"),
    "median_price": _of_lines(_over("price", _percentile(Fraction(1, 2))), "other"),
    "high_price": _of_lines(_over("price", _percentile(Fraction(9, 10))), "other"),
    "price_range": _of_lines(_over("price", lambda values: max(values) - min(values)), "other"),
    "orders": _of_orders(len),
    "freight": _of_orders(_over("freight", sum)),
    "mean_freight": _of_orders(_over("freight", lambda values: sum(values) / len(values)), "other"),
    "gifts": _of_orders(lambda rows: sum(bool(row["is_gift"]) for row in rows)),
    "buyers": _of_orders(_buyers, "distinct"),
    "recent_buyers": _of_orders(_buyers, "trailing"),
    "payments": _of_orders(len, time="paid", rows=[row for row in ORDERS if row["paid"]]),
    "shipments": _of_orders(len, time="shipped"),
    "refunds": Base(REFUNDS, "refunded", _over("cents", lambda values: sum(values) / 100), REFUNDS, BY_ORDER),
    "stock": Base(STOCK, "counted", _over("units", sum), STOCK, BY_STORE, kind="balance"),
    "open_stores": Base([row for row in COPIES if row["is_open"]], "copied", len, COPIES, BY_STORE, kind="balance"),
    "footfall": Base(VISITS, "visited", _over("entries", sum), VISITS, BY_STORE),
    "target": Base(TARGETS, "month", _over("amount", sum), TARGETS, ("region",), kind="target"),
    "rent": Base(RENTS, "month", _over("amount", sum), RENTS, (), kind="monthly"),
}


def ratio(dividend, divisor):
    return Fraction(dividend) / divisor if dividend is not None and divisor else None


def _less(sales, refunds):
    return None if sales is None and refunds is None else (sales or 0) - (refunds or 0)


FORMULAS = {
    "order_value": (("revenue", "orders"), ratio),
    "orders_per_gift": (("orders", "gifts"), ratio),
    "net_revenue": (("revenue", "refunds"), _less),
    "kept_rate": (("revenue", "refunds", "gross"), lambda sales, refunds, gross: ratio(_less(sales, refunds), gross)),
    "attainment": (("revenue", "target"), ratio),
}
METRICS = {name: ((name,), lambda value: value) for name in BASES if name != "gross"} | FORMULAS

TERMS = {
    "coast": lambda row: row.get("region") in ("east", "西部"),
    "large": lambda row: row.get("area") is not None and row["area"] >= 100,
    "small inland": lambda row: row.get("area") is not None and row["area"] < 120.5 and row["region"] != "east",
}
