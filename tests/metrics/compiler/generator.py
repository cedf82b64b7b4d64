"""Seeded requests of every shape that the company can answer."""

from datetime import timedelta
from random import Random

from metrics.query import MetricQuery
from tests.metrics.compiler.company import DAYS, EDGES, STORE_NAMES, TODAY
from tests.metrics.compiler.flat import BASES, METRICS
from tests.metrics.compiler.oracle import MONTHS, back, first_day, last_day

VALUES = {
    "region": ["east", "西部", "north", "south"],
    "store": list(STORE_NAMES.values()),
    "channel": [1, 2, 3],
    "is_gift": [True, False],
    "tier": ["basic", "gold"],
    "tier_then": ["basic", "gold"],
    "category": ["tea", "cake", "咖啡"],
    "size": ["bulk", "small"],
}


def request_for(seed):
    random = Random(seed)
    metrics = random.sample(sorted(METRICS), random.choice([1, 1, 2, 3]))
    bases = [BASES[name] for metric in metrics for name in METRICS[metric][0]]
    kinds = {base.kind for base in bases}
    dimensions = sorted(set.intersection(*(set(base.dimensions) for base in bases)))
    is_monthly, is_running = kinds & {"target", "monthly"}, kinds & {"to date", "trailing"}
    units = list(MONTHS) if is_monthly else ["day", "week", *MONTHS]
    period = _period(random, units) if is_running or random.random() < 0.85 else None
    grain = random.choice([None, None, *units[bool(period is None or period["unit"] in ("quarter", "year")) :]])
    is_ratio = "other" in kinds or any(len(METRICS[name][0]) > 1 and name != "net_revenue" for name in metrics)
    daily = bool(period) and kinds <= {"sum", "distinct"} and not is_ratio and random.random() < 0.4
    request = {
        "measures": [{"metric": metric, "daily_average": daily} for metric in metrics],
        "period": period,
        "grain": grain,
        "group_by": random.sample(dimensions, min(len(dimensions), random.choice([0, 1, 1, 2]))),
        "filters": _filters(random, dimensions, random.choice([0, 0, 1, 2])),
        "segments": [
            {"label": f"第{position}'s", "filter": test}
            for position, test in enumerate(_filters(random, dimensions, random.choice([0, 0, 0, 0, 1, 3])))
        ],
    }
    if period and random.random() < 0.5:
        request["comparison"] = _comparison(random, period, grain)
    groups = [*(["@time"] if grain else []), *request["group_by"]]
    if not is_ratio and random.random() < 0.5:
        kept = ["@time"] if grain and (daily or is_running or "balance" in kinds) else []
        within = list(dict.fromkeys(kept + random.sample(groups, random.randrange(len(groups) + 1))))
        part = _filters(random, dimensions, random.choice([0, 1]))
        if part or request["segments"] or len(within) < len(groups):
            request["share"] = {"part": part, "within": within}
    return MetricQuery(**request, **_selection(random, request, groups))


def _period(random, units):
    unit = random.choice(units)
    if random.random() < 0.3 and unit != "day":  # unfinished: "this month", or the month by its name
        start = first_day(TODAY, "month" if unit == "week" else unit)
        unit = "month" if unit == "week" else unit
        return {"start": start, "end": random.choice([TODAY, last_day(start, 1, unit)]), "unit": unit, "units": 1}
    count = random.choice({"day": [1, 7, 40], "year": [1]}.get(unit, [1, 1, 2]))
    start = first_day(random.choice(random.choice([DAYS[:-45], EDGES[:-24]])), unit)
    if last_day(start, count, unit) >= TODAY - timedelta(3):
        start = back(start, count, unit)
    return {"start": start, "end": last_day(start, count, unit), "unit": unit, "units": count}


def _comparison(random, period, grain):
    options = [{"against": "previous"}, {"against": "previous"}, {"against": "year"}]
    if period["unit"] in MONTHS:
        start = back(period["start"], 1, "year")
        other = period | {"start": start, "end": last_day(start, period["units"], period["unit"])}
        options.append({"against": "period", "period": other})
    if grain == "day":
        options += [{"against": "previous", "unit": "week"}, {"against": "previous", "unit": "month"}]
    return random.choice(options)


def _filters(random, dimensions, count):
    return [_filter(random, random.choice(dimensions), "area" in dimensions) for _ in range(count if dimensions else 0)]


def _filter(random, dimension, has_area):
    op = random.choice(["in", "not_in"])
    if dimension == "area":
        return {"dimension": "area", "op": random.choice(["gt", "gte", "lt", "lte"]), "values": [100]}
    if dimension == "store" and random.random() < 0.5:
        part = random.choice(["%", "_", "\\", "'", "xI", "野"])
        return {"dimension": "store", "op": random.choice(["contains", "not_contains"]), "values": [part]}
    terms = ["coast", "large", "small inland"] if has_area else ["coast"]
    terms = random.sample(terms, min(len(terms), random.choice([0, 0, 1, 2])))
    values = random.sample(VALUES[dimension], random.randrange(0 if terms else 1, 3))
    return {"dimension": dimension, "op": op, "values": values, "terms": terms}


def _selection(random, request, groups):
    aspects = ["value", *(["growth", "change"] if "comparison" in request else []), *({"share"} & set(request))]

    def use():
        return {"measure": random.randrange(len(request["measures"])), "on": random.choice(aspects)}

    selection = {}
    if random.random() < 0.2:
        limit = {
            "op": random.choice(["gt", "gte", "lt", "lte"]),
            "value": random.choice([0.123457, 2.718281, -0.31415]),
        }
        selection["thresholds"] = [use() | limit]
    if (groups or request["segments"]) and random.random() < 0.35:
        within = random.sample(groups, random.randrange(len(groups))) if groups else []
        order = {"descending": random.random() < 0.5, "limit": random.choice([None, 1, 3]), "within": within}
        selection["ranking"] = use() | order
    return selection
