"""Requests run as a user, through the executor and the access rules. The figures are those of tests/shop.py."""

from datetime import date

import pytest

from metadata.problems import Code, Refusal, refuse
from metadata.snapshots import sync
from metrics import health
from metrics.calibers import Asker, TiedCalibers
from metrics.compiler.days.history import History
from metrics.query import MetricQuery
from metrics.querying import list_metrics, run_request
from tests.shop import BUNDLE, TODAY

APRIL = {"start": "2026-04-01", "end": "2026-04-30", "unit": "month"}
THIS_MONTH = {"start": "2026-05-01", "end": TODAY, "unit": "month"}
BEFORE = {"against": "previous"}
MORE_METRICS = """\
  - name: cost
    calibers:
      - {name: all, level: company_standard, definition: Cost., dataset: order_lines, aggregate: SUM(products.cost)}
  - name: closing_orders
    calibers:
      - {name: all, level: company_standard, definition: Orders on the last day., dataset: orders,
         aggregate: COUNT(*), time: order_date, over_time: last}
  - name: one_order
    calibers:
      - {name: all, level: company_standard, definition: Not additive., dataset: orders, aggregate: SUM(id),
         time: order_date, additive: false}

terms:
"""
MASKED = "  - {group: support, tables: all, mask: [customers.phone], deny: [customers.tier]}\n"


@pytest.fixture
def shop(empty_shop):
    empty_shop.load(BUNDLE.replace("\nterms:\n", MORE_METRICS) + MASKED)
    return empty_shop


@pytest.fixture
def ask(shop):
    def run(user, metrics="", *, asker=None, limit=500, **fields):
        request = MetricQuery(measures=[{"metric": name} for name in metrics.split()], **fields)
        return run_request(
            request, shop.definitions, shop.source, user, asker=asker or Asker(), today=TODAY, limit=limit
        )

    return run


def test_figures_say_where_they_came_from(shop, ask):
    figures = ask(shop.user("analysts"), "average_order_value", period=APRIL, group_by=["region"])
    assert figures.rows == (("华东", 100), ("华南", 45), (None, 10))
    assert [choice.caliber.name for choice in figures.choices] == ["standard", "net", "paid"]
    assert (figures.period.end, figures.data_through, figures.notes) == (date(2026, 4, 30), None, ())
    assert "order_lines" in figures.sql


def test_the_row_limit_cuts_no_total(shop, ask):
    figures = ask(shop.user("analysts"), "revenue", group_by=["region"], share={}, limit=1)
    assert (figures.rows, figures.truncated) == ((("华东", 420, 420 / 615),), True)


@pytest.mark.parametrize(
    "seeking",
    [{"thresholds": [{"on": "growth", "op": "lt", "value": 0}]}, {"ranking": {"on": "change", "descending": False}}],
)
def test_a_search_for_falls_names_the_groups_that_fell_to_nothing(shop, ask, seeking):
    period = {"start": "2026-04-21", "end": "2026-04-30"}
    asked = {"period": period, "comparison": BEFORE, "group_by": ["region"]}
    assert ask(shop.user("analysts"), "revenue", **asked, **seeking).lapsed == (("华东",), (None,))
    assert ask(shop.user("regional", region="华南"), "revenue", **asked, **seeking).lapsed == ()
    assert ask(shop.user("analysts"), "revenue", **asked).lapsed == ()


def test_a_row_rule_limits_the_figures_and_says_so(shop, ask):
    figures = ask(shop.user("regional", region="华南"), "revenue order_count", period=APRIL)
    assert figures.rows == ((45, 1),)
    assert figures.notes


def test_the_datasets_dates_do_not_depend_on_the_askers_rows(shop, ask):
    east = shop.user("regional", region="华东")
    assert ask(east, "revenue", period=THIS_MONTH, comparison=BEFORE).previous_period.end == date(2026, 4, 12)
    assert ask(east, "closing_orders", period=APRIL).rows == ((0,),)
    assert ask(shop.user("regional", region="华南"), "closing_orders", period=APRIL).rows == ((1,),)


@pytest.mark.parametrize("attributes", [{}, {"region": ""}, {"region": ["华东", "华南"]}])
def test_a_user_who_lacks_an_attribute_gets_no_rows_and_the_reason(shop, ask, attributes):
    figures = ask(shop.user("regional", **attributes), "order_count")
    assert figures.rows == ()
    assert any("region" in note for note in figures.notes)
    assert ask(shop.user("regional", region="华北"), "order_count").rows == ((0,),)


def test_the_end_of_the_data_is_told_but_a_remembered_one_changes_no_number(shop, ask):
    user = shop.user("analysts")
    assert ask(user, "order_count", period=THIS_MONTH).data_through == date(2026, 5, 12)
    shop.run("INSERT INTO orders VALUES (12, 1, 1, 1, 'paid', '2026-05-13 09:00:00', 0)")
    figures = ask(user, "order_count", period=THIS_MONTH, comparison=BEFORE)
    assert (figures.rows[0][0], figures.period.end, figures.data_through) == (3, TODAY, None)


@pytest.mark.parametrize(
    ("group", "answered", "refused"),
    [
        ("regional", {"metrics": "revenue"}, {"metrics": "cost"}),
        ("support", {"group_by": ["region"]}, {"group_by": ["tier"]}),
        ("support", {"shape": "details", "group_by": ["phone"]}, {"group_by": ["phone"]}),
        ("support", {}, {"filters": [{"dimension": "phone", "values": ["13800000001"]}]}),
    ],
)
def test_what_is_denied_or_masked_stops_only_the_requests_that_need_it(shop, ask, group, answered, refused):
    user = shop.user(group, region="华东")
    assert ask(user, **{"metrics": "revenue"} | answered).rows
    with pytest.raises(Refusal) as refusal:
        ask(user, **{"metrics": "revenue"} | refused)
    assert refusal.value.problem.code is Code.PERM_DENIED


def test_a_user_with_no_grant_is_told_no_dates(shop, ask):
    with pytest.raises(Refusal) as refusal:
        ask(shop.user(), "order_count", period={"start": TODAY, "end": TODAY}, comparison=BEFORE)
    assert refusal.value.problem.code is Code.PERM_DENIED


def test_a_masked_dimension_is_listed_with_its_mask(shop, ask):
    user = shop.user("support")
    assert sorted(ask(user, shape="values", group_by=["phone"]).rows) == [(f"****000{n}",) for n in (1, 2, 3)]
    details = ask(user, "order_count", shape="details")
    names = [column.name for column in details.columns]
    assert ("phone" in names, "tier" in names, len(details.rows)) == (True, False, 9)
    assert "13800000001" not in str(details.rows)


def test_figures_that_are_not_additive_answer_only_row_by_row(shop, ask):
    user = shop.user("analysts")
    assert ask(user, "one_order", period={"start": "2026-04-18", "end": "2026-04-18"}).rows == ((6,),)
    with pytest.raises(Refusal, match="cannot be added up"):
        ask(user, "one_order", period=APRIL)


def test_tied_calibers_are_settled_by_department(shop, ask):
    user = shop.user("analysts")
    with pytest.raises(TiedCalibers):
        ask(user, "active_customers")
    assert ask(user, "active_customers", asker=Asker(frozenset({"finance"}))).choices[0].reason == "department"


def test_a_failed_key_stops_the_answers_that_depend_on_it(shop, ask):
    user = shop.user("analysts")
    shop.run("INSERT INTO stores VALUES (1, 'twin', '上海市', '华东', 1)")
    health.refresh(shop.source, shop.definitions)
    assert ask(user, "revenue").rows == ((615,),)
    with pytest.raises(Refusal, match="stores"):
        ask(user, "revenue", group_by=["region"])


def test_a_dropped_column_stops_the_calibers_that_read_it(shop, ask):
    user = shop.user("analysts")
    assert ask(user, "revenue").rows
    shop.run("ALTER TABLE order_lines DROP COLUMN discount")
    sync(shop.source)
    assert ask(user, "revenue", calibers={"revenue": "gross"}).rows
    with pytest.raises(Refusal, match=r"discount. It was dropped on") as refusal:
        ask(user, "revenue")
    assert refusal.value.problem.code is Code.BROKEN_DEFINITION


def test_the_listing_holds_only_what_access_allows(shop):
    def listing(user):
        return {entry.metric.name: entry.calibers for entry in list_metrics(shop.definitions, shop.source, user, TODAY)}

    def dimensions(user):
        return {dimension.name for dimension in listing(user)["average_order_value"][0].dimensions}

    analyst = shop.user("analysts")
    assert listing(shop.user()) == {}
    assert set(listing(analyst)) - set(listing(shop.user("regional", region="华东"))) == {"cost"}
    assert dimensions(shop.user(is_superuser=True)) - dimensions(shop.user("support")) == {"phone", "tier"}
    assert "category" not in dimensions(analyst)
    assert [entry.caliber.name for entry in listing(analyst)["revenue"]] == ["net", "gross"]


def test_a_lookup_of_the_last_day_that_is_under_way_or_stopped_costs_others_no_warning(shop, ask, monkeypatch):
    user, last_day, seen = shop.user("analysts"), History.last_day, []

    def stopped(*_given):
        raise refuse(Code.CANCELLED, "Stopped.")

    def overtaken(*given):
        monkeypatch.setattr(History, "last_day", last_day)
        seen.append(ask(user, "order_count", period=THIS_MONTH).data_through)
        return last_day(*given)

    monkeypatch.setattr(History, "last_day", stopped)
    with pytest.raises(Refusal, match="Stopped"):
        ask(user, "order_count", period=THIS_MONTH)
    monkeypatch.setattr(History, "last_day", overtaken)
    assert [ask(user, "order_count", period=THIS_MONTH).data_through] == seen == [date(2026, 5, 12)]
