"""Spares the run on PostgreSQL the tests that would send it nothing new.

A run with `--find-repeats` watches what each `own_database` test sends to AskData's own database. It picks tests until
every statement is covered, with each kind of awkward value that it was given. The others are repeats, which a later
run with `--skip-repeats` leaves out. One test of each file is always picked, as is any that commits, or is marked
`on_each_database`.
"""

import math
import re
from functools import lru_cache

import pytest
from django.db import connection

CACHE_KEY = "askdata/repeats"
_LISTS = re.compile(r"(\((?:%s|NULL|, )+\)(?:, )?)+|( WHEN \(.*?\) THEN %s)+")  # as long as the data
_SAVEPOINT = re.compile(r'SAVEPOINT "\w+"')
_VECTORS = '"agents_embedding"'  # on PostgreSQL, other code reads and writes this table


def awkwardness(value):
    """What SQLite takes as it comes, and PostgreSQL may refuse, or treat in another way."""
    if isinstance(value, str):
        if re.search(r"[\0\ud800-\udfff]|\\u0000|\\ud[89a-f]|\bNaN\b|\bInfinity\b", value):
            yield "unstorable text"
        if not value.isascii():
            yield "not ASCII"
        if len(value) > 100:
            yield f"longer than {10 ** int(math.log10(len(value) - 1))}"
    elif isinstance(value, int | float) and not abs(value) < 2**15:
        yield "large" if abs(value) < 2**31 else "huge"


@lru_cache(maxsize=4096)
def _shape(sql):
    return _SAVEPOINT.sub("SAVEPOINT", _LISTS.sub("(...)", sql))


def traits(sql, values):
    shape = _shape(sql)
    return {shape, *(f"{kind}: {shape}" for value in values for kind in awkwardness(value))}


def pick(tests):
    """Few tests that have every trait between them. `tests` maps each name to its traits and its cost."""
    missing, picked = set().union(*(own for own, _ in tests.values())), set()
    while missing:
        best = max(sorted(tests.keys() - picked), key=lambda name: len(tests[name][0] & missing) / tests[name][1])
        picked.add(best)
        missing -= tests[best][0]
    return picked


class Finder:
    def __init__(self, config):
        self._config = config
        self._tests = {}
        self._sent, self._count = set(), 0

    def _watch(self, execute, sql, values, many, context):
        self._count += 1
        self._sent |= traits(sql, () if many else values or ())
        return execute(sql, values, many, context)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        self._sent, self._count = {item.nodeid.partition("::")[0]}, 0
        with connection.execute_wrapper(self._watch):
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item, call):
        report = yield
        if call.when == "call" and item.get_closest_marker("own_database"):
            if _commits(item) or item.get_closest_marker("on_each_database") or _VECTORS in "".join(self._sent):
                self._sent.add(item.nodeid)  # a trait that no other test has
            report.sent = list(self._sent), self._count  # a report carries it from a worker
        return report

    def pytest_runtest_logreport(self, report):
        if sent := getattr(report, "sent", None):
            self._tests[report.nodeid] = set(sent[0]), 1 + sent[1]

    def pytest_sessionfinish(self):
        if not hasattr(self._config, "workerinput"):
            self._config.cache.set(CACHE_KEY, sorted(self._tests.keys() - pick(self._tests)))


def _commits(item):
    """Locks are where the databases differ most, and the statements of other threads are not watched."""
    marker = item.get_closest_marker("django_db")
    return "transactional_db" in item.fixturenames or (marker and marker.kwargs.get("transaction"))


def pytest_addoption(parser):
    parser.addoption("--find-repeats", action="store_true", help="Note the tests that send only what others send.")
    parser.addoption("--skip-repeats", action="store_true", help="Leave out the tests that --find-repeats noted.")


def pytest_configure(config):
    if config.option.find_repeats:
        config.pluginmanager.register(Finder(config))


def pytest_collection_modifyitems(config, items):
    if config.option.skip_repeats:
        repeats = set(config.cache.get(CACHE_KEY, []))
        config.hook.pytest_deselected(items=[item for item in items if item.nodeid in repeats])
        items[:] = [item for item in items if item.nodeid not in repeats]
