from datetime import date

import pytest

from agents.approved import match, without
from agents.approved.filling import fill_sql
from agents.approved.gaps import Gap
from agents.approved.skeletons import printed
from agents.models import ApprovedQuery
from agents.releases.current import published
from agents.releases.saved import Fill
from agents.retrieval import Kind, search
from metadata.catalog import Catalog, Engine
from metadata.verbatim import parse
from metrics.periods.calendar import Period
from tests.shop import BUNDLE

PLACED = """SELECT COUNT(*) AS placed FROM orders o JOIN stores s ON s.id = o.store_id
WHERE o.is_deleted = 0 AND s.region = '华东' AND o.ordered_at BETWEEN '2026-04-01' AND '2026-04-30'"""


def test_new_dates_and_values_are_filled_in_and_every_word_counts(approve, talk):
    approve("上个月华东的成交笔头\ntickets rung up in East last month", PLACED)
    assert ApprovedQuery.objects.get().question == "{period}{region}的成交笔头\ntickets rung up in {region} {period}"
    counts = {
        "上个月华东的成交笔头？": 3,
        "3月华南区的成交笔头": 1,  # at 23:59:59 on the last day
        "请问华南成交笔头今年": 3,
        "Tickets rung up in North 2026": 0,
        "hi, last year tickets rung up in East please": 1,
        "show me the tickets rung up in East during March": 1,
    }
    answers = {question: talk(question) for question in counts}
    assert {q: (a.trust, a.rows) for q, a in answers.items()} == {q: ("verified", ((n,),)) for q, n in counts.items()}
    assert answers["3月华南区的成交笔头"].period.end == date(2026, 3, 31)
    assert talk("上个月华东的成交笔头", "那华南呢").rows == ((1,),)
    for question in [
        "上个月非华东的成交笔头",
        "上个月华东线上的成交笔头",
        "上个月华东和华南的成交笔头",
        "上个月茶叶的成交笔头",
        "上个月火星的成交笔头",
        "华东的成交笔头",
        "2月30日华东的成交笔头",
        "3月之前华东的成交笔头",
        "上个月发往华东的成交笔头",
        "最近华东的成交笔头",
        "tickets rung up not in East last month",
        "tickets rung up in East last month by store",
    ]:
        assert talk(question).trust is None, question


def test_it_runs_under_the_askers_access_without_the_right_to_run_sql(shop, approve, talk):
    approve("门店花名册", "SELECT name FROM stores ORDER BY id")
    approve("进价一览", "SELECT name, cost FROM products")
    east = shop.user("regional", region="华东")
    assert talk("门店花名册", user=east).rows == (("外滩店",), ("西湖店",))
    assert talk("门店花名册", user=shop.user("regional")).rows == ()
    assert len(talk("进价一览").rows) == 4
    denied = talk("进价一览", user=east)
    assert (denied.status, denied.sql, denied.rows) == ("declined", None, ())
    assert search(east, None, "进价", kinds=[Kind.APPROVED]) == []
    assert search(talk.analyst, None, "进价", kinds=[Kind.APPROVED])[0].template.tables == ("products",)


def test_an_exact_match_overrules_the_reader_once_it_is_published(write, approve, talk):
    assert write("上个月的销售额", same_as="上个月的折前销售额") == {}
    assert talk("3月的销售额").trust == "governed"
    approve("{period}畅销榜前{number}", same_as="销售额最高的5个商品", note="By net revenue.")
    corrected = talk("3月的销售额")
    assert (corrected.trust, corrected.calibers, corrected.rows) == ("verified", ("revenue:gross",), ((160,),))
    assert talk("3月华东的销售额").calibers == ("revenue:net",)
    ranked = talk("4月畅销榜前2")
    assert (ranked.rows, ranked.notes[0]) == ((("Oolong", 90), ("Teapot", 80)), "By net revenue.")


def test_a_columns_gap_takes_only_a_value_that_the_asker_can_see(shop, approve, talk):
    shop.run("UPDATE orders SET status = 'it''s lost' WHERE id = 3")
    approve("tally of cancelled tickets", "SELECT COUNT(*) FROM orders WHERE status = 'cancelled'")
    assert ApprovedQuery.objects.get().question == "tally of {orders.status} tickets"
    assert talk("tally of PAID tickets").rows == ((9,),)
    assert talk("tally of it's lost tickets").rows == ((1,),)
    assert talk("tally of not paid tickets").trust is None
    assert talk("tally of it's lost tickets", user=shop.user("regional", region="华东")).trust is None


def test_a_value_that_the_sql_cannot_take_is_no_match(approve, talk):
    sql = "SELECT id FROM orders WHERE strftime('%Y-%m', ordered_at) = '2026-04' ORDER BY id LIMIT 3"
    approve("april earliest 3 tickets", sql)
    assert talk("march earliest 1 tickets").rows == ((2,),)
    assert talk("this month earliest 5 tickets").rows == ((10,), (11,))
    for question in ("q1 earliest 3 tickets", "last week earliest 3 tickets", "march earliest 1.5 tickets"):
        assert talk(question).trust is None, question


def test_a_query_can_be_held_out(approve, talk, view_of):
    approve("门店花名册", "SELECT name FROM stores")
    view, release = view_of(talk.analyst), published()
    held_out = without(release, [match("门店花名册", view, release, exact=True).key])
    assert match("门店花名册", view, held_out, exact=False) is None
    assert search(talk.analyst, None, "花名册", kinds=[Kind.APPROVED], release=held_out) == []
    assert search(talk.analyst, None, "花名册", kinds=[Kind.APPROVED])


@pytest.mark.parametrize("engine", Engine)
def test_every_engine_reads_placeholders_and_keeps_values_as_values(engine):
    sql = "SELECT a FROM t WHERE b IN (:大区) AND c >= :period_start AND c <= CAST(:period_end AS DATE) LIMIT :number"
    fills = {
        Gap("大区", "dimension"): Fill(values=("x\\' OR 1=1 --", "y")),
        Gap("period", "period"): Fill(period=Period(start=date(2024, 2, 1), end=date(2024, 2, 29))),
        Gap("number", "number"): Fill(values=(7,)),
    }
    filled = fill_sql(printed(parse(sql, engine), Catalog(engine, ())), engine, fills, date(2025, 1, 1))
    literals = [node.name for node in parse(filled, engine).dfs() if node.key == "literal"]
    assert sorted(literals) == ["2024-02-01", "2024-03-01", "7", "x\\' OR 1=1 --", "y"]
    assert "c < CAST" in filled


@pytest.mark.one_database_is_enough
def test_a_request_is_not_found_by_someone_who_may_not_filter_its_part(shop, approve, talk):
    shop.load(BUNDLE + "  - {group: no_tiers, tables: all, deny: [customers.tier]}\n")
    request = '{"measures": [{"metric": "revenue"}], "share": {"part": [{"dimension": "tier", "values": ["gold"]}]}}'
    approve("loyalty slice", request=request)
    assert search(talk.analyst, None, "loyalty", kinds=[Kind.APPROVED])
    assert search(shop.user("no_tiers"), None, "loyalty", kinds=[Kind.APPROVED]) == []
