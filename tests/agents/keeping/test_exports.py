from datetime import date

import pytest
from django.core.cache import cache
from python_calamine import CalamineWorkbook

from agents.keeping import exports
from agents.replying.replies import trust_label
from metadata.models import AuditEntry
from metadata.problems import Refusal
from tests.shop import BUNDLE

pytestmark = pytest.mark.one_database_is_enough


def lines(user, answer):
    with exports.export(user, answer.turn, "csv").file as file:
        return file.read().decode("utf-8-sig").splitlines()


def test_a_workbook_has_labels_units_dates_and_its_origin(user, asked):
    name, file = exports.export(user, asked("2026年4月华东每月各渠道销售额占比").turn, "xlsx")
    with file:
        book = CalamineWorkbook.from_filelike(file)
        rows, origin = (
            book.get_sheet_by_name(sheet, load_merged_cells=False).to_python() for sheet in book.sheet_names
        )
    assert name.startswith("销售额") and name.endswith("20260401-20260430.xlsx")
    assert "销售额 (元)" in rows[0]
    assert sorted(rows[1:]) == [[date(2026, 4, 1), "到店", 70, 0.35], [date(2026, 4, 1), "线上", 130, 0.65]]
    told = "\n".join(text for _name, text in origin)
    for part in ("2026年4月华东每月", "after discounts", "2026-04-30", "大区为华东", "SUM(", user.username):
        assert part in told


def test_every_row_is_exported_up_to_the_limit(shop, user, asked, monkeypatch):
    shop.run(
        "WITH RECURSIVE n(i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < 1329) "
        "INSERT INTO orders SELECT i, 1, 1, 1, 'paid', '2026-02-03 10:00:00', 0 FROM n"
    )
    answer = asked("2026年2月订单数明细")
    assert answer.truncated
    monkeypatch.setattr(exports, "MOST_EXPORTED", 1230)
    assert len(lines(user, answer)) == 1 + 1230
    entry = AuditEntry.objects.get(purpose="export")
    assert (entry.username, entry.row_count) == (user.username, 1230)
    monkeypatch.setattr(exports, "MOST_EXPORTED", 1229)
    with pytest.raises(Refusal, match="1,229"):
        lines(user, answer)


def test_an_export_needs_the_turn_and_the_access_that_it_had(shop, user, asked):
    answer = asked("revenue last month")
    assert lines(user, answer) == ["revenue (CNY)", "255"]
    with pytest.raises(Refusal, match="no answered turn"):
        lines(shop.user(is_superuser=True), answer)
    user.groups.clear()
    with pytest.raises(Refusal, match="access has changed"):
        lines(user, answer)


def test_an_export_counts_toward_the_rate_limit(user, asked, settings):
    settings.ASKDATA_USER_RATE_LIMIT = 2
    answer = asked("revenue last month")
    assert lines(user, answer)
    with pytest.raises(Refusal) as refused:
        lines(user, answer)
    assert refused.value.problem.code == "RATE_LIMITED"


def test_an_exploratory_answer(user, explored):
    assert lines(user, explored) == ["status,n", "cancelled,1", "paid,9"]


def test_an_approved_answer_for_someone_who_may_not_run_sql(shop, asked, approve):
    approve("the estate", "SELECT name, area FROM stores ORDER BY id")
    east = shop.user("regional", region="华东")
    assert lines(east, asked("the estate", by=east)) == ["name,area", "外滩店,120", "西湖店,60"]


def test_an_approved_request_is_exported_as_verified(user, asked, approve):
    approve("all tickets", request='{"measures": [{"metric": "order_count"}]}', note="As finance counts them.")
    for question, trust in (("all tickets", "verified"), ("orders", "governed")):
        answer = asked(question)
        with exports.export(user, answer.turn, "xlsx").file as file:
            origin = dict(
                CalamineWorkbook.from_filelike(file).get_sheet_by_index(1, load_merged_cells=False).to_python()
            )
        assert (answer.trust, origin["Trust"]) == (trust, trust_label(trust))
        assert (origin.get("Note") == "As finance counts them.") == (trust == "verified")


def test_an_export_is_refused_where_a_new_release_would_change_its_figures(shop, user, asked):
    revenue, orders = asked("revenue last month"), asked("orders last month")
    shop.load(BUNDLE.replace("SUM(price * quantity - discount)", "SUM(price * quantity - 2 * discount)"))
    assert lines(user, orders)[1] == "4"
    with pytest.raises(Refusal, match="Ask again"):
        lines(user, revenue)


def test_an_export_has_the_caliber_that_was_chosen(user, asked):
    assert lines(user, asked("active customers by region in April 2026", "ordering customers"))[1] == "East,3"


def test_an_export_does_not_take_in_days_that_were_loaded_since(shop, user, asked):
    answer = asked("revenue this month vs last month")
    assert (answer.period.end, lines(user, answer)[1][:8]) == (date(2026, 5, 12), "110,130,")
    shop.run(
        "INSERT INTO orders VALUES (12, 1, 1, 1, 'paid', '2026-05-13 08:00:00', 0);"
        "INSERT INTO order_lines VALUES (12, 1, 1, 10, 0)"
    )
    cache.clear()
    with pytest.raises(Refusal, match="Ask again"):
        lines(user, answer)
