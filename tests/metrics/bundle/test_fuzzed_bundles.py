"""The shop's bundle, with its tree or its bytes damaged."""

from copy import deepcopy

import pytest
import yaml
from django.db import transaction

from evaluation.publishing import publish_bundle
from metadata.problems import Refusal
from metrics.bundle.loading import dump_bundle, open_bundle
from metrics.bundle.reading import Bundle
from metrics.calibers import Asker
from metrics.periods.calendar import Period
from metrics.query import Measure, MetricQuery
from metrics.querying import run_request
from tests.fuzzing import NUMBERS, ODD, fuzz, mutated, raise_logged
from tests.shop import BUNDLE, TODAY

TREE = yaml.load(BUNDLE, yaml.CBaseLoader)
SCHEMA = Bundle.model_json_schema()
SHAPES = [shape["properties"] for shape in (SCHEMA, *SCHEMA["$defs"].values()) if "properties" in shape]
SQL = ["*", "NULL", "(", "SUM(", "COUNT()", "(SELECT 1)", "a.b.c.d", ":x", "?", "OVER ()", "AS x", "IN ()", "/ 0", ";"]
CHOICES = ["true", "false", "last", "month", "year", "time", "number", "yyyyMM", "epoch_s", "last 7 days", "contains"]
SCALARS = [CHOICES, CHOICES, NUMBERS, NUMBERS, ODD, SQL, ["", " ", "x" * 300, "(" * 300, "\0", "../x", "Asia"]]
SYNTAX = [b"&a ", b"*a ", b"<<: ", b"!!set ", b"? ", b"- ", b"|\n", b"\n---\n", b"\xff", b'"\\ud800"', b"%YAML 9.9\n"]


def places(node):
    """Every container below this one, with each of its keys."""
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


TEXTS = [node[key] for node, key in places(TREE) if isinstance(node[key], str)]


class File(bytes):
    def __repr__(self):
        """A fault is reported by the lines that were changed."""
        known = {*BUNDLE.encode().splitlines(), *written(TREE).splitlines()}
        return repr([line.decode(errors="replace") for line in self.splitlines() if line not in known])


def written(tree):
    return yaml.dump(tree, Dumper=yaml.CSafeDumper, allow_unicode=True, default_flow_style=None, width=999).encode()


def damaged(rng):
    if rng.random() < 0.15:
        content, at = BUNDLE.encode(), rng.randrange(len(BUNDLE.encode()))
        junk = rng.choice([*SYNTAX, rng.choice(ODD).encode()])
        return File(content[:at] + junk + content[at + rng.choice([0, 1, 30]) :])
    tree = deepcopy(TREE)
    for _ in range(rng.choice([1, 1, 2])):
        edit(rng, list(places(tree)))
    return File(written(tree))


def edit(rng, everywhere):
    node, key = rng.choice(everywhere)
    scalar = rng.choice(rng.choice([TEXTS, *SCALARS]))
    match rng.randrange(8):
        case 0:
            del node[key]
        case 1:
            node[key] = rng.choice([None, [], {}, [node[key]], {scalar: node[key]}])
        case 2:
            node[key] = deepcopy(rng.choice([other[key] for other, its in everywhere if its == key]))
        case 3 | 4 if isinstance(node, dict):
            keys = [name for shape in SHAPES if node.keys() <= shape.keys() for name in shape]
            node[rng.choice(keys or [scalar])] = scalar
        case 3 if isinstance(node, list):
            node.append(deepcopy(node[key]))
        case 5 | 6 if isinstance(node[key], str):
            node[key] = mutated(rng, [node[key]], [TEXTS, SQL, SQL, ODD])
        case _:
            node[key] = scalar


@pytest.mark.one_database_is_enough
def test_a_bundle_is_refused_whole_or_else_it_dumps_as_it_loads_and_compiles(shop, admin_user, tmp_path, caplog):
    before, path = dump_bundle(shop.source), tmp_path / "fuzzed.yaml"

    def opened(content):
        path.write_bytes(content)
        return open_bundle(path)

    def run_metrics():
        definitions, year = shop.definitions, Period(start="2026-01-01", end="2026-12-31")
        for metric in definitions.metrics:
            for days in ({}, {"period": year, "grain": "month"}):
                request = MetricQuery(measures=[Measure(metric=metric.name, caliber=metric.calibers[0].name)], **days)
                try:
                    run_request(request, definitions, shop.source, admin_user, asker=Asker(), today=TODAY)
                except Refusal as refusal:
                    assert refusal.problem.message

    @transaction.atomic
    def check(content):
        try:
            bundle = opened(content)
            publish_bundle(bundle, None)
        except Refusal as refusal:
            assert all(problem.message for problem in refusal.problems)
            assert dump_bundle(shop.source) == before
        else:
            assert opened(dump_bundle(shop.source).encode()).content.definitions == bundle.content.definitions
            run_metrics()
        raise_logged(caplog)
        transaction.set_rollback(True)

    fuzz(15, damaged, check)
