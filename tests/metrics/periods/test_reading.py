from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from metadata.problems import Code
from metrics.definitions import NamedPeriod
from metrics.periods.calendar import Grain, Period
from metrics.periods.reading import PeriodContext, Shift, find_periods
from metrics.text import normalise

PHRASES = yaml.safe_load(Path(__file__).with_name("phrases.yaml").read_text("utf-8"))
QUESTIONS = yaml.safe_load(Path(__file__).with_name("questions.yaml").read_text("utf-8"))
SALE = NamedPeriod(names=["618"], dates={2025: ("2025-06-01", "2025-06-18"), 2026: ("2026-06-01", "2026-06-18")})
FESTIVAL = NamedPeriod(names=["春节", "Spring Festival"], dates={2026: ("2026-02-15", "2026-02-23")})
CONTEXT = PeriodContext(date(2026, 5, 13), fiscal_year_start=4, named=(SALE, FESTIVAL))
MARCH = Period(start="2024-03-01", end="2024-03-31", unit="month")


def read(text, **context):
    text = normalise(text)
    [span] = find_periods(text, replace(CONTEXT, **context))
    assert (span.start, span.end) == (0, len(text))
    return span


def days(period):
    return f"{period.start} {period.end}"


@pytest.mark.parametrize(("text", "meaning"), [(text, key) for key, texts in PHRASES.items() for text in texts])
def test_phrase(text, meaning):
    span = read(text)
    assert (span.problem.code if span.problem else days(span.period)) == meaning


@pytest.mark.parametrize(("question", "expected"), QUESTIONS.items())
def test_question(question, expected):
    text = normalise(question)
    spans = find_periods(text, CONTEXT)
    assert {text[s.start : s.end]: s.problem.code if s.problem else s.period.start for s in spans} == expected


@pytest.mark.parametrize(
    ("text", "unit", "units"),
    [
        ("H1", Grain.MONTH, 6),
        ("last 7 days", Grain.DAY, 7),
        ("this month", Grain.MONTH, 1),
        ("年初至今", Grain.YEAR, 1),
        ("2025-03-01 to 2025-05-31", Grain.MONTH, 3),
        ("Q1 to Q3 2025", Grain.QUARTER, 3),
        ("FY25", Grain.MONTH, 12),
        ("March 3 to 20", None, 1),
    ],
)
def test_units(text, unit, units):
    period = read(text).period
    assert (period.unit, period.units) == (unit, units)


@pytest.mark.parametrize(
    ("text", "shift", "alone", "after_march"),
    [
        ("去年同期", Shift(Grain.YEAR), "2025-01-01 2025-05-13", "2023-03-01 2023-03-31"),
        ("same month last year", Shift(Grain.YEAR), "2025-05-01 2025-05-13", "2023-03-01 2023-03-31"),
        ("上月同期", Shift(Grain.MONTH), "2026-04-01 2026-04-13", "2024-02-01 2024-02-29"),
        ("the month before", Shift(Grain.MONTH), "2026-04-01 2026-04-30", "2024-02-01 2024-02-29"),
        ("a year earlier", Shift(Grain.YEAR), "2025-01-01 2025-12-31", "2023-03-01 2023-03-31"),
        ("前一天", Shift(Grain.DAY), "2026-05-12 2026-05-12", "2024-02-29 2024-02-29"),
        ("上期", Shift(None), None, "2024-02-01 2024-02-29"),
    ],
)
def test_steps_back_from_another_period(text, shift, alone, after_march):
    span = read(text)
    assert span.relative == shift
    assert (span.period and days(span.period)) == alone
    assert days(read(text, previous=MARCH).period) == after_march


@pytest.mark.parametrize(
    ("text", "day", "is_point", "open_start", "within"),
    [
        ("月底", "2026-04-30", True, False, "2026-04-01 2026-04-30"),
        ("end of March", "2026-03-31", True, False, "2026-03-01 2026-03-31"),
        ("去年年末", "2025-12-31", True, False, "2025-01-01 2025-12-31"),
        ("截至3月底", "2026-03-31", True, True, "2026-03-01 2026-03-31"),
        ("as of May", "2026-05-13", True, True, "2026-05-01 2026-05-31"),
        ("until March", "2026-03-31", False, True, "2026-03-01 2026-03-31"),
        ("before January", "2025-12-31", False, True, "2026-01-01 2026-01-31"),
    ],
)
def test_points_and_open_starts(text, day, is_point, open_start, within):
    span = read(text)
    assert days(span.period) == f"{day} {day}"
    assert (span.is_point, span.open_start, days(span.within)) == (is_point, open_start, within)


@pytest.mark.parametrize("text", ["最近", "recently", "lately"])
def test_vague_words_get_a_default(text):
    assert read(text).vague
    assert read(text).period == read("last 30 days").period
    assert not read("last 30 days").vague


@pytest.mark.parametrize("text", ["all time", "ever", "有史以来", "历史累计", "不限时间"])
def test_all_time(text):
    assert (read(text).all_time, read(text).period) == (True, None)


def test_a_follow_up_stays_in_the_year_and_month_under_discussion():
    assert days(read("Q3", year=2024).period) == "2024-07-01 2024-09-30"
    assert days(read("15号", year=2024, previous=MARCH).period) == "2024-03-15 2024-03-15"
    assert days(read("last month", year=2024, previous=MARCH).period) == "2026-04-01 2026-04-30"
    assert not read("Q3", year=2024).year_given
    assert read("Q3 2024").year_given


def test_an_ambiguous_date_names_both_readings():
    assert read("03/04/2025").problem.message == '"03/04/2025" could mean 2025-03-04 or 2025-04-03.'


def test_a_fiscal_year_must_be_defined():
    assert read("FY25", fiscal_year_start=None).problem.code is Code.UNANSWERABLE
    assert days(read("FY25", fiscal_year_start=1).period) == "2025-01-01 2025-12-31"


def test_old_dates_do_not_stand_in_for_a_named_period_that_is_due():
    assert days(read("618", today=date(2027, 5, 1)).period) == "2026-06-01 2026-06-18"
    assert read("618", today=date(2027, 7, 1)).problem.message == "618 has no dates for 2027."


DAYS = st.dates(date(1990, 1, 1), date(2080, 1, 1))


@given(DAYS, st.integers(0, 900), st.sampled_from(["%Y-%m-%d", "%Y年%m月%d日", "%B %d, %Y", "%d %b %Y", "%Y/%m/%d"]))
def test_any_written_range_is_read_back(start, length, form):
    end = start + timedelta(length)
    assert days(read(f"from {start:{form}} to {end:{form}}").period) == f"{start} {end}"


@given(DAYS, st.integers(1, 52))
def test_a_bare_week_is_the_latest_iso_week_that_has_begun(today, week):
    mondays = (date.fromisocalendar(today.year + step, week, 1) for step in (-2, -1, 0, 1))
    assert read(f"week {week}", today=today).period.start == max(day for day in mondays if day <= today)


@pytest.mark.parametrize("text", ["从" * 990 + "1月到2月" + "止" * 990, "the month of " * 150 + "may", "9" * 2000])
def test_long_repetition_is_not_nested_without_end(text):
    assert all(span.end - span.start < 200 for span in find_periods(text, CONTEXT))
