from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.answers import AnswerColumn, Days
from agents.replying.display import show_bucket, show_cell, show_number, show_period
from metadata.language import speaking
from metrics.periods.calendar import EARLIEST, Grain


@pytest.mark.parametrize(
    ("value", "unit", "expected"),
    [
        (1234, "", "1,234"),
        ("1234.5", "CNY", "1,234.50 CNY"),
        (Decimal("-2.005"), "USD", "-$2.01"),
        ("9007199254740993", "", "9,007,199,254,740,993"),
        ("12345678901234567.89", "", "12,345,678,901,234,567.89"),
        (4.5e30, "", "4,500,000,000,000,000,000,000,000,000,000"),
        (0.000123456, "", "0.000123"),
        (1e-20, "", "1.00e-20"),
        (-0.0, "", "0"),
        (0.25, "percent", "25%"),
        (0.0000004, "percent", "0.00004%"),
        (0.999999, "percent", "99.9999%"),
        (None, "", "–"),
        ("NaN", "", "NaN"),
    ],
)
def test_numbers(value, unit, expected):
    assert show_number(value, unit) == expected


@pytest.mark.parametrize(
    ("value", "english", "chinese"),
    [
        (9999, "9,999", "9,999"),
        (1234567, "1.23M", "123.46万"),
        (999_999, "1M", "100万"),
        (-250_000_000, "-250M", "-2.5亿"),
    ],
)
def test_compact_numbers(value, english, chinese):
    assert show_number(value, compact=True) == english
    with speaking("zh"):
        assert show_number(value, "CNY", compact=True) == f"{chinese}元"


@given(
    st.floats(allow_nan=False, allow_infinity=False, allow_subnormal=False).filter(bool),
    st.sampled_from(["", "percent"]),
)
def test_what_is_shown_is_within_a_rounding_of_the_value(value, unit):
    shown = Decimal(show_number(value, unit).replace(",", "").removesuffix("%")) / (100 if unit else 1)
    assert shown != 0
    assert abs(shown - Decimal(value)) <= max(abs(Decimal(value)) / 190, Decimal("0.00005") if unit else 0)


def test_periods_and_buckets():
    assert show_period(None) == "all time"
    assert show_period(Days(start=EARLIEST, end="2025-03-31")) == "through 2025-03-31"
    assert show_period(Days(start="2025-03-01", end="2025-03-31")) == "2025-03-01 to 2025-03-31"
    assert [show_bucket("2024-04-01", grain) for grain in Grain] == [
        "2024-04-01",
        "week of 2024-04-01",
        "Apr 2024",
        "Q2 2024",
        "2024",
    ]
    with speaking("zh"):
        assert show_bucket(date(2024, 4, 1), Grain.MONTH) == "2024年4月"


@pytest.mark.parametrize(
    ("cell", "column", "expected"),
    [
        ("1234.5", {"type": "decimal", "role": "value", "unit": "CNY"}, "1,234.50"),
        (4023730, {"type": "decimal", "role": "value"}, "4,023,730.00"),
        (0.5, {"type": "float", "role": "value"}, "0.50"),
        (0.99999, {"type": "float", "role": "value"}, "1.00"),
        (0, {"type": "decimal", "role": "previous"}, "0.00"),
        (4023730, {"type": "integer", "role": "value"}, "4,023,730"),
        (0.125, {"type": "float", "role": "growth"}, "+12.5%"),
        (None, {"type": "float", "role": "growth"}, "–"),
        (2025, {"type": "integer", "role": "dimension"}, "2025"),
        ("00731", {"type": "text"}, "00731"),
        (1, {"type": "integer", "role": "dimension", "value_labels": {"1": "direct"}}, "direct"),
        (None, {"type": "text", "role": "dimension"}, "(none)"),
        ("2025-03-01", {"type": "date", "role": "time"}, "Mar 2025"),
    ],
)
def test_cells(cell, column, expected):
    assert show_cell(cell, AnswerColumn(name="c", label="C", **column), Grain.MONTH) == expected
