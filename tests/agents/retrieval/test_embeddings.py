import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agents.gateway import Gateway
from agents.models import Embedding, ModelEndpoint, ModelRoute
from agents.releases.current import published
from agents.releases.drafts import draft_parts
from agents.retrieval import Kind, search
from agents.retrieval.embedding import embed_source
from agents.retrieval.vectors import Vectors
from askdata import upkeep
from evaluation.publishing import publish
from metadata import jobs
from metadata.models import CatalogTable, Job, JobKind

TOPICS = [("stores", "boutique"), ("cost", "outlay")]


@pytest.fixture
def embedder(shop, model_server):
    model_server.embed = lambda text: [*(float(any(word in text for word in words)) for words in TOPICS), 0.1]
    endpoint = ModelEndpoint.objects.create(name="local", url=model_server.url)
    ModelRoute.objects.create(role="embed", endpoint=endpoint, model="vectors")
    publish(parts=draft_parts(["routes"]))
    return model_server


def found(user, text):
    return [hit.name for hit in search(user, None, text, kinds=[Kind.TABLE], gateway=Gateway(user, published()))]


def test_a_job_embeds_each_passage_once_and_an_asker_only_their_question(shop, embedder):
    user = shop.user("analysts")
    assert found(user, "boutique") == embedder.requests == []
    upkeep.queue_due_work()
    jobs.perform(Job.objects.get(kind=JobKind.EMBED).pk, upkeep.embed)
    upkeep.queue_due_work()
    assert Job.objects.get(kind=JobKind.EMBED).status == "done"
    assert not any("茶叶" in text for request in embedder.requests for text in request.body["input"])
    embedder.requests.clear()
    assert found(user, "boutique")[0] == "stores"
    assert [request.body["input"] for request in embedder.requests] == [["boutique"]]

    count, table = Embedding.objects.count(), CatalogTable.objects.get(name="customers")
    table.description = "People who buy."
    table.save()
    assert embed_source(shop.source, published()) == 2
    assert Embedding.objects.count() == count


def test_a_denied_column_lends_no_meaning(shop, embedder):
    embed_source(shop.source, published())
    assert found(shop.user("analysts"), "outlay")[0] == "products"
    east = shop.user("regional", region="华东")
    before = found(east, "outlay")
    embedder.embed = lambda text: [0, 0, 0.1]
    assert before == found(east, "outlay")


def test_words_alone_rank_when_the_model_fails_or_changes(shop, embedder):
    embed_source(shop.source, published())
    embedder.embed = lambda text: [1.0] * 7
    assert found(shop.user("analysts"), "品类")[0] == "products"
    embedder.embed = lambda text: "broken"
    assert found(shop.user("analysts"), "品类")[0] == "products"


def test_the_nearest_are_found_among_the_allowed(db):
    vectors = Vectors("test", "model")
    vectors.add({str(number): [1, number / 100] for number in range(300)})
    with CaptureQueriesContext(connection) as queries:
        assert [key for key, _near in vectors.nearest([1, 0], {"299", "150", "200"}, 2)] == ["150", "200"]
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET LOCAL enable_sort = off")
            cursor.execute("EXPLAIN " + next(query["sql"] for query in queries if "<=>" in query["sql"]))
            assert "embedding_hnsw_2" in str(cursor.fetchall())


@pytest.mark.parametrize("allowed", [range(1, 60, 2), range(50, 60)])
def test_a_long_list_of_the_allowed_finds_the_same(db, allowed):
    vectors = Vectors(f"test {allowed}", "model")
    vectors.add({str(number): [1, number / 20] for number in range(60)})
    among = {*map(str, allowed), *(f"absent {number}" for number in range(2000))}
    assert [key for key, _near in vectors.nearest([1, 0], among, 2)] == [str(number) for number in allowed[:2]]
