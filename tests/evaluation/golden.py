"""Golden cases for the made-up shop, and the commands that work on them."""

from io import StringIO

from django.core.management import call_command

from evaluation.cases.form import Case
from evaluation.cases.loading import save_cases
from evaluation.models import RunKind
from evaluation.runs.starting import finish_now, new_run
from tests.shop import BUNDLE, TODAY

APRIL_REVENUE = """
SELECT SUM(l.price * l.quantity - l.discount) FROM order_lines l JOIN orders o ON o.id = l.order_id
WHERE o.status = 'paid' AND o.is_deleted = 0 AND o.ordered_at >= '2026-04-01' AND o.ordered_at < '2026-05-01'
"""
EAST = {"groups": ["regional"], "attributes": {"region": "华东"}}
CASES = {
    "revenue": {"turns": ["revenue last month"], "sql": APRIL_REVENUE},
    "stores": {"turns": ["store count"], "rows": [[4]]},
}
NO_DISCOUNT = BUNDLE.replace("SUM(price * quantity - discount)", "SUM(price * quantity)")
REWORDED = BUNDLE.replace("Paid orders.", "Settled orders.")


def add_cases(shop, **cases):
    save_cases(shop.source, [Case(id=key, today=TODAY, **fields) for key, fields in (cases or CASES).items()])


def run_now(candidate=None, **fields):
    return finish_now(new_run(RunKind.MANUAL, candidate, **fields))


def verdicts(run):
    return dict(run.results.values_list("key", "verdict"))


def command(*arguments):
    call_command(*map(str, arguments), stdout=(printed := StringIO()))
    return printed.getvalue()


def work(run):
    """Do what the worker would."""
    from askdata import tasks

    run.refresh_from_db()
    tasks.evaluate(run.job_id)
    run.refresh_from_db()
    return run
