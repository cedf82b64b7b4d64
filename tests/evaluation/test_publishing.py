from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError
from django.db import connection

from agents.models import Release
from agents.releases.current import activate, published
from evaluation.publishing import publish
from metadata.problems import Refusal
from metrics.bundle.loading import dump_bundle
from metrics.calibers import Asker
from metrics.definitions import Definitions
from metrics.health import failed_keys, refresh
from metrics.query import MetricQuery
from metrics.querying import run_request
from tests.shop import BUNDLE, TODAY

SECOND_STORE_ONE = "INSERT INTO stores VALUES (1, 'Annex', '上海市', '华东', 10)"
REPAIR = "DELETE FROM stores WHERE name = 'Annex'"
EDITED = BUNDLE.replace("Paid orders.", "Settled orders.").replace("group: regional", "group: managers")


def revenue(shop, *group_by):
    request = MetricQuery(measures=[{"metric": "revenue"}], group_by=group_by)
    figures = run_request(request, shop.definitions, shop.source, shop.user("analysts"), asker=Asker(), today=TODAY)
    return sum(row[-1] for row in figures.rows)


def test_nothing_is_published_at_first(empty_shop):
    empty_shop.load(publish=False)
    assert (published().number, published().definitions) == (None, {})


def test_a_release_is_held_in_memory_until_the_next(shop, django_assert_num_queries):
    first = published()
    with django_assert_num_queries(1):
        assert published() is first
    shop.load(EDITED)
    assert published().number == 2
    assert list(shop.definitions.dimension["channel"].values) == [1, 2]
    with pytest.raises(TypeError):
        Release.objects.get(number=1).save()


def test_publishing_one_source_keeps_the_others(shop, make_source):
    other = make_source(name="other")
    publish([Definitions(source="other")])
    assert published().definitions.keys() == {"shop", "other"}
    other.delete()
    shop.load()
    assert published().definitions.keys() == {"shop"}


def test_an_untrue_key_stops_the_publish_and_changes_nothing(shop):
    before = dump_bundle(shop.source)
    with pytest.raises(CommandError, match=r"line 8: In the dataset order_lines, several rows .* SELECT"):
        shop.load(EDITED.replace("key: [order_id, product_id]", "key: [order_id]"))
    assert (dump_bundle(shop.source), published().number) == (before, 1)
    assert revenue(shop) == 615


def test_a_key_that_cannot_be_checked_is_no_pass(shop):
    shop.run("DROP TABLE products")
    with pytest.raises(CommandError, match="The key of products could not be checked"):
        shop.load(EDITED)


def test_a_failure_while_activating_takes_back_drafts_and_access(shop, monkeypatch):
    before, stale = dump_bundle(shop.source), published()
    activate(stale.content, after=1, author=None, note="from another machine")
    monkeypatch.setattr("evaluation.publishing.published", lambda: stale)
    with pytest.raises(CommandError, match="Another release was published meanwhile"):
        shop.load(EDITED)
    assert dump_bundle(shop.source) == before


def test_a_key_that_fails_later_stops_the_answers_that_read_it_until_it_passes(shop):
    shop.run(SECOND_STORE_ONE)
    refresh(shop.source, shop.definitions)
    with pytest.raises(Refusal, match="In the dataset stores"):
        revenue(shop, "region")
    assert revenue(shop, "category") == 615

    shop.run("ALTER TABLE stores RENAME TO away")
    refresh(shop.source, shop.definitions)
    assert failed_keys(shop.source).keys() == {"stores"}

    shop.run(f"ALTER TABLE away RENAME TO stores; {REPAIR}")
    refresh(shop.source, shop.definitions)
    assert revenue(shop, "region") == 615


def test_publishing_again_checks_the_published_keys_again(shop):
    shop.run(SECOND_STORE_ONE)
    with pytest.raises(CommandError):
        shop.load()
    assert failed_keys(shop.source).keys() == {"stores"}
    shop.run(REPAIR)
    shop.load()
    assert failed_keys(shop.source) == {}


@pytest.mark.django_db(transaction=True)
def test_publishes_at_once_take_turns(make_source):
    names = [make_source(name=name).name for name in "abc"]

    def publish_one(name):
        try:
            return publish([Definitions(source=name, datasets=[{"name": "o", "table": "orders", "key": ["id"]}])])
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as pool:
        assert sorted(publication.number for publication in pool.map(publish_one, names)) == [1, 2, 3]
    assert published().definitions.keys() == set(names)
