from dataclasses import dataclass

import pytest

from metadata import guard
from metadata.access.policy import Policy
from metadata.catalog import Engine
from metadata.problems import Refusal
from metrics.compiler.compiling import Compiled, compile_request
from metrics.compiler.context import Context
from metrics.compiler.model import SemanticModel
from metrics.query import MetricQuery
from tests.metrics.compiler.company import DEFINITIONS, TODAY, fill


@dataclass
class Answer:
    compiled: Compiled
    sql: str
    rows: list
    is_tied: bool

    @property
    def columns(self):
        return self.compiled.columns


class Asking:
    """Compiles requests and runs them, through the real guard, on one warehouse."""

    def __init__(self, warehouse, definitions):
        self.warehouse = warehouse
        self.model = SemanticModel(definitions, warehouse.catalog())
        self.look_ups = 0

    def ask(self, request=None, /, today=TODAY, **fields):
        compiled = compile_request(request or MetricQuery(**fields), self.model, Context(today, self._look_up))
        for probe in compiled.probes:
            if self.warehouse.rows(self._checked(probe.query)):
                raise Refusal(probe.problem)
        sql = self._checked(compiled.query)
        try:
            found = self.warehouse.rows(sql)
        except Refusal as refusal:
            refusal.add_note(sql)
            raise
        return Answer(compiled, sql, list(compiled.rows(found)), compiled.is_tied_at_cut(found))

    def _look_up(self, query):
        self.look_ups += 1
        return self.warehouse.rows(self._checked(query))

    def _checked(self, query):
        return guard.check(query, self.model.catalog, Policy.unrestricted(), limit=None).sql


@pytest.fixture(scope="module")
def company(warehouse):
    """The company on each engine in turn."""
    return Asking(fill(warehouse), DEFINITIONS)


@pytest.fixture(scope="module")
def local_company(new_warehouse):
    """The company on SQLite alone, for what no engine changes."""
    return Asking(fill(new_warehouse(Engine.SQLITE)), DEFINITIONS)


@pytest.fixture(scope="session")
def asking():
    return Asking
