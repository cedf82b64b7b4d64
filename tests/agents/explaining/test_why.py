from datetime import UTC, date, datetime, timedelta

import pytest

from agents.explaining import why
from metadata.lineage.recording import RunEntry, TaskEntry, record_tasks
from metadata.models import AuditEntry
from metrics.attribution import probing
from tests.shop import BUNDLE

MORE = """\
  - name: line_value
    names: [line value]
    calibers:
      - {name: mean, level: company_standard, dataset: order_lines, aggregate: AVG(price * quantity), time: order_date}
  - name: kept_share
    names: [kept share]
    calibers: [{name: all, level: company_standard, formula: revenue / revenue.gross}]
  - name: top_price
    names: [dearest price]
    calibers:
      - {name: most, level: company_standard, dataset: order_lines, aggregate: MAX(price), time: order_date}

terms:"""


def said(answer):
    return "\n".join(each.text for section in answer.explanation.sections for each in section.statements)


def steps(answer):
    chart = answer.explanation.chart
    first, *between, last = chart.series[0].values
    assert first + sum(between) == last
    return dict(zip(chart.labels[1:-1], between, strict=True))


def test_a_change_is_split_exactly_with_groups_that_came_and_went(talk):
    answer = talk("why did revenue rise last month by product")
    assert answer.rows == ((255, 150, 0.7),)
    assert steps(answer) == {"绿豆糕": 45, "Teapot": 40, "Oolong": 30, "Green Tea": -10}
    assert steps(talk("why did revenue rise last month by city")) == {
        "杭州市": 70,
        "Shanghai": 40,
        "广州市": -15,
        "(none)": 10,
    }
    gone = talk("why did revenue fall in May by category")
    assert steps(gone) == {"teaware": 40, "tea leaves": -60}
    assert len(gone.explanation.sections[1].statements[0].queries) == 1
    assert steps(talk("why did revenue fall last month by store, compared with March 2025"))["外滩店"] == 30


def test_a_group_with_no_rows_any_more_keeps_its_part(shop, talk):
    shop.run("DELETE FROM orders WHERE id = 7")
    assert steps(talk("why did revenue rise last month by region")) == {"East": 110, "South": -60, "(none)": 10}


def test_the_leading_group_is_drilled_and_each_finding_has_its_query(talk):
    _loads, whole, inside = talk("why did revenue rise last month").explanation.sections
    assert inside.title.startswith("Inside")
    assert all(each.queries for each in (*whole.statements, *inside.statements))


@pytest.mark.parametrize(
    ("question", "corrects"), [("上个月销售额为什么跌了", True), ("上个月销售额为什么涨了", False)]
)
def test_the_asker_is_corrected(talk, question, corrects):
    assert talk(question).text.startswith("实际上并没有下降") is corrects


def test_a_ratio_has_factors_mix_and_rate(shop, talk):
    answer = talk("why did average order value fall last month by channel")
    assert sum(steps(answer).values()) == -11.25
    assert "orders went from 2 to 4, which gave -50.63 CNY" in said(answer)
    assert "(mix) gave 0 CNY, and their own rates gave -11.25 CNY" in said(answer)
    shop.load(BUNDLE.replace("\nterms:", MORE))
    assert "(mix)" in said(talk("why did line value change last month by category"))
    assert "(mix)" in said(talk("why did kept share change last month by category"))


def test_what_does_not_add_up_says_so(shop, talk):
    answer = talk("why did paying customers rise last month by channel")
    assert "does not add up" not in said(answer)
    shop.run("UPDATE orders SET customer_id = 1 WHERE id = 4")
    answer = talk("why did paying customers change last month by channel")
    assert "does not add up over channel" in said(answer)
    assert steps(answer)["Overlap between groups"] == -1
    shop.load(BUNDLE.replace("\nterms:", MORE))
    answer = talk("why did the dearest price change last month")
    assert ("cannot be shared out" in answer.text, answer.explanation.chart) == (True, None)


def test_a_cut_result_never_makes_the_total(talk, monkeypatch):
    monkeypatch.setattr(why, "MOST_ROWS", 2)
    answer = talk("why did revenue rise last month by product")
    assert steps(answer) == {"Teapot": 40, "Oolong": 30, "All others": 35}
    assert "only the groups that moved most" in said(answer)


def test_a_cut_result_keeps_the_groups_that_fell_to_nothing(shop, talk, monkeypatch):
    shop.run("INSERT INTO products VALUES (5, 'Kettle', '茶具', 40)")
    shop.run("INSERT INTO order_lines VALUES (2, 5, 3, 100, 0), (2, 99, 1, 200, 0)")
    monkeypatch.setattr(why, "MOST_ROWS", 2)
    found = steps(talk("why did revenue fall last month by product"))
    assert (found["Kettle"], found["(none)"], found["Green Tea"]) == (-300, -200, -10)


def test_a_cut_result_keeps_the_groups_that_are_new(talk, monkeypatch):
    monkeypatch.setattr(why, "MOST_ROWS", 3)
    found = steps(talk("why did revenue rise last month by product"))
    assert (found.get("Teapot"), found.get("绿豆糕")) == (40, 45)


def test_the_queries_are_bounded(talk, monkeypatch):
    monkeypatch.setattr(probing, "MOST_QUERIES", 4)
    assert "Not checked" in said(talk("why did revenue rise last month"))
    assert AuditEntry.objects.filter(purpose="question").count() == 5


def test_a_failed_load_comes_first_until_it_is_rerun(shop, talk):
    def run(status, hour):
        entry = RunEntry(status=status, started_at=datetime(2026, 4, 19, hour, tzinfo=UTC), data_date=date(2026, 4, 18))
        record_tasks(shop.source, [TaskEntry(name="raw", runs=[entry])])
        return talk("why did revenue rise last month")

    record_tasks(shop.source, [TaskEntry(name="raw"), TaskEntry(name="load", tables=["orders"], depends_on=["raw"])])
    failed = run("failed", 1)
    assert failed.text.startswith("The data may be incomplete") and "skipped for 2026-04-18" in said(failed)
    assert "2026-04-18" not in said(run("succeeded", 2))


def test_a_day_with_no_rows_is_noticed(shop, talk):
    days = [f"2026-02-{day:02}" for day in range(2, 16) if day != 11]
    rows = ", ".join(f"({100 + at}, 1, 1, 1, 'paid', '{day} 10:00:00', 0)" for at, day in enumerate(days))
    shop.run(f"INSERT INTO orders VALUES {rows}")
    assert "There is nothing for 2026-02-11," in said(talk("why did orders fall in week 7"))


def test_empty_days_are_no_news_where_the_earlier_period_had_as_many(shop, talk):
    days = [date(2025, 9, 1) + timedelta(at) for at in range(61)]
    kept = [day for day in days if day not in (date(2025, 9, 9), date(2025, 9, 18), date(2025, 10, 17))]
    rows = ", ".join(f"({100 + at}, 1, 1, 1, 'paid', '{day} 10:00:00', 0)" for at, day in enumerate(kept))
    shop.run(f"INSERT INTO orders VALUES {rows}")
    assert "There is nothing for" not in said(talk("why did orders rise in October 2025"))
    shop.run("DELETE FROM orders WHERE id IN (150, 151)")
    assert "There is nothing for 2025-10-17" in said(talk("why did orders rise in October 2025"))


def test_it_keeps_to_the_askers_access(shop, talk):
    answer = talk("why did revenue rise last month", user=shop.user("regional", region="华东"))
    assert answer.rows[0][:2] == (200, 90)
    assert not any(hidden in answer.model_dump_json() for hidden in ("广州", "珠江", "South"))


def test_follow_ups_go_on_explaining_until_they_ask_for_a_table(talk):
    assert talk("revenue in East last month", "why?").rows[0][:2] == (200, 90)
    other = talk("why did revenue in East rise last month", "what about South?")
    assert other.rows[0][:2] == (45, 60) and other.explanation
    assert talk("why did revenue rise last month", "by channel").explanation is None


def test_with_nothing_before_there_is_no_change_to_explain(talk):
    answer = talk("why did revenue rise in March 2025")
    assert ("no change to explain" in answer.text, answer.explanation.chart) == (True, None)
