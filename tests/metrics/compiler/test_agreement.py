"""Every engine gives the rows that plain Python gives, for seeded requests of every shape."""

import os
from collections import defaultdict
from decimal import Decimal
from functools import cache

import pytest

from metadata.catalog import Engine
from metrics.compiler.checks import check_expressions
from metrics.query import MetricQuery
from tests.metrics.compiler.generator import request_for
from tests.metrics.compiler.oracle import expected

SEEDS = range(int(os.environ.get("ASKDATA_TEST_REQUESTS", "120")))


@cache
def case(seed):
    request = request_for(seed)
    return request, expected(request)


def near(value):
    return None if value is None else pytest.approx(float(value), rel=1e-9, abs=1e-9)


def plain(key):
    """SQLite has no decimals."""
    return tuple(float(part) if isinstance(part, Decimal) else part for part in key)


def compare(answer, request, wanted):
    wanted = {plain(key): figures for key, figures in wanted.items()}
    width = sum(column.measure is None for column in answer.columns)
    keys = [plain(row[:width]) for row in answer.rows]
    assert len(set(keys)) == len(keys)
    assert set(keys) <= set(wanted) if request.ranking and request.ranking.limit else set(keys) == set(wanted)
    for key, row in zip(keys, answer.rows, strict=True):
        cells = [near(wanted[key][column.measure][column.role]) for column in answer.columns[width:]]
        assert [None if cell is None else float(cell) for cell in row[width:]] == cells, key
    if request.ranking:
        compare_ranking(keys, request, wanted)
    elif request.grain:
        buckets = [key[0] for key in keys if key[0]]
        assert buckets == sorted(buckets)


def compare_ranking(keys, request, wanted):
    """By the ranked figures rather than the groups, since either of two tied groups may come first."""
    ranking, names = request.ranking, [*(["@time"] if request.grain else []), *request.group_by]

    def by_partition(groups):
        figures = defaultdict(list)
        for key in groups:
            figure = wanted[key][ranking.measure][ranking.on]
            if figure is not None or not ranking.limit:
                figures[tuple(key[names.index(name)] for name in ranking.within)].append(figure)
        return figures

    def in_order(figures):
        known = sorted((figure for figure in figures if figure is not None), reverse=ranking.descending)
        return [near(figure) for figure in [*known, *[None] * figures.count(None)][: ranking.limit]]

    found = {part: [figure and float(figure) for figure in figures] for part, figures in by_partition(keys).items()}
    assert sum(map(len, found.values())) == len(keys)
    assert found == {part: in_order(figures) for part, figures in by_partition(wanted).items()}


def test_the_companys_definitions_pass_their_checks(company):
    assert check_expressions(company.model.definitions, company.model.catalog) == []


def test_engines_agree_with_plain_python(company):
    # ClickHouse spends a tenth of a second on any query, so it gets every third request.
    for seed in SEEDS[:: 3 if company.warehouse.engine is Engine.CLICKHOUSE else 1]:
        request, wanted = case(seed)
        try:
            compare(company.ask(request), request, wanted)
        except Exception as error:
            error.add_note(f"seed {seed}: {request.model_dump_json(exclude_defaults=True)}")
            raise


def test_the_requests_cover_every_shape_and_mostly_find_rows():
    cases = [case(seed) for seed in SEEDS]
    for field in ("grain", "group_by", "segments", "filters", "thresholds", "comparison", "share", "ranking"):
        assert sum(bool(getattr(request, field) and wanted) for request, wanted in cases) >= 8, field
    assert sum(bool(wanted) for _request, wanted in cases) > 0.75 * len(cases)


def test_a_running_total_for_every_day_of_a_year(company):
    year = {"start": "2024-01-01", "end": "2024-12-31"}
    request = MetricQuery(measures=[{"metric": "revenue_to_date"}], period=year, grain="day")
    compare(company.ask(request), request, expected(request))
