import pytest
from django.contrib.auth.models import Group, User
from django.urls import reverse

from agents.models import OutsideServer, OutsideTool
from agents.outside.tools import refresh
from metadata.problems import Refusal

pytestmark = pytest.mark.one_database_is_enough


def page_of(row):
    return reverse(f"admin:agents_{row._meta.model_name}_change", args=[row.pk])


def test_registering_lists_the_tools_picks_none_and_hides_the_token(
    admin_client, scheduler, django_capture_on_commit_callbacks
):
    scheduler.describe("<img src=x>")
    form = {"name": "scheduler", "url": scheduler.url, "key": scheduler.token, "timeout": 30}
    with django_capture_on_commit_callbacks(execute=True):
        admin_client.post(reverse("admin:agents_outsideserver_add"), form)
    server = OutsideServer.objects.get()
    assert dict(server.tools.values_list("name", "is_picked")) == dict.fromkeys(
        ["last_run", "list_tables", "wait"], False
    )
    assert server.tested_at and scheduler.token not in server.encrypted_key
    page = admin_client.get(page_of(server)).text
    assert "scheduler.last_run" in page and scheduler.token not in page
    assert "&lt;img src=x&gt;" in admin_client.get(page_of(server.tools.get(name="last_run"))).text


def test_a_pick_is_of_what_was_read(admin_client, registered, scheduler):
    tool, group = registered.tools.get(name="last_run"), Group.objects.create(name="operations")

    def form():
        seen = admin_client.get(page_of(tool)).context["adminform"].form.initial["seen"]
        return {"is_picked": "on", "groups": [group.pk], "seen": seen}

    stale = form()
    scheduler.describe("Something else.")
    refresh(registered)
    assert "changed while this page was open" in admin_client.post(page_of(tool), stale).text
    assert not OutsideTool.objects.filter(is_picked=True)
    admin_client.post(page_of(tool), form())
    assert list(OutsideTool.objects.filter(is_picked=True, model_may_call=False, groups=group)) == [tool]
    admin_client.post(page_of(tool), form() | {"model_may_call": "on"})
    assert OutsideTool.objects.get(model_may_call=True) == tool


def test_the_token_and_the_picks_do_not_follow_a_changed_url(admin_client, picked, scheduler):
    moved = {"url": scheduler.url + "2", "timeout": 30}
    assert "enter the token again" in admin_client.post(page_of(picked), moved).text
    admin_client.post(page_of(picked), moved | {"url": scheduler.url})
    assert picked.tools.filter(is_picked=True).count() == 3
    picked.url = moved["url"]
    picked.save()
    with pytest.raises(Refusal, match="must be entered again"):
        refresh(picked)
    assert scheduler.paths == {"/mcp"} and not picked.tools.filter(is_picked=True)


def test_a_lead_may_look_but_not_pick(client, registered):
    lead, tool = User.objects.create_user("lead"), registered.tools.first()
    lead.groups.add(Group.objects.get(name="lead"))
    client.force_login(lead)
    for row in (tool, registered):
        assert client.get(page_of(row)).status_code == 200
        assert client.post(page_of(row), {"is_picked": "on"}).status_code == 403
