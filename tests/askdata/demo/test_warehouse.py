import re
from datetime import date, timedelta
from decimal import Decimal

import duckdb
import pytest

from askdata.demo import warehouse
from askdata.demo.dictionary import dictionary
from askdata.demo.warehouse import ensure_warehouse
from metrics.periods.calendar import Grain

NEW_YEAR, SPRING, LEAP_DAY, FAR_OFF = date(2027, 1, 1), date(2027, 5, 13), date(2028, 2, 29), date(2039, 8, 20)
# Last quarter is the second in FAR_OFF and the fourth in two others: the campaigns then work against the drop.
TODAYS = {
    NEW_YEAR: date(2024, 1, 1),
    SPRING: date(2024, 5, 13),
    LEAP_DAY: date(2025, 2, 28),
    FAR_OFF: date(2036, 8, 20),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("warehouses")

    def rows(today, sql, *values):
        path = folder / f"demo_{today:%Y%m%d}.duckdb"
        ensure_warehouse(path, today)
        with duckdb.connect(path, read_only=True) as db:
            return db.execute(sql, values).fetchall()

    return rows


@pytest.mark.parametrize(("today", "first_day"), TODAYS.items(), ids=str)
def test_half_a_million_lines_cover_three_years_to_yesterday(built, today, first_day):
    yesterday = today - timedelta(days=1)
    days = built(today, "SELECT MIN(order_date), MAX(order_date), COUNT(DISTINCT order_date) FROM dwd_order")
    assert days == [(first_day, yesterday, (today - first_day).days)]
    assert 450_000 < built(today, "SELECT COUNT(*) FROM dwd_order_line")[0][0] < 600_000
    last_days = """SELECT MAX(refund_date) FROM dwd_refund UNION SELECT MAX(stock_date) FROM dwd_stock
        UNION SELECT MAX(signup_date) FROM dim_member UNION SELECT MAX(stat_date) FROM dws_traffic_daily"""
    assert built(today, last_days) == [(yesterday,)]
    assert built(today, "SELECT MAX(month_start) FROM dwd_sales_target") == [(date(today.year, 12, 1),)]


@pytest.mark.parametrize("today", TODAYS, ids=str)
def test_east_china_fell_last_quarter_because_of_appliances(built, today):
    last = Grain.QUARTER.shift(Grain.QUARTER.first_day(today), -1)
    sql = """SELECT category_name, SUM(sales_amount) FROM dws_sales_daily JOIN dim_region USING (region_id)
        WHERE region_name = '华东' AND DATE_TRUNC('quarter', stat_date) = ? GROUP BY 1"""
    now, before = (dict(built(today, sql, start)) for start in (last, Grain.QUARTER.shift(last, -1)))
    fall = sum(before.values()) - sum(now.values())
    assert fall > sum(before.values()) * Decimal("0.15")
    assert before["家用电器"] - now["家用电器"] > fall * Decimal("0.7")


def test_a_later_build_changes_only_the_planted_drop(built):
    sql = """SELECT stat_date, region_name, category_name, gmv, sales_amount FROM dws_sales_daily
        JOIN dim_region USING (region_id) WHERE stat_date BETWEEN '2024-06-01' AND '2026-12-31'"""
    changed = set(built(NEW_YEAR, sql)) ^ set(built(SPRING, sql))
    cells = {(Grain.QUARTER.first_day(day), region, category) for day, region, category, *_ in changed}
    assert cells == {(date(2026, 10, 1), "华东", "家用电器")}


@pytest.mark.parametrize(
    ("table", "day"),
    [
        ("ods_order", "created_at"),
        ("dwd_refund", "refund_date"),
        ("dim_member", "signup_date"),
        ("dwd_stock", "stock_date"),
        ("dwd_sales_target", "month_start"),
        ("dws_traffic_daily", "stat_date"),
    ],
)
def test_past_rows_are_the_same_in_every_build(built, table, day):
    sql = f"SELECT COUNT(*), BIT_XOR(HASH(t)) FROM {table} AS t WHERE {day} BETWEEN '2025-04-01' AND '2026-09-30'"
    [first] = built(NEW_YEAR, sql)
    assert first[0] > 0
    assert [first] == built(SPRING, sql) == built(LEAP_DAY, sql)


AGREEING = {
    "gmv": [
        """SELECT SUM(quantity * unit_price - discount_amount) FROM ods_order_item JOIN ods_order USING (order_id)
            WHERE is_test = 0 AND order_type = 1""",
        "SELECT SUM(order_amount) FROM dwd_order_line",
        "SELECT SUM(gmv) FROM dws_sales_daily",
        "SELECT SUM(gmv) FROM ads_daily_report",
    ],
    "sales": [
        "SELECT SUM(order_amount) FROM dwd_order_line JOIN dwd_order USING (order_id) WHERE order_status = 1",
        "SELECT SUM(sales_amount) FROM ads_daily_report",
        "SELECT SUM(sales_amount) FROM ads_region_monthly",
    ],
    "refunds": [
        "SELECT SUM(order_amount) FROM dwd_refund JOIN dwd_order_line USING (order_id, line_no)",
        "SELECT SUM(refund_amount) FROM dwd_refund",
        "SELECT SUM(refund_amount) FROM ads_daily_report",
    ],
    "orders": [
        "SELECT COUNT(DISTINCT order_id) FROM dwd_order_line",
        "SELECT COUNT(*) FROM dwd_order",
        """SELECT COUNT(*) FROM dwd_order JOIN dim_member USING (member_id, province_code)
            WHERE signup_date < order_date""",
    ],
    "signups": [
        "SELECT COUNT(*) FROM ods_member WHERE registered_at >= '2024-01-01'",
        "SELECT SUM(signups) FROM dws_traffic_daily WHERE signups <= form_opens AND form_opens <= visits",
    ],
}


@pytest.mark.parametrize("figure", AGREEING)
def test_layers_agree(built, figure):
    [total] = {built(NEW_YEAR, sql)[0][0] for sql in AGREEING[figure]}
    assert total > 0
    assert isinstance(total, Decimal | int)


def test_gmv_as_its_definition_is_written_exceeds_what_the_etl_loads(built):
    [(written, loaded)] = built(
        NEW_YEAR,
        """SELECT SUM(quantity * unit_price - discount_amount), (SELECT SUM(order_amount) FROM dwd_order_line)
        FROM ods_order_item JOIN ods_order USING (order_id) WHERE is_test = 0""",
    )
    assert 1.01 < written / loaded < 1.02


def test_every_table_has_rows_an_enforced_key_and_comments(built):
    sql = """SELECT t.table_name, constraint_column_names FROM duckdb_tables() AS t JOIN duckdb_constraints()
        USING (table_oid) WHERE constraint_type = 'PRIMARY KEY' AND estimated_size > 0 AND comment <> ''"""
    assert dict(built(NEW_YEAR, sql)) == {table.name: list(table.key) for table in dictionary().tables}
    sql = "SELECT column_name, comment FROM duckdb_columns() WHERE NOT internal"
    comments = dict(built(NEW_YEAR, sql))
    assert all(comments.values())
    assert "1=自营" in comments["biz_type"]


def test_sales_follow_campaigns_weekends_growth_and_the_plan(built):
    days = dict(built(NEW_YEAR, "SELECT stat_date, gmv FROM ads_daily_report"))
    assert {f"{day:%m-%d}" for day in sorted(days, key=days.get)[-6:]} == {"06-18", "11-11"}
    tuesdays, saturdays = (sum(gmv for day, gmv in days.items() if day.isoweekday() == n) for n in (2, 6))
    assert saturdays > tuesdays * Decimal("1.1")
    years = [sum(gmv for day, gmv in days.items() if day.year == year) for year in (2024, 2025, 2026)]
    assert years == sorted(years)
    assert 0.9 < built(NEW_YEAR, "SELECT MEDIAN(attainment) FROM ads_region_monthly")[0][0] < 1.1


def test_phone_numbers_are_shaped_like_mobiles_and_plainly_made_up(built):
    phones = built(NEW_YEAR, "SELECT DISTINCT phone FROM dim_member")
    assert phones
    assert all(re.fullmatch(r"1400000\d{4}", phone) for (phone,) in phones)


def test_a_stale_file_is_swapped_only_for_a_finished_one(tmp_path, monkeypatch):
    def build(path, today):
        assert not path.exists()
        path.write_text(str(today))

    def interrupted(path, today):
        build(path, today)
        raise KeyboardInterrupt

    path = tmp_path / "demo.duckdb"
    monkeypatch.setattr(warehouse, "_build", build)
    assert ensure_warehouse(path, NEW_YEAR)
    assert not ensure_warehouse(path, NEW_YEAR)

    monkeypatch.setattr(warehouse, "_build", interrupted)
    with pytest.raises(KeyboardInterrupt):
        ensure_warehouse(path, SPRING)
    assert path.read_text() == str(NEW_YEAR)

    monkeypatch.setattr(warehouse, "_build", build)
    assert ensure_warehouse(path, SPRING)
    assert path.read_text() == str(SPRING)
    path.unlink()
    assert ensure_warehouse(path, SPRING)
