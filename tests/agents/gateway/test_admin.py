import pytest
from django.contrib.auth.models import Group
from django.urls import reverse

from agents.gateway import Gateway, Role
from agents.gateway.probing import probe
from agents.models import ModelEndpoint, ModelRoute, Prompt, Release
from agents.releases.current import published
from agents.releases.drafts import draft_parts
from agents.releases.routes import Features, Route
from askdata.accounts.roles import install_roles
from evaluation.publishing import publish
from tests.admin_pages import address, publish_ticked, submit, waiting
from tests.model_server import Fail, Say

ROUTES = "admin:agents_modelroute_changelist"


@pytest.fixture
def route(endpoint):
    return ModelRoute.objects.create(role="sql", endpoint=endpoint, model="first")


def run_test(client, route):
    return client.post(reverse(ROUTES), {"action": "test_routes", "_selected_action": route.pk}, follow=True).text


def test_a_key_is_stored_encrypted_and_must_follow_a_new_url(admin_client):
    submit(admin_client, reverse("admin:agents_modelendpoint_add"), name="a", url="http://127.0.0.1/a", key="sk-one")
    endpoint = ModelEndpoint.objects.get()
    assert "sk-one" not in endpoint.encrypted_key + admin_client.get(address(endpoint)).text

    def after(**edits):
        page = submit(admin_client, address(endpoint), **edits)
        endpoint.refresh_from_db()
        return page.status_code, endpoint.url[-1], endpoint.reveal_key()

    assert after() == (302, "a", "sk-one")
    assert after(url="http://127.0.0.1/b") == (200, "a", "sk-one")
    assert after(url="http://127.0.0.1/b", key="sk-two") == (302, "b", "sk-two")
    assert after(url="http://127.0.0.1/c", drop_key="on") == (302, "c", "")
    for url in ("ftp://h/v1", "http://u:p@h/v1", "http://h/v1?key=1", "http://h:x/v1", "http://h/v1/chat/completions"):
        assert after(url=url) == (200, "c", "")


@pytest.mark.parametrize(
    ("lacks", "found"),
    [
        (lambda body: False, {}),
        (lambda body: "response_format" in body, {"response_format": ""}),
        (lambda body: "json_schema" in body.get("response_format", {}), {"response_format": "json_object"}),
        (lambda body: "temperature" in body, {"takes_temperature": False}),
        (lambda body: "max_tokens" in body, {"reply_limit_field": "max_completion_tokens"}),
        (lambda body: "stream" in body, {"streams": False, "streams_usage": False}),
        (lambda body: "stream" not in body, {}),
        (lambda body: "stream_options" in body, {"streams_usage": False}),
    ],
)
def test_the_test_finds_what_an_endpoint_lacks(endpoint, model_server, lacks, found):
    model_server.respond = lambda request: Fail(400) if lacks(request.body) else {"word": "OK"}
    assert probe(Route(role="sql", endpoint="local", model="m")) == Features(**found)


def test_the_test_finds_a_batch_size_and_an_ignored_schema(endpoint, model_server):
    model_server.respond = lambda request: Fail(400) if len(request.body.get("input", ())) > 10 else None
    assert probe(Route(role="embed", endpoint="local", model="m")).batch_size == 10
    assert probe(Route(role="rerank", endpoint="local", model="m")) == Features()
    model_server.respond = lambda request: Say("OK")
    assert probe(Route(role="sql", endpoint="local", model="m")).response_format == "json_object"


def test_the_button_shows_the_real_error_without_the_key(admin_client, route, model_server):
    model_server.respond = lambda request: Fail(401, "<b>sk-stored</b> has expired")
    page = run_test(admin_client, route)
    assert "HTTP 401" in page
    assert "&lt;b&gt;***&lt;/b&gt; has expired" in page
    assert "has expired" in admin_client.post(reverse(ROUTES), {"_test_settings": 1}, follow=True).text
    model_server.close()
    assert "ConnectError" in run_test(admin_client, route)
    assert ModelRoute.objects.get().tested_at is None


def test_a_tested_route_answers_once_it_is_published(
    admin_client, route, model_server, django_capture_on_commit_callbacks
):
    model_server.respond = lambda request: Fail(400) if "temperature" in request.body else {"word": "OK"}
    with django_capture_on_commit_callbacks(execute=True):
        submit(admin_client, address(route), input_price="2.5", agents_modelroute_save_and_test="1")
    assert ModelRoute.objects.get().tested_at
    assert Gateway(None, published()).model_name(Role.SQL) == "scripted"

    [item] = waiting(admin_client)
    assert ("takes a temperature", "", "No") in item.lines[0].fields
    publish_ticked(admin_client, [item])
    assert waiting(admin_client) == []
    ModelRoute.objects.update(temperature=1)
    [item] = waiting(admin_client)
    assert item.lines[0].fields == [("temperature", "", "1.0")]
    assert "Takes a temperature" in admin_client.get(address(Release.objects.get())).text
    assert "sk-stored" not in str(Release.objects.get().content)

    model_server.requests.clear()
    Gateway(None, published()).text(Role.SQL, [{"role": "user", "content": "hi"}], key="k")
    assert [request.body["model"] for request in model_server.requests] == ["first"]


def test_a_route_edited_after_the_page_was_shown_is_not_published(admin_client, route):
    seen = waiting(admin_client)
    ModelRoute.objects.update(model="other")
    publish_ticked(admin_client, seen)
    assert published().number is None


def test_a_published_route_outlasts_other_releases_and_keeps_its_endpoint(admin_client, route, endpoint, empty_shop):
    publish(parts=draft_parts())
    route.delete()
    empty_shop.load()
    assert (published().number, len(published().content.routes)) == (2, 1)
    admin_client.post(address(endpoint, "delete"), {"post": "yes"})
    assert ModelEndpoint.objects.exists()


def test_routes_that_cannot_work_are_refused(admin_client, endpoint):
    def add(**values):
        url = reverse("admin:agents_modelroute_add")
        return submit(admin_client, url, **{"endpoint": endpoint.pk, "model": "m"} | values).status_code == 302

    assert [add(role="sql", context_limit=4000), add(role="sql"), add(role="sql")] == [False, True, False]
    assert add(role="embed", context_limit=512)
    assert [add(role="embed", is_fallback="on", model=name) for name in ("other", "m")] == [False, True]


@pytest.mark.parametrize(("group", "status"), [("data_owner", 403), ("lead", 200)])
def test_only_leads_edit(client, asker, route, model_server, group, status):
    install_roles()
    asker.groups.add(Group.objects.get(name=group))
    client.force_login(asker)
    prompt = Prompt.objects.create(name="own", text="Text.")
    for row in (route, route.endpoint, prompt):
        assert client.get(address(row)).status_code == 200
        assert client.post(address(row), {}).status_code == status
    revert = reverse("admin:agents_prompt_simple_history", args=[prompt.pk, prompt.history.get().pk])
    client.post(revert, {"text": "Changed."})
    assert (Prompt.objects.get(name="own").text == "Changed.") == (group == "lead")
    assert client.get(reverse("admin:agents_modelcall_changelist")).status_code == status
    client.post(reverse(ROUTES), {"_test_settings": 1})
    assert bool(model_server.requests) == (group == "lead")
