import re
from io import StringIO
from pathlib import Path

import pytest
from django.contrib.auth.models import Group
from django.core.management import CommandError, call_command

from agents.releases.current import published
from metrics.access import grant_entries
from metrics.bundle.loading import dump_bundle
from metrics.bundle.reading import read_bundle
from metrics.drafts import MODELS, draft_definitions
from metrics.models import Caliber, Dataset
from tests.shop import BUNDLE

# Every key that the shop's own bundle does without.
EVERY_KEY = """\
format: 1
source: shop
fiscal_year_start: 4
datasets:
  - name: orders
    table: orders
    key: [id]
    latest_by: is_deleted
    lag_days: 0
    partition: {column: channel, follows: day, stored_as: yyyyMMdd, early_days: 1, late_days: 2}
    joins: [{to: history, columns: {store_id: id, status: city}, as_of: day}]
  - {name: history, table: stores, key: [id], valid: [name, region]}
  - {name: copies, table: stores, key: [id], snapshot: area}
dimensions:
  - {name: day, dataset: orders, sql: ordered_at, type: time}
  - {name: month, dataset: copies, sql: area, type: time, stored_as: yyyyMM, grain: month}
  - {name: place, dataset: history, sql: city, also: {orders: status, copies: city},
     values: {"1": [a], 2: [], 0.5: [c]}}
metrics:
  - name: m
    calibers:
      - {name: a, level: temporary, expires: 2026-06-30, dataset: copies, aggregate: COUNT(*), time: month,
         over_time: last, additive: false}
      - {name: b, level: company_standard, dataset: orders, aggregate: COUNT(*), time: day, to_date: year}
      - {name: c, level: company_standard, dataset: orders, aggregate: COUNT(*), time: day, trailing_days: 7}
      - {name: d, level: company_standard, dataset: orders, aggregate: COUNT(*), time: day, whole_period: true,
         default_period: last 30 days}
terms:
  - names: [t]
    where: [{dimension: place, op: not_in, values: ["1", 2]}, {dimension: place, op: contains, values: [a]}]
access: []
"""


def history_size():
    return sum(model.history.count() for model in MODELS)


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


@pytest.mark.parametrize("text", [BUNDLE, EVERY_KEY], ids=["shop", "every key"])
def test_a_dump_says_what_was_loaded(empty_shop, text):
    empty_shop.load(text, publish=False)
    dumped = StringIO()
    call_command("dump_bundle", "shop", stdout=dumped)
    before, after = (read_bundle(yaml.encode(), lambda bundle: [])[0] for yaml in (text, dumped.getvalue()))
    assert after.model_dump_json() == before.model_dump_json()
    assert "0 added, 0 changed, 0 removed" in empty_shop.load(dumped.getvalue(), publish=False)


def test_the_example_in_the_docs_loads(empty_shop):
    page = (Path(__file__).parents[3] / "docs" / "bundle.md").read_text()
    assert "Published release 1" in empty_shop.load(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])


def test_loading_twice_adds_no_history_and_no_release(shop):
    before = history_size(), published()
    assert "Release 1 already holds" in shop.load()
    assert (history_size(), published()) == before


def test_only_what_differs_gains_history(shop):
    before = history_size()
    edited = BUNDLE.replace("datasets:\n", "datasets:\n  - {name: sellers, table: stores}\n")
    edited = edited.replace("Paid orders.", "Settled orders.").replace("  - {name: product,", "  # {name: product,")
    assert "1 added, 1 changed, 1 removed" in shop.load(edited, publish=False)
    assert history_size() == before + 3
    assert [record.definition for record in Caliber.objects.get(name="paid").history.all()] == [
        "Settled orders.",
        "Paid orders.",
    ]
    assert draft_definitions(shop.source).datasets[0].name == "sellers"
    assert shop.definitions.metric["order_count"].calibers[0].definition == "Paid orders."


def test_problems_of_every_kind_are_reported_together_and_nothing_is_saved(empty_shop):
    faults = {
        "unit: CNY": ("units: CNY", "Did you mean unit?"),
        "level: company_standard\n        definition: Paid orders.": ("level: company", "level must be one of"),
        "dataset: products, sql: name": ("dataset: product, sql: name", "Did you mean products?"),
        "SUM(price * quantity)\n": ("SUM(prize * quantity)\n", "Did you mean price?"),
        "[products.cost]": ("[products.costs]", "cost"),
    }
    text = BUNDLE
    for sound, (faulty, _said) in faults.items():
        text = text.replace(sound, faulty, 1)
    with pytest.raises(CommandError) as caught:
        empty_shop.load(text)
    lines = str(caught.value).splitlines()
    assert len(lines) == len(faults)  # the formula over the misshapen metric is not blamed
    for faulty, said in faults.values():
        number = line_of(text, "level: company\n" if faulty == "level: company" else faulty)
        assert any(line.startswith(f"line {number}: ") and said in line for line in lines)
    assert not Dataset.objects.exists()
    assert not Group.objects.filter(name="regional").exists()


def test_an_unknown_source_is_named_with_its_line(empty_shop):
    with pytest.raises(CommandError, match="line 2: There is no source named shoop"):
        empty_shop.load(BUNDLE.replace("source: shop", "source: shoop"))


def test_a_file_that_is_missing_a_folder_or_too_large_gets_one_message(db, tmp_path):
    (tmp_path / "large.yaml").write_bytes(b"#" * (10 * 2**20 + 1))
    for name, said in {"absent.yaml": "No such file", "": "directory", "large.yaml": "at most 10 MB"}.items():
        with pytest.raises(CommandError, match=said):
            call_command("load_bundle", tmp_path / name)


def test_access_is_kept_without_its_section_and_revoked_by_an_empty_one(shop):
    without = BUNDLE[: BUNDLE.index("access:")]
    assert "access is as it was" in shop.load(without)
    assert len(grant_entries(shop.source)) == 2
    shop.load(without + "access:\n", publish=False)
    assert grant_entries(shop.source) == ()
    assert "access: []" in dump_bundle(shop.source)
