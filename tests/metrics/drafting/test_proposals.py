import json
from datetime import date
from io import StringIO

import pytest
from django.core.management import call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from metadata.catalog import Catalog, Column, Engine, ForeignKey, Kind, Table
from metadata.problems import Refusal
from metrics.definitions import Definitions
from metrics.drafting.comments import labels, value_names
from metrics.drafting.evidence import Evidence
from metrics.drafting.schema import draft_tables
from metrics.drafts import draft_definitions, save_drafts
from metrics.proposals import accept, propose, suggested
from metrics.validation import validate
from tests.shop import DATA

WAREHOUSE = """
CREATE TABLE dwd_ride_di (
  ride_id INT, version INT, driver_id INT, garage_id INT, promo_id INT, dt TEXT, end_time INT, fare_cents INT,
  fare_per_km REAL, surge REAL, wait_minutes INT, is_deleted INT);
INSERT INTO dwd_ride_di VALUES
  (1, 1, 1, 1, 70, '20260301', 1772360000, 900, 2.5, 0.1, 4, 0),
  (1, 2, 1, 1, 70, '20260301', 1772360000, 1050, 2.5, 0.1, 4, 0),
  (2, 1, 1, 2, 71, '20260405', 1775380000, 2000, 3.5, 0.2, 8, 0),
  (3, 1, 2, 2, 1, '20260406', 1775470000, 500, 2.5, 0.1, 9, 0),
  (3, 2, 2, 2, 1, '20260406', 1775470000, 500, 2.5, 0.1, 9, 1);
CREATE TABLE ride_extras (id INT, ride_id INT, amount INT);
INSERT INTO ride_extras VALUES (1, 1, 3), (2, 3, 40);
CREATE TABLE dim_driver_zip (driver_id INT, grade TEXT, phone TEXT, start_date DATE, end_date DATE);
INSERT INTO dim_driver_zip VALUES
  (1, 'junior', '13800138001', '2025-01-01', '2026-04-01'), (1, 'senior', '13800138001', '2026-04-01', NULL),
  (2, 'junior', '13900139002', '2025-01-01', NULL);
CREATE TABLE dim_garage_df (garage_id INT, garage_name TEXT, dt INT);
INSERT INTO dim_garage_df VALUES (1, 'Old', 20260301), (1, 'Harbour', 20260302), (2, 'Airport', 20260302);
CREATE TABLE promos (id INT, name TEXT);
INSERT INTO promos VALUES (1, 'Spring'), (2, 'Summer');
CREATE TABLE fuel_stock (id INTEGER PRIMARY KEY, day DATE, garage_id INT, litres INT);
INSERT INTO fuel_stock VALUES (1, '2026-03-01', 1, 100), (2, '2026-03-02', 1, 80), (3, '2026-03-02', 2, 5);
CREATE TABLE dws_garage_1d (dt INT, garage_id INT, rider_uv INT);
INSERT INTO dws_garage_1d VALUES (20260301, 1, 70), (20260302, 1, 90), (20260302, 2, 35);
CREATE TABLE ods_ride (ride_id INT);
"""


def publish_draft(source, tmp_path):
    printed = StringIO()
    call_command("draft_bundle", source.name, stdout=printed, stderr=StringIO())
    assert not draft_definitions(source).datasets
    (tmp_path / "draft.yaml").write_text(printed.getvalue(), encoding="utf-8")
    call_command("load_bundle", str(tmp_path / "draft.yaml"), "--publish", stdout=StringIO())


def rows_of(question):
    printed = StringIO()
    call_command("ask", question, "--json", "--today", str(date(2026, 5, 13)), stdout=printed)
    answer = json.loads(printed.getvalue())
    return sorted(answer["rows"], key=str) if answer["status"] == "answered" else answer["status"]


def aggregates(definitions):
    return {(c.dataset, c.aggregate) for metric in definitions.metrics for c in metric.calibers}


def test_a_schema_without_declared_keys_answers_unedited(make_source, tmp_path):
    publish_draft(make_source(DATA), tmp_path)
    assert rows_of("number of orders by store city in March 2026") == [["上海市", 1], ["广州市", 1]]
    assert rows_of("number of orders in April 2026") == [[5]]  # not the deleted one


def test_versions_copies_histories_and_balances_give_right_numbers(make_source, tmp_path):
    source = make_source(WAREHOUSE)
    publish_draft(source, tmp_path)
    assert rows_of("number of rides") == [[2]]
    assert rows_of("fare amount by grade") == [["junior", 10.5], ["senior", 20]]
    assert rows_of("number of rides by garage in March 2026") == [["Harbour", 1]]
    assert rows_of("litres in March 2026") == [[85]]
    assert rows_of("ride extra amount") == [[3]]  # not that of the deleted ride
    assert rows_of("rider uv by garage on 2026-03-02") == [["Airport", 35], ["Harbour", 90]]
    assert rows_of("rider uv in March 2026") == "declined"

    drafted = draft_definitions(source)
    assert {sql for dataset, sql in aggregates(drafted) if dataset == "dwd_ride_di"} == {
        "COUNT(*)",
        "SUM(fare_cents) / 100.0",
        "AVG(wait_minutes)",
    }
    assert {join.to for join in drafted.dataset["dwd_ride_di"].joins} == {"dim_driver_zip", "dim_garage_df"}
    assert drafted.dimension["end_time"].stored_as == "epoch_s"
    assert "phone" not in drafted.model_dump_json()
    assert "ods_ride" not in drafted.dataset


def test_chinese_names_and_described_codes(make_source, tmp_path):
    source = make_source("""
        CREATE TABLE 运单 (运单编号 INTEGER, 寄件日期 DATE, 时效 INTEGER, "运费（分）" INTEGER, 单价 REAL);
        INSERT INTO 运单 VALUES
          (1, '2026-04-02', 1, 1250, 3), (2, '2026-04-03', 2, 800, 4), (3, '2026-04-03', 1, 50, 5);
    """)
    source.tables.get().columns.filter(name="时效").update(description="时效：1=次日达，2=标准件")
    publish_draft(source, tmp_path)
    assert rows_of("上个月次日达的运费") == [[13]]
    assert rows_of("上个月运单数") == [[3]]


@pytest.mark.parametrize(
    ("script", "summed"),
    [
        ("(id INT, day DATE, currency TEXT, amount INT)|(1, '2026-01-01', 'USD', 5), (2, '2026-01-02', 'EUR', 6)", []),
        ("(id INT, day DATE, currency TEXT, amount INT)|(1, '2026-01-01', 'USD', 5), (2, '2026-01-02', 'USD', 6)",
         ["amount"]),
        ("(id INT, day DATE, amount INT, balance INT)|(1, '2026-01-01', 5, 5), (2, '2026-01-02', 6, 11)", ["amount"]),
        ("(sale_id INT, total INT, quantity INT)|(1, 90, 2), (1, 90, 3), (2, 10, 1)", ["quantity"]),
        ("(id INT, day DATE, quantity INT, cost INT, unit_price INT)|(1, '2026-01-01', 5, 7, 9)", ["quantity"]),
    ],
)  # fmt: skip
def test_only_what_adds_up_is_summed(make_source, script, summed):
    columns, values = script.split("|")
    draft = propose(make_source(f"CREATE TABLE sales {columns}; INSERT INTO sales VALUES {values}")).definitions
    assert sorted(sql[4:-1] for _dataset, sql in aggregates(draft) if sql.startswith("SUM")) == summed
    assert all("sales" not in metric.names for metric in draft.metrics)


def drafted_sums(make_source, table, columns, row):
    """Twelve rows, numbered by `n`: three to a `day`."""
    source = make_source(f"""
        CREATE TABLE {table} ({columns});
        WITH RECURSIVE r(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM r WHERE n < 11)
        INSERT INTO {table} SELECT {row} FROM (SELECT n, '2026-01-1' || (n / 3) AS day FROM r)
    """)
    calibers = (metric.calibers[0] for metric in propose(source).definitions.metrics)
    return {c.aggregate[4:-1]: c.over_time for c in calibers if c.aggregate.startswith("SUM")}


@pytest.mark.parametrize(
    ("table", "columns", "row", "sums"),
    [
        ("lines", "order_no INT, day DATE, item TEXT, amount INT, shipping_fee INT", "n / 3, day, n % 3, n, n / 3",
         {"amount": None}),
        ("dues", "id INT, day DATE, member_id INT, amount INT, member_total INT", "n, day, n % 3, n % 3, n % 3",
         {"amount": None}),
        ("库存日报", "日期 DATE, 仓库 TEXT, 期初库存 INT, 入库数量 INT, 期末库存 INT, 安全库存 INT",
         "day, n % 3, n, n, n, n", {"入库数量": None, "期末库存": "last"}),
        ("balances", "day DATE, branch TEXT, deposits INT, closing_balance INT", "day, n % 3, n, n",
         {"closing_balance": "last"}),
        ("kpis", "day DATE, team TEXT, subscribers INT, new_subscribers INT, store_sales INT, sales_growth INT",
         "day, n % 3, n, n, n, n", {"new_subscribers": None, "store_sales": None}),
        ("deals", "id INT, day DATE, sales_region INT, has_fee INT, tax_year INT, radius INT, total_price INT",
         "n, day, n, n % 2, 2026, n, n", {"total_price": None}),
        ("yearly", "year INT, plant TEXT, inventory INT", "2020 + n / 3, n % 3, n", {}),
        ("fares", "id INT, day DATE, currency TEXT, amount INT, amount_usd INT, quantity INT", "n, day, n % 2, n, n, n",
         {"amount_usd": None, "quantity": None}),
    ],
)  # fmt: skip
def test_repeated_totals_levels_and_codes_are_not_summed(make_source, table, columns, row, sums):
    assert drafted_sums(make_source, table, columns, row) == sums


@pytest.mark.parametrize(("late_currency", "is_summed"), [("USD", True), ("EUR", False)])
def test_lines_are_in_the_currency_of_their_invoice(make_source, monkeypatch, late_currency, is_summed):
    monkeypatch.setattr("metrics.drafting.evidence.SAMPLE_ROWS", 2)
    source = make_source(f"""
        CREATE TABLE invoices (invoice_id INT, day DATE, currency TEXT);
        INSERT INTO invoices VALUES (1, '2026-01-05', 'USD'), (2, '2026-01-06', 'USD'), (3, NULL, '{late_currency}');
        CREATE TABLE invoice_lines (id INT, invoice_id INT, amount INT);
        INSERT INTO invoice_lines VALUES (1, 1, 5), (2, 3, 6);
    """)
    assert (("invoice_lines", "SUM(amount)") in aggregates(propose(source).definitions)) is is_summed


@pytest.mark.parametrize(
    ("tables", "names"),
    [
        (["orders", "archived_orders"], {"number of orders", "number of archived orders"}),
        (["dwd_order", "fct_orders"], {"dwd order count", "fct order count"}),
    ],
)
def test_tables_about_the_same_thing_get_names_that_can_be_said(make_source, tables, names):
    script = "".join(f"CREATE TABLE {name} (order_id INT); INSERT INTO {name} VALUES (1);" for name in tables)
    assert {metric.names[0] for metric in propose(make_source(script)).definitions.metrics} == names


def test_a_history_that_overlaps_is_left_out_with_a_note(make_source):
    draft = propose(make_source(WAREHOUSE + "UPDATE dim_driver_zip SET end_date = NULL;"))
    assert "dim_driver_zip" not in draft.definitions.dataset
    assert any("dim_driver_zip" in note for note in draft.notes)


def test_owners_definitions_stay_and_are_joined_to(source):
    caliber = {"name": "own", "level": "company_standard", "dataset": "buyers", "aggregate": "COUNT(name)"}
    own = Definitions(
        source="shop",
        datasets=[{"name": "buyers", "table": "customers", "key": ["id"]}],
        metrics=[{"name": "heads", "names": ["Customers"], "calibers": [caliber]}],
    )
    save_drafts(source, own)
    new = propose(source).definitions
    accept(source, new, suggested(new))
    after = draft_definitions(source)
    assert (after.datasets[0], after.metrics[0]) == (own.datasets[0], own.metrics[0])
    assert [join.to for join in after.dataset["orders"].joins] == ["buyers"]
    assert {dataset for dataset, _sql in aggregates(after)} == {"buyers", "orders"}
    assert not suggested(propose(source).definitions)
    with pytest.raises(Refusal, match="have changed"):
        accept(source, new, suggested(new))


def test_too_many_tables_are_picked_by_pattern(source, monkeypatch):
    monkeypatch.setattr("metrics.proposals.MOST_TABLES", 1)
    with pytest.raises(Refusal, match="At most 1 tables"):
        propose(source)
    assert list(propose(source, ["ORD*"]).definitions.dataset) == ["orders"]


@settings(max_examples=20)
@given(st.lists(st.lists(st.integers(0, 4), max_size=4), min_size=5, max_size=5))
def test_any_graph_of_foreign_keys_loads_and_keeps_every_join(references):
    names = ["lake", "river", "hill", "wood", "town"]
    tables = []
    for name, targets in zip(names, references, strict=True):
        keys = tuple(ForeignKey((f"{side}_id",), names[to], ("id",)) for side, to in zip("nesw", targets, strict=False))
        columns = [Column(column, Kind.INTEGER) for column in ("id", *(key.columns[0] for key in keys))]
        tables.append(Table(name, (*columns, Column("name", Kind.TEXT)), primary_key=("id",), foreign_keys=keys))
    draft = draft_tables("map", tables, Engine.SQLITE, Evidence(lambda query, limit: [])).definitions
    assert validate(draft, Catalog(Engine.SQLITE, tuple(tables))) == []
    assert sum(len(dataset.joins) for dataset in draft.datasets) == sum(map(len, references))


@pytest.mark.parametrize(
    ("comment", "names", "values"),
    [
        ("经营类型 / Business type: 1=自营, 2=第三方", ["经营类型", "business type"], {"1": "自营", "2": "第三方"}),
        ("状态（0正常 1停用）", ["状态"], {"0": "正常", "1": "停用"}),
        ("状态 0-待付款；1-已付款", ["状态"], {"0": "待付款", "1": "已付款"}),
        ("Sex: M: male, F: female", ["sex"], {"M": "male", "F": "female"}),
        ("Channel app=Our app; web=Web site", ["channel"], {"app": "Our app", "web": "Web site"}),
        ("Month of the plan, from 1 to 12", ["month of the plan"], {}),
        ("Filled by the nightly job once the order has been paid for", [], {}),
        ("近7天下单金额", [], {}),
    ],
)
def test_comments(comment, names, values):
    assert (labels(comment), value_names(comment)) == (names, values)
