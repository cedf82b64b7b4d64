import gc
import os
import signal

import pytest
from django.core.cache import cache
from django.utils import translation
from hypothesis import settings

from metadata import locks

pytest_plugins = ["tests.engines", "tests.sources", "tests.shop", "tests.model_server", "tests.repeats", "tests.stack"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # by default, a twelfth of the run goes on walking the loaded code
signal.signal(signal.SIGTERM, signal.default_int_handler)  # a run that is stopped still cleans up


def pytest_collection_finish():
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has every server and the browser, so a skip there means that something is broken."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("one_database_is_enough"):
            continue
        if item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames):
            item.add_marker("own_database")


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup):
    """PostgreSQL will not drop a database while the connection that holds our locks is open."""
    yield
    locks.session.close()


@pytest.fixture(autouse=True)
def english():
    """Django's test client leaves the language of its last request active in the thread."""
    translation.deactivate()


@pytest.fixture(autouse=True)
def nothing_counted_or_cached():
    """Rate limits and stopped turns are kept by a user's id, which the next test's user may have too."""
    from metadata import rate  # which needs Django to be set up

    rate._limiter.cache_clear()
    cache.clear()
