import pytest

from metrics.reach import MetricReach
from tests.metrics.compiler.company import DEFINITIONS

REACH = MetricReach(DEFINITIONS)


@pytest.mark.parametrize(
    ("metric", "dimension", "joins"),
    [
        ("revenue", "category", 0),
        ("revenue", "region", 2),
        ("target", "region", 0),
        ("order_value", "region", 3),
        ("kept_rate", "channel", 3),
        ("orders", "category", None),
        ("order_value", "category", None),
        ("attainment", "store", None),
    ],
)
def test_joins_from_a_metric_to_a_dimension(metric, dimension, joins):
    assert REACH.reach(metric, dimension) == joins


def test_a_formula_reaches_what_all_of_its_operands_do():
    assert [name for name in DEFINITIONS.dimension if REACH.reach("attainment", name) is not None] == ["region"]


def test_time_dimensions_are_found_through_formulas():
    assert REACH.time_dimensions("kept_rate") == {"ordered", "refunded"}
    assert REACH.time_dimensions("members") == set()
