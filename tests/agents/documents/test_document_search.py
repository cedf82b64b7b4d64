import random

import pytest
from django.contrib.auth.models import Group, User

from agents.documents import index, segments
from agents.documents.embedding import SHELF, UNRELATED, embed_documents, queue_embedding
from agents.documents.library import remove_text, store_text
from agents.documents.searching import search_documents
from agents.models import Embedding, ModelEndpoint, ModelRoute
from agents.releases.current import published
from agents.releases.drafts import draft_parts
from agents.tools import ToolContext, call_tool
from askdata import upkeep
from evaluation.publishing import publish
from metadata import jobs
from metadata.connectors import Cancel
from metadata.models import Job, JobKind
from metadata.problems import Code, Refusal
from tests.model_server import Fail

once = pytest.mark.one_database_is_enough
TEXTS = {
    "Refunds": "A refund is paid within seven days. If the refund rate passes five percent, tell the store manager.",
    "Travel": "Hotels are paid up to 600 yuan a night. Book trains through the travel desk.",
    "Parking": "Visitors park behind the warehouse.",
    "年假": "员工每年有十天带薪年假，须提前一周申请。",
}
TOPICS = [("refund", "退款"), ("hotel", "住宿"), ("park", "停车")]


@pytest.fixture
def reader(db):
    for title, text in TEXTS.items():
        store_text(title, title, text, everyone=True)
    return User.objects.create_user("reader")


@pytest.fixture
def route(model_server, request):
    def vector(text, alike=0.2):
        return [*(float(any(word in text.lower() for word in words)) for words in TOPICS), alike]

    def add(role, model="first", alike=0.2):
        # Each text also has a direction of its own, so that unrelated ones are not the same.
        model_server.embed = lambda text: vector(text, alike) + random.Random(text).choices([-0.05, 0.05], k=64)
        endpoint, _new = ModelEndpoint.objects.get_or_create(name="local", url=model_server.url)
        model = f"{model} {request.node.name}"  # vectors are held by model and row id, and each test has the same ids
        ModelRoute.objects.update_or_create(role=role, defaults={"endpoint": endpoint, "model": model})
        publish(parts=draft_parts(["routes"]))

    return add


def search(user, query, limit=3):
    return search_documents(ToolContext(user, published()), query, limit)


def titles(user, query):
    return [found.title for found in search(user, query)]


@once
def test_relevant_passages_are_found_and_no_others(reader):
    cases = {
        "How long do refunds take?": ["Refunds"],
        "parking": ["Parking"],
        "What was the refund rate last month, and what does the policy say to do at that level?": ["Refunds"],
        "年假怎麼申請？": ["年假"],
        "Which planet has the longest days in the solar system?": [],
        "明天北京的天气怎么样？": [],
        "what is the": [],
        "\x00 \ud800 %": [],
    }
    assert {query: titles(reader, query) for query in cases} == cases


@once
def test_a_library_of_one_passage_can_be_searched_and_an_empty_one_finds_nothing(db):
    user = User.objects.create_user("reader")
    assert titles(user, "refund") == []
    store_text("only", "Refunds", TEXTS["Refunds"], everyone=True)
    assert titles(user, "How do I get a refund?") == ["Refunds"]


@once
def test_bad_arguments_are_refused(reader):
    context = ToolContext(reader, published())
    for query, limit in [(" ", 3), ("x" * 4001, 3), ("refund", 0), ("refund", 51)]:
        with pytest.raises(Refusal) as refused:
            call_tool("search_documents", context, query=query, limit=limit)
        assert refused.value.problem.code is Code.INVALID
    assert call_tool("search_documents", context, query="refund".ljust(4000), limit=50)


def test_hidden_documents_change_nothing_and_reach_no_model(reader, route, model_server):
    route("embed")
    embed_documents()
    before = search(reader, "refund paid")
    finance = Group.objects.create(name="finance")
    for number in range(55):
        store_text(f"secret {number}", "Secret", f"Refund paid {number}.", [finance])
    embed_documents()
    assert search(reader, "refund paid") == before
    route("rerank")
    model_server.requests.clear()
    search(reader, "refund paid")
    assert "Secret" not in str([request.body for request in model_server.requests])
    reader.groups.add(finance)
    assert "Secret" in [found.title for found in search(reader, "refund paid", 50)]
    reader.groups.clear()
    assert "Secret" not in [found.title for found in search(reader, "refund paid", 50)]


@once
def test_copies_of_a_passage_take_one_place(reader):
    store_text("copy", "Refunds", TEXTS["Refunds"], everyone=True)
    assert titles(reader, "refund") == ["Refunds"]


@once
def test_an_index_that_followed_changes_ranks_as_a_new_one_does(reader, monkeypatch):
    monkeypatch.setattr(index, "LARGEST_SEGMENT", 4)
    monkeypatch.setattr(index, "SMALLEST_SEGMENT", 2)
    chance, words = random.Random(3), ["refund", "hotel", "train", "desk", "manager", "visitor"]
    for _step in range(20):
        name = str(chance.randrange(8))
        if chance.random() < 0.3:
            remove_text(name)
        else:
            store_text(name, name, " ".join(chance.choices(words, k=chance.randint(1, 9))), everyone=True)
        query = " ".join(chance.sample(words, 2))
        followed = search(reader, query, 50)
        with monkeypatch.context() as patch:
            patch.setattr("agents.documents.recall.current_index", index.PassageIndex([]).refreshed)
            assert followed == search(reader, query, 50)  # as another process, from the files
            if chance.random() < 0.5:  # and as one that finds none, and so saves others
                for path in segments.saved_paths():
                    path.unlink()
                assert followed == search(reader, query, 50)
    assert index.current_index() is index.current_index()
    store_text("Parking", "Parking", "Visitors come by bus.", everyone=True)
    assert (titles(reader, "warehouse"), titles(reader, "bus")) == ([], ["Parking"])


@once
def test_a_new_process_indexes_only_what_no_file_holds(reader, monkeypatch, settings, tmp_path):
    settings.ASKDATA_HOME, indexed, cut = tmp_path, [], segments.prose_terms
    monkeypatch.setattr(index, "SMALLEST_SEGMENT", 2)
    monkeypatch.setattr(segments, "prose_terms", lambda text: indexed.append(text) or cut(text))
    monkeypatch.setattr("agents.documents.recall.current_index", index.PassageIndex([]).refreshed)

    def indexed_by_a_search():
        indexed.clear()
        assert titles(reader, "refund") == ["Refunds"]
        return len(indexed)

    everything = indexed_by_a_search()
    assert everything > 2 and indexed_by_a_search() == 0
    (path,) = segments.saved_paths()
    whole = path.read_bytes()
    method = whole.index(b"PK\x01\x02") + 10  # how the first array is compressed
    for damaged in (b"", whole[:-30], *(whole[:at] + b"?" + whole[at + 1 :] for at in (300, method))):
        path.write_bytes(damaged)
        assert (indexed_by_a_search(), indexed_by_a_search()) == (everything, 0)
    monkeypatch.setattr(segments, "_edition", lambda: "upgraded")
    assert indexed_by_a_search() == everything and not path.exists()
    store_text("new", "New", "Bicycles go in the shed.", everyone=True)
    assert indexed_by_a_search() == 1
    settings.ASKDATA_HOME = tmp_path / "cannot be written"
    assert indexed_by_a_search() == everything + 1


@once
def test_a_deleted_documents_words_leave_the_disk_with_it(
    reader, admin_client, monkeypatch, settings, tmp_path, django_capture_on_commit_callbacks
):
    def saved_words():
        return {term for path in segments.saved_paths() for term in segments.Segment.read(path).words.terms}

    settings.ASKDATA_HOME = tmp_path
    monkeypatch.setattr(index, "SMALLEST_SEGMENT", 2)
    monkeypatch.setattr(index, "current_index", index.PassageIndex([]).refreshed)
    secret = store_text("secret", "Merger", "We will buy Zorblax.")
    index.current_index()
    assert {"zorblax", "hotel", "refund"} <= saved_words() and (tmp_path / "index").stat().st_mode & 0o077 == 0
    monkeypatch.setattr(segments, "prose_terms", None)  # the rest is not cut into words again
    with django_capture_on_commit_callbacks(execute=True):
        admin_client.post(f"/admin/agents/document/{secret.pk}/delete/", {"post": "yes"})
    assert saved_words() & {"zorblax", "hotel"} == {"hotel"}
    with django_capture_on_commit_callbacks(execute=True):
        remove_text("Travel")
    assert saved_words() & {"hotel", "refund"} == {"refund"}


def test_passages_are_embedded_once_for_each_text_and_model(reader, route, model_server):
    queue_embedding()
    assert (embed_documents(), Job.objects.count()) == (0, 0)
    route("embed")
    assert titles(reader, "住宿标准") == model_server.requests == []
    upkeep.queue_due_work()
    jobs.perform(Job.objects.get(kind=JobKind.EMBED).pk, upkeep.embed)
    upkeep.queue_due_work()
    assert Job.objects.get(kind=JobKind.EMBED).status == "done"
    assert sum(len(request.body["input"]) for request in model_server.requests) == len(TEXTS) + len(UNRELATED)
    model_server.requests.clear()
    assert titles(reader, "住宿标准") == ["Travel"]
    assert [request.body["input"] for request in model_server.requests] == [["住宿标准"]]

    store_text("Parking", "Parking", "Visitors come by bus.", everyone=True)
    remove_text("Travel")
    upkeep.queue_due_work()
    assert Job.objects.filter(kind=JobKind.EMBED, status="queued").exists()
    assert embed_documents() == 1
    route("embed", "second")
    assert embed_documents() == Embedding.objects.filter(shelf=SHELF).count() == 3


@once
@pytest.mark.parametrize("alike", [0.2, 3])  # at 3, any two texts have a cosine above 0.9
def test_the_floor_suits_any_models_scale(reader, route, alike):
    route("embed", alike=alike)
    embed_documents()
    assert titles(reader, "退款多久到账") == ["Refunds"]
    assert titles(reader, "木星有几颗卫星") == []


@once
def test_the_rerank_model_orders_and_each_stage_survives_the_next_ones_failure(reader, route, model_server):
    by_words = titles(reader, "paid")
    route("embed")
    embed_documents()
    route("rerank")
    model_server.respond = lambda request: Fail(401) if "input" in request.body else reversing
    reversing = Fail(200, body={"results": [{"index": at, "relevance_score": at - 5} for at in range(2)]})
    assert [found.title for found in search(reader, "paid", 1)] == by_words[1:]
    for failure in (Fail(401), Fail(200, body={"results": []})):
        model_server.respond = lambda request, failure=failure: failure
        assert titles(reader, "paid") == by_words

    cancel = Cancel()
    cancel.cancel()
    with pytest.raises(Refusal) as refused:
        search_documents(ToolContext(reader, published(), cancel=cancel), "paid")
    assert refused.value.problem.code is Code.CANCELLED
