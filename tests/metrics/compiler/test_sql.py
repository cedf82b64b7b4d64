"""The SQL reads only what it needs, and in a way that lets the engine skip the rest."""

from sqlglot import exp, parse_one

MARCH = {"start": "2024-03-01", "end": "2024-03-31"}


def tables(sql):
    tree = parse_one(sql, "sqlite")
    return sorted({table.name for table in tree.find_all(exp.Table)} - {cte.alias for cte in tree.ctes})


def test_a_plain_request_is_one_plain_select(local_company):
    sql = local_company.ask(measures=[{"metric": "footfall"}], period=MARCH).sql
    assert " ".join(sql.replace('"', "").split()) == (
        "SELECT SUM(visits.entries) AS footfall FROM visits WHERE visits.dt >= 20240301 AND visits.dt < 20240401"
    )


def test_only_the_joins_that_are_needed(local_company):
    assert tables(local_company.ask(measures=[{"metric": "refunds"}]).sql) == ["refunds"]
    by_tier = local_company.ask(measures=[{"metric": "refunds"}], group_by=["tier"])
    assert tables(by_tier.sql) == ["member_history", "order_versions", "refunds"]


def test_a_partition_is_pruned_beside_the_event_time(local_company):
    sql = local_company.ask(measures=[{"metric": "refunds"}], period=MARCH).sql.replace('"', "")
    for bound in ("at_ms >= 1709269200000", "at_ms < 1711944000000", "dt >= 20240301", "dt < 20240403"):
        assert f"refunds.{bound}" in sql


def test_aggregates_over_the_same_rows_share_one_pass(local_company):
    sql = local_company.ask(measures=[{"metric": name} for name in ("orders", "buyers", "orders_per_gift")]).sql
    assert sql.count('FROM "latest_orders"') == 1


def test_columns_come_in_order_and_say_what_they_are(local_company):
    columns = local_company.ask(
        measures=[{"metric": "revenue"}, {"metric": "order_value"}],
        **{"period": MARCH, "grain": "week", "group_by": ["region"], "comparison": {"against": "year"}, "share": {}},
    ).columns
    assert [(column.role, column.measure, column.additive) for column in columns] == [
        ("time", None, False),
        ("dimension", None, False),
        *(("value", 0, True), ("previous", 0, True), ("growth", 0, False), ("share", 0, False)),
        *(("value", 1, False), ("previous", 1, False), ("growth", 1, False)),
    ]


def test_a_caliber_chosen_earlier_reaches_into_formulas(local_company):
    compiled = local_company.ask(measures=[{"metric": "order_value"}], calibers={"revenue": "gross"}).compiled
    assert [f"{choice.metric.name}:{choice.caliber.name}" for choice in compiled.choices] == [
        "order_value:all",
        "revenue:gross",
        "orders:all",
    ]
