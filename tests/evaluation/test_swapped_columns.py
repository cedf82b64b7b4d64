"""The right figures under the wrong headings are a wrong answer."""

import pytest
from django.core.management import CommandError

from agents.answers import Answer, AnswerColumn
from agents.asking import ask
from evaluation.models import GoldenCase, Run, RunKind
from evaluation.runs.layouts import Layout
from tests.evaluation.golden import REWORDED, add_cases, command, run_now, verdicts
from tests.shop import BUNDLE

pytestmark = pytest.mark.one_database_is_enough

BOTH = "paying customers and orders"
# Its names mislead, and its order is not the answer's.
REFERENCE = """
SELECT COUNT(*) AS active_customers, COUNT(DISTINCT customer_id) AS n FROM orders
WHERE status = 'paid' AND is_deleted = 0
"""
SWAPPED_REASON = "both: Wrong. The values are the same, but under other headings."


def swapped(one, other):
    return BUNDLE.replace(one, "@").replace(other, one).replace("@", other)


PAID = "\n        filter: status = 'paid'"
DEFINITIONS = swapped(f"COUNT(*){PAID}", f"COUNT(DISTINCT customer_id){PAID}")
RELABELLED = ("[orders, 订单数]", "[paid orders, orders, 订单数]")


@pytest.fixture
def shop(shop):
    add_cases(shop, both={"turns": [BOTH], "sql": REFERENCE})
    return shop


@pytest.mark.parametrize("was_run", [False, True])
def test_swapped_definitions_block_and_a_new_label_or_name_does_not(shop, was_run):
    if was_run:
        command("evaluate")
    for bundle in (DEFINITIONS, DEFINITIONS.replace(*RELABELLED)):
        with pytest.raises(CommandError, match=rf"got worse: 1\.\nshop {SWAPPED_REASON}"):
            shop.load(bundle)
    assert "1 passed" in shop.load(BUNDLE.replace(*RELABELLED))
    assert "1 passed" in shop.load(swapped("order_count", "active_customers").replace(*RELABELLED))


@pytest.mark.parametrize(
    ("now", "swaps"),
    [
        ([("b", "B", 2), ("a", "A", 1)], False),
        ([("b", "B", 1), ("a", "A", 2)], True),
        ([("a", "B", 1), ("b", "A", 2)], True),
        ([("x", "X", 2), ("y", "Y", 1)], False),
        ([("x", "X", 2), ("b", "B", 1)], True),
    ],
)
def test_a_column_is_known_by_its_label_or_name_and_never_by_its_place(now, swaps):
    def layout(cells):
        columns = [AnswerColumn(name=name, label=label, type="integer") for name, label, _ in cells]
        return Layout.of(Answer(status="answered", text="", columns=columns, rows=[[c[2] for c in cells]]), [[1, 2]])

    assert layout(now).swaps(layout([("a", "A", 1), ("b", "B", 2)])) is swaps


def test_swapped_breakdowns_block(shop):
    sql = "SELECT region, city, COUNT(*) FROM stores GROUP BY 1, 2"
    add_cases(shop, both={"turns": ["store count by city and region"], "sql": sql})
    with pytest.raises(CommandError, match=SWAPPED_REASON):
        shop.load(swapped("sql: region", "sql: city"))


def test_a_pass_with_equal_figures_does_not_say_which_is_which(shop):
    shop.run("UPDATE orders SET customer_id = id")
    command("evaluate")
    shop.run("UPDATE orders SET customer_id = 1")
    with pytest.raises(CommandError, match=SWAPPED_REASON):
        shop.load(DEFINITIONS)


def test_a_recorded_pass_spares_the_published_release_a_second_run(shop):
    command("evaluate")
    shop.load(REWORDED)
    assert not Run.objects.filter(kind=RunKind.BASELINE).exists()


def test_an_overridden_swap_stays_wrong_until_it_is_repaired(shop):
    shop.load(DEFINITIONS, publish=False)
    command("publish", "--override", "--reason", "In a hurry.")
    assert verdicts(run_now()) == {"both": "wrong"}
    assert "1 passed" in shop.load(BUNDLE)


def test_an_accepted_swap_is_right_from_then_on(shop):
    shop.load(DEFINITIONS, publish=False)
    command("publish", "--accept", "both", "--reason", "They were the wrong way round.")
    assert GoldenCase.objects.get().sql != REFERENCE
    assert verdicts(run_now()) == {"both": "passed"}
    with pytest.raises(CommandError, match=SWAPPED_REASON):
        shop.load(BUNDLE)


def test_a_replay_reports_a_swap(shop):
    GoldenCase.objects.all().delete()
    ask(shop.user("analysts"), BOTH)
    shop.load(DEFINITIONS)
    assert "Changed. The values are the same, but under other headings." in command("evaluate", "--replay")
