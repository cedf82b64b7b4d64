"""Which days a request reads. The company's today is Wednesday 2025-03-12.

Orders lag by two days, the last visit was on 03-11 and the last refund on 03-09.
"""

from datetime import date

import pytest

from metadata.problems import Refusal


def period(text):
    start, end, *unit = text.split()
    return {"start": start, "end": end, "unit": unit[0] if unit else None, "units": int(unit[1]) if unit[1:] else 1}


def shown(days):
    return days and f"{days.start} {days.end}"


THIS_MONTH, THIS_YEAR = "2025-03-01 2025-03-12 month", "2025-01-01 2025-03-12 year"
BEFORE, YOY = {"against": "previous"}, {"against": "year"}


@pytest.mark.parametrize(
    ("metric", "asked", "read"),
    [
        ("footfall", THIS_MONTH, "2025-03-01 2025-03-12"),
        ("footfall", "2025-03-01 2025-03-31 month", "2025-03-01 2025-03-31"),
        ("orders", THIS_MONTH, "2025-03-01 2025-03-10"),
        ("target", THIS_YEAR, "2025-01-01 2025-12-31"),
        ("target", "2025-02-01 2025-03-12", "2025-02-01 2025-03-31"),
        ("rent", THIS_YEAR, "2025-01-01 2025-03-31"),
        ("rent", "2025-01-01 2025-12-31 year", "2025-01-01 2025-03-31"),
        ("attainment", THIS_YEAR, "2025-01-01 2025-03-12"),
        ("recent_buyers", "2025-02-01 2025-02-28 month", "2025-01-30 2025-02-28"),
        ("recent_buyers", None, "2025-02-09 2025-03-10"),
        ("revenue_to_date", "2025-02-10 2025-02-10 day", "2025-02-01 2025-02-10"),
        ("recent_footfall", None, "2025-02-01 2025-02-28"),
        ("recent_footfall", THIS_MONTH, "2025-03-01 2025-03-12"),
        ("footfall", None, None),
    ],
)
def test_the_days_that_are_read(local_company, metric, asked, read):
    answer = local_company.ask(measures=[{"metric": metric}], period=asked and period(asked))
    assert shown(answer.compiled.period) == read


@pytest.mark.parametrize(
    ("metric", "asked", "comparison", "end", "previous"),
    [
        ("revenue", THIS_MONTH, BEFORE, "2025-03-12", "2025-02-01 2025-02-12"),
        ("footfall", THIS_MONTH, BEFORE, "2025-03-11", "2025-02-01 2025-02-11"),
        ("orders", THIS_YEAR, YOY, "2025-03-10", "2024-01-01 2024-03-10"),
        ("refunds", "2025-03-01 2025-03-31 month", BEFORE, "2025-03-09", "2025-02-01 2025-02-09"),
        ("footfall", "2025-03-10 2025-03-12 week", BEFORE, "2025-03-11", "2025-03-03 2025-03-04"),
        ("footfall", "2025-02-01 2025-02-28 month", BEFORE, "2025-02-28", "2025-01-01 2025-01-31"),
        ("footfall", "2025-02-01 2025-02-28", BEFORE, "2025-02-28", "2025-01-01 2025-01-31"),
        ("footfall", "2025-02-01 2025-02-28 day 28", BEFORE, "2025-02-28", "2025-01-04 2025-01-31"),
        ("footfall", "2025-02-05 2025-02-14", BEFORE, "2025-02-14", "2025-01-26 2025-02-04"),
        ("footfall", "2024-07-01 2024-12-31 month 6", BEFORE, "2024-12-31", "2024-01-01 2024-06-30"),
        ("footfall", "2024-04-30 2024-04-30 day", BEFORE | {"unit": "month"}, "2024-04-30", "2024-03-30 2024-03-30"),
        ("footfall", THIS_MONTH, "2025-01-01 2025-01-31 month", "2025-03-11", "2025-01-01 2025-01-11"),
        ("footfall", THIS_MONTH, "2024-01-01 2024-12-31 year", "2025-03-11", "2024-01-01 2024-12-31"),
        ("target", THIS_YEAR, YOY, "2025-12-31", "2024-01-01 2024-12-31"),
        ("rent", THIS_YEAR, YOY, "2025-03-31", "2024-01-01 2024-03-31"),
    ],
)
def test_the_days_that_are_compared(local_company, metric, asked, comparison, end, previous):
    if isinstance(comparison, str):
        comparison = {"against": "period", "period": period(comparison)}
    compiled = local_company.ask(measures=[{"metric": metric}], period=period(asked), comparison=comparison).compiled
    assert (str(compiled.period.end), shown(compiled.previous_period)) == (end, previous)


def test_an_unfinished_quarter_is_not_stretched_at_a_months_end(local_company):
    asked = {"period": period("2024-04-01 2024-04-30 quarter"), "comparison": BEFORE, "today": date(2024, 4, 30)}
    compiled = local_company.ask(measures=[{"metric": "footfall"}], **asked).compiled
    assert shown(compiled.previous_period) == "2024-01-01 2024-01-30"


def test_all_time_overrides_a_default_period(local_company):
    usual, ever = (local_company.ask(measures=[{"metric": "recent_footfall"}], all_time=flag) for flag in (False, True))
    assert ever.rows == local_company.ask(measures=[{"metric": "footfall"}]).rows != usual.rows
    assert "usual" in usual.compiled.notes[0]


def test_a_daily_average_over_all_time_counts_the_days_that_have_been_loaded(local_company):
    answer = local_company.ask(measures=[{"metric": "footfall"}, {"metric": "footfall", "daily_average": True}])
    ((total, average),) = answer.rows
    assert answer.compiled.period is None or answer.compiled.period.end == date(2025, 3, 11)
    assert total / average == pytest.approx((date(2025, 3, 11) - date(2023, 11, 1)).days + 1, abs=3)


def test_a_series_over_all_time_compares_its_unfinished_bucket_day_for_day(local_company):
    measures = [{"metric": "footfall"}]
    series = local_company.ask(measures=measures, grain="month", comparison=BEFORE).rows
    assert series[0][2] is None
    assert series[2][2] == series[1][1]
    assert series[-1][1:] == local_company.ask(measures=measures, period=period(THIS_MONTH), comparison=BEFORE).rows[0]


def test_days_that_are_left_out_are_mentioned(local_company):
    compiled = local_company.ask(measures=[{"metric": "orders"}]).compiled
    assert compiled.data_through == date(2025, 3, 10)
    assert "2025-03-10" in compiled.notes[0]
    assert not local_company.ask(measures=[{"metric": "orders"}], period=period("2025-03-01 2025-03-10")).compiled.notes


def test_dates_are_looked_up_only_when_a_number_depends_on_them(local_company):
    def look_ups(asked, **fields):
        before = local_company.look_ups
        local_company.ask(measures=[{"metric": "order_value"}], period=period(asked), **fields)
        return local_company.look_ups - before

    assert look_ups(THIS_MONTH) == look_ups("2025-02-01 2025-02-28 month", comparison=BEFORE) == 0
    assert look_ups(THIS_MONTH, comparison=BEFORE) == 1


@pytest.mark.parametrize(
    ("metric", "refused", "answered", "fields", "reason"),
    [
        ("orders", "2025-03-11 2025-03-12", "2025-03-10 2025-03-12", {}, "No day"),
        ("refunds", "2025-03-10 2025-03-12 week", THIS_MONTH, {"comparison": BEFORE}, "ends on 2025-03-09"),
        ("members", THIS_YEAR, None, {}, "current figure"),
        ("target", "2025-01-10 2025-02-28", "2025-01-01 2025-02-28", {}, "part of a month"),
        ("attainment", "2025-03-01 2025-03-11", THIS_MONTH, {}, "part of a month"),
        ("rent", "2025-03-01 2025-03-12 day 12", THIS_MONTH, {}, "part of a month"),
        ("orders", None, THIS_MONTH, {"comparison": YOY}, "say which period"),
        ("orders", "1900-01-01 2025-02-28", "2025-01-01 2025-02-28", {"comparison": BEFORE}, "say which period"),
        ("orders", THIS_YEAR, THIS_MONTH, {"comparison": BEFORE | {"unit": "month"}}, "overlap"),
        ("orders", "1000-01-01 1000-01-31", "1001-01-01 1001-01-31", {"comparison": YOY}, "too far"),
        ("recent_buyers", "2023-01-01 2024-12-31", "2024-12-01 2024-12-31", {"grain": "day"}, "at most 400"),
    ],
)
def test_periods_that_are_declined(local_company, metric, refused, answered, fields, reason):
    with pytest.raises(Refusal, match=reason):
        local_company.ask(measures=[{"metric": metric}], period=refused and period(refused), **fields)
    assert local_company.ask(measures=[{"metric": metric}], period=answered and period(answered), **fields).rows


def test_a_count_is_not_zero_on_a_day_that_was_not_read(local_company):
    measures = [{"metric": "orders"}, {"metric": "footfall"}]
    rows = local_company.ask(measures=measures, period=period("2025-03-10 2025-03-11"), grain="day").rows
    assert [(day.day, orders is None) for day, orders, _footfall in rows] == [(10, False), (11, True)]


def test_a_difference_has_no_figure_on_a_day_that_one_side_did_not_read(local_company):
    asked = {"period": period(THIS_MONTH), "grain": "day", "comparison": YOY}
    rows = local_company.ask(measures=[{"metric": "net_revenue"}], **asked).rows
    assert {(day.day > 9, net is None) for day, net, *_ in rows} == {(False, False), (True, True)}
