import pytest

from askdata import tasks
from evaluation.cases.form import Asker, Case
from evaluation.cases.loading import save_cases
from evaluation.models import Run
from tests.evaluation.golden import run_now
from tests.shop import TODAY

APRIL = "o.is_deleted = 0 AND o.status = 'paid' AND o.ordered_at >= '2026-04-01' AND o.ordered_at < '2026-05-01'"
REVENUE = f"SELECT SUM(price * quantity - discount) FROM order_lines JOIN orders o ON o.id = order_id WHERE {APRIL}"
ORDERS = f"SELECT COUNT(*) FROM orders o WHERE {APRIL}"


@pytest.fixture
def add_case(shop):
    def add(key, question, **fields):
        asker = Asker(groups=["analysts"])
        save_cases(shop.source, [Case(id=key, turns=[question], today=TODAY, user=asker, **fields)])

    return add


@pytest.fixture
def first_run(add_case):
    """Two cases pass and one is declined."""
    add_case("a-orders", "orders last month", sql=ORDERS, tags=["counts"])
    add_case("b-takings", "takings last month", sql=REVENUE, tags=["money"])
    add_case("c-revenue", "revenue last month", sql=REVENUE, tags=["money"])
    return run_now()


@pytest.fixture
def lead(shop, client):
    client.user = shop.user("lead", "analysts")
    client.force_login(client.user)
    return client


@pytest.fixture
def work():
    """Does what the worker would for the latest run, and gives that run."""

    def do():
        run = Run.objects.exclude(kind="baseline").first()
        tasks.evaluate(run.job_id)
        return Run.objects.get(pk=run.pk)

    return do
