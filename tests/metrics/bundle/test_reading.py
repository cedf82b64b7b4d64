"""Bundles as people type and save them. These need no database."""

from datetime import date
from pathlib import Path
from typing import get_args

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from metadata.problems import Refusal
from metrics.bundle.reading import Bundle, read_bundle
from metrics.bundle.writing import write_bundle
from tests.shop import BUNDLE

HEAD = "format: 1\nsource: shop\n"
TRAPS = ["NO", "on", "y", "True", "010", "0x1F", "1_000", "1.10", "1e3", "+1", "12:30", "2026-01-01", ".inf", "０１"]


def read(content):
    return read_bundle(content if isinstance(content, bytes) else content.encode(), lambda bundle: [])[0]


def refusal(content):
    with pytest.raises(Refusal) as caught:
        read(content)
    return str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_read_alike(encoding, newline):
    assert read(BUNDLE.replace("\n", newline).encode(encoding)) == read(BUNDLE)


def test_another_encoding_is_refused_rather_than_guessed():
    assert "Save it as UTF-8" in refusal(BUNDLE.encode("gb18030"))


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *((text, text) for text in TRAPS),
        *[("7", 7), ("-7", -7), ("1.5", 1.5), ("true", True), ("'7'", "7"), ("!!str 7", "7"), ("'null'", "null")],
        ("9007199254740993", 9007199254740993),
        ("12345678901234567.89", "12345678901234567.89"),
    ],
)
def test_a_scalar_is_retyped_only_where_nothing_is_lost(written, value):
    bundle = read(
        f"{HEAD}dimensions:\n  - name: d\n    dataset: t\n    sql: c\n    values:\n      {written}: [{written}]\n"
        f"terms: [{{names: [t], where: [{{dimension: d, op: in, values: [{written}]}}]}}]"
    )
    [(key, names)] = bundle.dimensions[0].values.items()
    assert repr(key) == repr(bundle.terms[0].where[0].values[0]) == repr(value)
    assert names == (written.removeprefix("!!str ").strip("'"),)


def test_the_schema_types_flags_numbers_and_dates():
    bundle = read(
        f"{HEAD}metrics: [{{name: 2026, unit: , calibers: [{{name: no, level: temporary, expires: 2026-06-30,"
        " additive: no, trailing_days: 030, filter: ''}]}]"
    )
    caliber = bundle.metric["2026"].caliber("no")
    assert (caliber.expires, caliber.additive, caliber.trailing_days) == (date(2026, 6, 30), False, 30)
    assert caliber.filter is None


def test_anchors_and_merges_work():
    bundle = read(f"{HEAD}datasets:\n  - &a {{name: a, table: t, key: [id]}}\n  - {{<<: *a, name: b}}\n---\n")
    assert [(dataset.name, dataset.key) for dataset in bundle.datasets] == [("a", ("id",)), ("b", ("id",))]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
DIMENSION = "dimensions:\n  - name: d\n    dataset: t\n    sql: c\n"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "line 1: This is not a bundle"),
        ("- a\n- b", "This is not a bundle"),
        ("source: shop\nformat: 2\nnew_key: 1", "line 2: This version of AskData reads only bundles in format 1."),
        ("format: 1", "source is missing"),
        (HEAD + "datasets:\n\t- name: a", "line 4: This line is indented with a tab."),
        (HEAD + "datasets: [{name: a\nterms: []", "from line 3 on"),
        (HEAD + "source: other", "line 3: source was already given on line 2."),
        (HEAD + "---\nformat: 1", "line 4: A bundle is one YAML document"),
        (HEAD + "metric: []", "line 3: metric is not a key that belongs here. Did you mean metrics?"),
        (HEAD + "terms: [{names: [a], definition: Big, or new}]", "a comma ends a value"),
        (HEAD + "terms: [{names: a}]", "names must be a list"),
        (HEAD + "terms: [{names: []}]", "names must not be empty"),
        (HEAD + "terms: [{names: [null]}]", "If the word null is meant"),
        (HEAD + 'terms: [{names: ["a\\0"]}]', "NUL"),
        (HEAD + "terms: [{names: [大店，大型门店]}]", "line 3: The full-width comma"),
        ("format:\xa01\nsource: shop", "does not understand '\\xa0'"),
        ("```yaml\n" + HEAD, "Markdown fence"),
        (HEAD + "terms: [a]", "terms must hold keys with values"),
        (HEAD + "terms: [{names: [a], where: [{dimension: d, op: in, values: [[1]]}]}]", "values must be single"),
        (HEAD + DIMENSION + "    type: tme", "line 7: type must be one of: category, time, number. Did you mean time?"),
        (HEAD + DIMENSION + "    values:\n      1: [a]\n      1.0: [b]", "line 9: 1.0 stands for the same value"),
        (HEAD + DIMENSION + "    values:\n      1: [a]\n      true: b", "line 9:"),
        (HEAD + DIMENSION + "    values:\n      x: [a]\n      int: b", "line 9: int must be a list"),
        (HEAD + DIMENSION + "    values:\n      x: [a]\n      2: b", "line 9: values must be a list"),
        (HEAD + "datasets: [{name: a, table: t, valid: [start]}]", "valid takes exactly two items"),
        (HEAD + "datasets: [{name: a, table: t, lag_days: -1}]", "lag_days must be at least 0"),
        (HEAD + "periods: [{names: [a], dates: {2026: [2026-02-30, 2026-03-01]}}]", "must be a date"),
        (HEAD + "access: [{group: g, tables: all, rows: {orders: }}]", "orders has an empty item"),
        (HEAD + "access: [{group: g, tables: orders}]", "tables must be all, or a list"),
        (HEAD + "a: &a [*a]", "refers to nothing above it"),
        (HEAD + "a: " + "[" * 50 + "]" * 50, "nested more than"),
        (HEAD + "a: !!python/object/apply:os.getcwd []", "a is not a key"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_faulty_bundle_is_refused_with_its_line_and_cause(text, said):
    assert said in refusal(text)


def test_aliases_cannot_multiply_without_limit(monkeypatch):
    monkeypatch.setattr("metrics.bundle.document.MAX_NODES", 10_000)
    assert "more than 10,000 items" in refusal(HEAD + BOMB)


TEXTS = st.one_of(
    st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1),
    st.sampled_from(
        ["null", "~", "NO", "010", "1", "1.5", "1e+30", "true", "<<", "a: b", " a ", "a\n b\n", "- a", "a，b", "#"]
    ),
)
VALUES = st.one_of(TEXTS, st.just(""), st.booleans(), st.integers(), st.floats(allow_nan=False, allow_infinity=False))


@settings(max_examples=150)
@given(TEXTS, VALUES)
@example("ends in an empty line\n\n", 1)
@example("\n", 1)
def test_what_is_written_reads_back_unchanged(text, value):
    dimension = {"name": "d", "dataset": "t", "sql": text, "names": [text], "values": {value: [text]}}
    term = {"names": [text], "definition": text, "where": [{"dimension": "d", "op": "in", "values": [value]}]}
    bundle = Bundle(format=1, source="shop", dimensions=[dimension], terms=[term], access=())
    assert read(write_bundle(bundle)).model_dump_json() == bundle.model_dump_json()


def test_what_is_written_is_ordinary_yaml():
    assert yaml.safe_load(write_bundle(read(BUNDLE))) == yaml.safe_load(BUNDLE)


def keys_of(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = annotation.model_fields
        return set(fields).union(*(keys_of(field.annotation) for field in fields.values()))
    return set().union(*map(keys_of, get_args(annotation)))


def test_every_key_is_documented():
    page = (Path(__file__).parents[3] / "docs" / "bundle.md").read_text()
    assert {key for key in keys_of(Bundle) if f"`{key}`" not in page} == set()
