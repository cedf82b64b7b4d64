import json

import pytest
from django.template.loader import render_to_string
from pydantic import ValidationError

from agents.charting.spec import Chart, Series


def chart(kind, *values, **more):
    labels = [f"label {at}" for at in range(len(values))]
    return Chart(**{"kind": kind, "title": "t", "labels": labels, "series": [Series(name="s", values=values)]} | more)


@pytest.mark.parametrize(
    ("value", "unit", "shown"),
    [
        (9007199254740993, "", "9,007,199,254,740,993"),
        ("12345678901234567.89", "CNY", "12,345,678,901,234,567.89 CNY"),
        ("1234567890123456789012345678901234.5", "", "1,234,567,890,123,456,789,012,345,678,901,234.5"),
        (4.5e30, "", "4,500,000,000,000,000,000,000,000,000,000"),
        (0.123456789, "percent", "12.3456789%"),
        (None, "", "–"),
    ],
)
def test_tooltips_lose_no_digit(value, unit, shown):
    assert json.loads(chart("bars", value, unit=unit).drawing)["series"][0]["exact"] == [shown]


@pytest.mark.parametrize(
    ("kind", "refused", "drawn"),
    [
        ("share", (3, -1), (3, 0)),
        ("share", (0, None), (1, None)),
        ("figure", (1, 2, 3), (1, 2)),
        ("waterfall", (10, -3, 8), (10, -3, 7)),
        ("waterfall", (10, None, 10), (0.1, 0.2, 0.1 + 0.2)),
        ("line", ("NaN", 1), (None, 1)),
        ("line", ("1e400",), ("1e200",)),
    ],
)
def test_a_chart_that_would_mislead_is_refused(kind, refused, drawn):
    with pytest.raises(ValidationError):
        chart(kind, *refused)
    assert chart(kind, *drawn).kind == kind


def test_values_must_match_labels():
    with pytest.raises(ValidationError, match="one value for each label"):
        chart("bars", 1, 2, labels=["only"])


def test_a_waterfall_floats_its_steps():
    (series,) = json.loads(chart("waterfall", 10, -3, 1, 8).drawing)["series"]
    assert series["data"] == [[0, 10], [10, 7], [7, 8], [0, 8]]
    assert series["tones"] == ["quiet", "bad", "good", "quiet"]


@pytest.mark.parametrize(
    ("values", "more", "change"),
    [
        ((-50, -100), {"higher_is_better": True}, ("+50%", "good")),
        ((0.12, 0.1), {"unit": "percent", "higher_is_better": False}, ("+2 pts", "bad")),
        ((5, 0), {}, ("+5", "quiet")),
        ((5, None), {}, None),
    ],
)
def test_a_figure_tells_its_change(values, more, change):
    assert chart("figure", *values, **more).change == change


def test_labels_stay_text():
    page = render_to_string("chart.html", {"chart": chart("bars", 1, labels=['"><script>x</script>'])})
    assert "<script" not in page
    assert '<th scope="row">&quot;&gt;&lt;script&gt;' in page
