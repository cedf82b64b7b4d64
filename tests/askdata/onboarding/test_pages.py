import http.client
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from agents.releases.current import published
from askdata import tasks
from askdata.accounts.roles import Role
from askdata.accounts.users import ensure_user
from metadata.executor import SYSTEM, run_sql
from metadata.models import Job, Source, Upload
from metrics.drafts import draft_definitions
from tests.admin_pages import address, submit
from tests.shop import DATA


@pytest.fixture
def owner(source, client):
    user = ensure_user("owner", groups=[Role.DATA_OWNER])
    source.owners.add(user)
    client.force_login(user)
    return user


def url(name, *arguments):
    return reverse(f"onboarding:{name}", args=arguments)


def upload(client, text, *source, name="../rides.csv"):
    return client.post(url("upload", *source), {"file": SimpleUploadedFile(name, text.encode())}).url


def load(client, preview, **fields):
    assert client.post(preview, {"load": "", **fields}).status_code == 302
    job = Job.objects.first()
    tasks.upload(job.pk)
    return Job.objects.get(pk=job.pk)


def rows(name):
    return list(run_sql(Source.objects.get(name=name), "SELECT * FROM rides", SYSTEM).rows)


def test_each_page_with_no_limited_and_full_rights(client, owner, source):
    uploaded = load(client, upload(client, "a,b\nx,1\n"), name="rides").source
    pages = {
        url("draft", source.pk): "get",
        url("exchange", source.pk): "get",
        url("export", source.pk, "calibers", "xlsx"): "get",
        url("upload", uploaded.pk): "get",
        upload(client, "a,b\nx,1\n", uploaded.pk): "get",
        url("try_sheet", source.pk): "post",
        url("import_dbt", source.pk): "post",
        reverse("admin:metadata_source_test", args=[source.pk]): "post",
    }

    def statuses(user):
        client.force_login(user)
        return {getattr(client, method)(page).status_code for page, method in pages.items()}

    assert statuses(owner) == {200}
    assert client.post(url("apply_sheet", source.pk), {"sealed": "forged"}).status_code == 400
    assert client.get(url("upload", source.pk)).status_code == 404  # a database
    pages |= {url("apply_sheet", source.pk): "post", url("draft", uploaded.pk): "post"}
    assert statuses(ensure_user("other", groups=[Role.DATA_OWNER])) == {404}
    pages |= {url("upload"): "get", reverse("admin:metadata_source_test", args=[0]): "post"}
    assert statuses(ensure_user("member", groups=[Role.BUSINESS_USER])) == {302}
    staff = ensure_user("staff")
    staff.is_staff = True
    staff.save()
    source.owners.add(staff)
    assert statuses(staff) == {403, 404}


def test_an_uploaded_source_shows_no_connection(client, owner, source):
    uploaded = load(client, upload(client, "a,b\nx,1\n"), name="rides").source
    for each, is_shown in ((source, True), (uploaded, False)):
        text = client.get(address(each)).text
        assert ('name="tls"' in text, each.address in text) == (is_shown, is_shown)
    assert submit(client, address(uploaded), description="Rides").status_code == 302


def test_the_first_step_leads_to_uploading_too(admin_client):
    first = admin_client.get(reverse("admin:index")).context["next_step"]
    assert url("upload") in admin_client.get(first.link).text


def test_deleting_an_uploaded_source_warns_that_its_data_goes(client, owner, source):
    uploaded = load(client, upload(client, "a,b\nx,1\n"), name="rides").source
    assert "with its uploaded data" in client.get(address(uploaded, "delete")).text
    assert "The data itself stays" in client.get(address(source, "delete")).text


def test_accepting_adds_what_is_ticked_and_what_that_needs(client, owner, source):
    sealed = client.get(url("draft", source.pk)).context["sealed"]
    assert not draft_definitions(source).datasets
    client.post(url("draft", source.pk), {"sealed": sealed, "datasets": "orders", "metrics": "number_of_orders"})
    drafts = draft_definitions(source)
    assert (set(drafts.dataset), set(drafts.dimension)) == ({"orders", "customers"}, {"placed_date"})
    assert list(drafts.metric) == ["number_of_orders"]
    assert not published().definitions


def test_the_checklist_runs_a_fixed_number_of_queries(client, owner, source, make_source):
    counts = []
    for shown in (source, make_source(DATA, "larger", owners=[owner])):
        client.get(url("draft", shown.pk))
        with CaptureQueriesContext(connection) as queries:
            client.get(url("draft", shown.pk))
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_doubt_is_settled_in_the_preview_and_a_failed_replacement_changes_nothing(client, owner, monkeypatch):
    preview = upload(client, "day,code\n01/02/2026,12\n")
    assert "two ways" in client.post(preview, {"load": "", "name": "rides"}).text
    job = load(client, preview, **{"name": "rides", "type-0-0": "day_first", "type-0-1": "text"})
    assert (job.status, list(job.source.owners.all()), Upload.objects.count()) == ("done", [owner], 0)
    first = rows("rides")
    assert [(str(day), code) for day, code in first] == [("2026-02-01", "12")]

    monkeypatch.setattr("askdata.admin.onboarding.uploads.FIRST_ROWS", 1)
    job = load(client, upload(client, "day,code\n2026-03-01,1\n2026-03-02,2\nsoon,3\n", job.source.pk, name="new.csv"))
    assert (job.status, rows("rides")) == ("failed", first)
    page = client.get(address(job.source)).text
    assert "line 4: soon" in page and url("preview", job.upload.pk) in page


def test_a_job_speaks_the_language_of_whoever_asked(client, owner):
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = "zh-CN"
    assert "rides 共 1 行" in load(client, upload(client, "a,b\nx,1\n"), name="rides").message


def test_files_by_command(db, tmp_path):
    path = tmp_path / "rides.csv"

    def add(text, *options):
        path.write_text(text)
        call_command("add_source", "cabs", str(path), *options, stdout=StringIO())

    with pytest.raises(CommandError, match="line 4"):
        add("a,b\nx,1\ny,2\nz,?\n")
    assert not Source.objects.exists()
    add("a,b\nx,1\n", "--type", "b=text")
    with pytest.raises(CommandError, match="already a source"):
        add("a,b\ny,2\n")
    assert rows("cabs") == [("x", "1")]
    add("a,b,c\ny,2,3\n", "--replace")
    assert rows("cabs") == [("y", "2", 3)]


def test_a_sheet_is_saved_only_after_its_dry_run(client, owner, source):
    file = SimpleUploadedFile("terms.csv", "term,definition\n老客,<b>Bought twice</b>\n".encode())
    dry_run = client.post(url("try_sheet", source.pk), {"file": file})
    assert "&lt;b&gt;Bought twice" in dry_run.text and not draft_definitions(source).terms
    client.post(url("apply_sheet", source.pk), {"sealed": dry_run.context["sealed"]})
    assert list(draft_definitions(source).term) == ["老客"]


def test_the_connection_is_tested_without_saving(admin_client, source, tmp_path):
    test = reverse("admin:metadata_source_test", args=[0])
    assert "It runs SQLite" in admin_client.post(test, {"url": f"sqlite:///{source.address}"}).text
    assert "⚠" in admin_client.post(test, {"url": f"sqlite:///{tmp_path}/none.db"}).text
    assert Source.objects.count() == 1


def test_a_model_adds_names_but_takes_none(source, model_server):
    model_server.queue(
        '{"items": [{"id": 0, "names": ["客户数", "Orders"], "description": "All buyers."}, {"id": 99}]}'
    )
    printed = StringIO()
    call_command("draft_bundle", "shop", stdout=printed)
    assert "[number of customers, customers, customer count, 客户数]" in printed.getvalue()
    assert "All buyers." in printed.getvalue()
    assert "上海" not in str(model_server.requests)


@pytest.mark.parametrize(("page", "megabytes", "status"), [("upload", 17, 403), ("upload", 201, 413), ("", 17, 413)])
def test_only_files_may_be_large_and_too_large_is_refused_unread(server, page, megabytes, status):
    link = http.client.HTTPConnection(server, timeout=20)
    body = b"" if status == 413 else bytes(megabytes * 2**20)
    link.request("POST", url(page) if page else "/admin/", body, {"Content-Length": str(megabytes * 2**20)})
    assert link.getresponse().status == status
    link.close()
