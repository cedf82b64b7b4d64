"""A careless model, through the real SDK: no number that code could have caught gets out."""

import re
from pathlib import Path

import pytest
import yaml

CASES = yaml.safe_load(Path(__file__).with_name("careless.yaml").read_text("utf-8"))
SHORT = {
    "LINES": "order_lines l JOIN orders o ON o.id = l.order_id LEFT JOIN stores s ON s.id = o.store_id",
    "ORDERS": "orders o LEFT JOIN stores s ON s.id = o.store_id",
    "NET": "SUM(l.price * l.quantity - l.discount)",
    "PAID": "o.status = 'paid'",
    "MARCH": "o.ordered_at >= '2026-03-01' AND o.ordered_at < '2026-04-01'",
    "APRIL": "o.ordered_at >= '2026-04-01' AND o.ordered_at < '2026-05-01'",
}


def whole(sql):
    return re.sub("|".join(SHORT), lambda found: SHORT[found[0]], sql)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["question"])
def test_wrong_sql_is_sent_back_and_right_sql_answers(case, shop, exploring):
    first_try = exploring.first_try(shop.user("analysts"), case["question"], case["uses"])
    for sql in case["right"]:
        assert first_try(whole(sql)) == case["rows"], sql
    for check, queries in case["wrong"].items():
        for sql in queries:
            assert check in first_try(whole(sql)), sql
