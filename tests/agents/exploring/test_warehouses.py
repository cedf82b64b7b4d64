"""Tables as warehouses keep them, sources with no bundle, and catalogs of any size."""

import pytest

from agents.asking import ask
from agents.models import SavedRequest
from agents.releases.drafts import draft_parts
from evaluation.publishing import publish
from tests.shop import Shop

KEPT = """
CREATE TABLE deals (id INTEGER, version INTEGER, gone INTEGER, amount INTEGER);
INSERT INTO deals VALUES (1, 1, 0, 10), (1, 2, 0, 15), (2, 1, 0, 7), (2, 2, 1, 7), (3, 1, 0, 100);
CREATE TABLE bins (id INTEGER, dt DATE, units INTEGER);
INSERT INTO bins VALUES (1, '2026-04-29', 3), (1, '2026-04-30', 4), (1, '2026-05-12', 5), (1, '2026-05-20', 9);
"""
BUNDLE = """
format: 1
source: shop
datasets:
  - {name: deals, table: deals, key: [id], latest_by: version, filter: gone = 0}
  - {name: bins, table: bins, key: [id], snapshot: dt}
dimensions: [{name: day, dataset: bins, sql: dt, type: time}]
metrics:
  - name: stock
    calibers:
      - {name: closing, level: company_standard, dataset: bins, aggregate: SUM(units), time: day, over_time: last}
"""
BARE = """
CREATE TABLE pets (id INTEGER PRIMARY KEY, owner TEXT, kind TEXT, born TEXT, weight INTEGER, year INTEGER);
INSERT INTO pets VALUES (1, 'Ann', 'cat', '20250102', 4, 2025), (2, 'Ann', 'dog', '20240102', 9, 2024);
CREATE TABLE homes (owner TEXT, town TEXT, rooms INTEGER);
INSERT INTO homes VALUES ('Ann', 'Oslo', 3);
"""


def test_only_rows_that_exist_are_read(make_source, tmp_path, exploring):
    make_source(KEPT, "shop")
    Shop(tmp_path).load(BUNDLE)
    user = Shop(tmp_path).user(is_superuser=True)
    deals = exploring.first_try(user, "worth", ["amount"])
    assert deals("SELECT SUM(amount) FROM deals") == [[115]]
    assert deals("WITH deals AS (SELECT * FROM main.deals) SELECT SUM(d.amount) FROM deals d") == [[115]]
    bins = exploring.first_try(user, "shelved", ["units"])
    assert bins("SELECT SUM(units) FROM bins") == [[5]]
    assert "existence" in bins("SELECT SUM(units) FROM bins WHERE dt <= '2026-05-13'")
    april = exploring.first_try(user, "shelved stock in April", ["units"])
    assert april("SELECT SUM(units) FROM bins WHERE dt = '2026-04-30'") == [[4]]
    assert "constraint" in april("SELECT SUM(units) FROM bins WHERE dt >= '2026-04-01' AND dt < '2026-05-01'")


@pytest.mark.parametrize(
    ("question", "sql", "outcome"),
    [
        ("weight of pets in Oslo", "SELECT SUM(weight) FROM pets JOIN homes USING (owner) WHERE town = 'Oslo'", [[13]]),
        ("rooms with pets", "SELECT SUM(rooms) FROM homes JOIN pets USING (owner)", ["fan-out"]),
        ("pets born in 2025", "SELECT kind FROM pets WHERE born >= '20250101' AND born < '20260101'", [["cat"]]),
        ("pets born in 2025", "SELECT kind FROM pets WHERE year = 2025", [["cat"]]),
        ("pets born in 2025", "SELECT kind FROM pets WHERE born >= '2025-01-01' AND born < '2026-01-01'", ["value"]),
        ("pets born in 2025", "SELECT kind FROM pets", ["constraint"]),
        ("average weight of pets", "SELECT AVG(weight) FROM pets", [[6.5]]),
        ("average weight of pets", "SELECT SUM(weight) FROM pets", ["shape"]),
    ],
)
def test_a_source_needs_no_bundle(question, sql, outcome, make_source, tmp_path, exploring):
    make_source(BARE, "shop")
    assert exploring.first_try(Shop(tmp_path).user(is_superuser=True), question, ["pets"])(sql) == outcome


def test_the_prompt_grows_with_neither_the_catalog_nor_a_table_s_width(make_source, tmp_path, exploring, model_server):
    user, sizes = Shop(tmp_path).user(is_superuser=True), []
    for name, tables, width in (("small", 11, 30), ("large", 16, 60)):
        columns = ", ".join(f"c{n:03} INTEGER" for n in range(width))
        make_source("".join(f"CREATE TABLE pets_{n:02} ({columns}, weight INTEGER);" for n in range(tables)), name)
        exploring(user, "weight of pets", {"cannot_answer": "no"}, source=name)
        assert model_server.requests[0].prompt.count("weight INTEGER") == 10
        sizes.append(model_server.requests[0].tokens)
    assert sizes[0] == sizes[1] < 7000


def test_a_learnt_query_keeps_to_the_rows_that_exist(make_source, tmp_path, exploring):
    make_source(KEPT, "shop")
    Shop(tmp_path).load(BUNDLE)
    user = Shop(tmp_path).user(is_superuser=True)
    exploring(user, "worth of deals over 1", "SELECT SUM(amount) FROM deals WHERE amount > 1", uses=["amount"])
    draft = SavedRequest.objects.get()
    assert exploring(user, "worth of deals over 1", draft.sql.replace(":number", "1"), uses=["amount"]).answer.rows
    SavedRequest.objects.update(purpose=SavedRequest.Purpose.APPROVED, user=None)
    publish(parts=draft_parts(["approved"]))
    answer = ask(user, "worth of deals over 2")
    assert (answer.trust, answer.rows) == ("verified", ((115,),))

    exploring(user, "shelved", "SELECT SUM(units) FROM bins", uses=["units"])
    assert '"dt" < ?' in SavedRequest.objects.get(question="shelved").sql  # today's date is not frozen into it


def test_where_no_word_finds_a_table_those_with_definitions_are_shown(make_source, tmp_path, exploring, model_server):
    make_source(KEPT + "".join(f"CREATE TABLE a{n} (x INTEGER);" for n in range(10)), "shop")
    Shop(tmp_path).load(BUNDLE)
    exploring(Shop(tmp_path).user(is_superuser=True), "worth", {"cannot_answer": "no"})
    assert "table deals" in model_server.requests[0].prompt
