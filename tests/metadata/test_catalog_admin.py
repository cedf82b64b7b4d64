import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission, User
from django.db import connection
from django.urls import reverse

from metadata import jobs
from metadata.catalog import Kind
from metadata.connectors import Connector
from metadata.executor import SYSTEM, run_sql
from metadata.models import AuditEntry, CatalogColumn, CatalogTable, Job, JobKind, Snapshot, Source
from metadata.notes import masked_columns
from metadata.snapshots import sync
from tests.sources import SHOP, run_script

FORM = {
    "time_zone": "UTC",
    "lookup_timeout": 5,
    "metadata_timeout": 15,
    "query_timeout": 60,
    "concurrency_limit": 8,
    "scan_limit": 0,
}


def page(row):
    return reverse(f"admin:metadata_{row._meta.model_name}_change", args=[row.pk])


@pytest.fixture
def owner(client, db):
    user = User.objects.create_user("owner", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(content_type__app_label="metadata"))
    client.force_login(user)
    return user


@pytest.mark.parametrize("model", [Source, CatalogTable, CatalogColumn, Snapshot, AuditEntry, Job])
def test_a_row_is_shown_only_to_its_sources_owner(client, owner, source, model):
    jobs.queue(JobKind.SYNC, source)
    listing, row = reverse(f"admin:metadata_{model._meta.model_name}_changelist"), model.objects.first()
    assert client.get(listing).context["cl"].result_count == 0
    assert client.get(page(row)).status_code == 302
    source.owners.add(owner)
    assert client.get(listing).context["cl"].result_count > 0
    assert client.get(page(row)).status_code == 200
    owner.user_permissions.clear()
    assert client.get(listing).status_code == client.get(page(row)).status_code == 403


def test_owning_a_source_does_not_show_its_data(client, owner, admin_client, source):
    source.owners.add(owner)
    run_sql(source, "SELECT id FROM customers WHERE name = 'a marker'", SYSTEM)
    for row, text in [(AuditEntry.objects.first(), "a marker"), (source.tables.get(name="orders"), "2024-02-11")]:
        assert text in admin_client.get(page(row)).text
        assert text not in client.get(page(row)).text


def test_the_form_adds_a_source_and_queues_its_sync(admin_client, tmp_path):
    data = FORM | {"name": "new", "url": f"sqlite:///{tmp_path}/new.db"}
    assert "does not exist" in admin_client.post(reverse("admin:metadata_source_add"), data).text
    run_script(tmp_path / "new.db", SHOP)
    admin_client.post(reverse("admin:metadata_source_add"), data)
    assert Source.objects.get().jobs.get().kind == JobKind.SYNC
    shown = admin_client.get(page(Source.objects.get())).text
    assert data["url"] not in str(list(LogEntry.objects.values())) + shown


def test_an_owner_connects_servers_but_not_files(client, owner, warehouse):
    warehouse.create("t", {"id": Kind.INTEGER}, [(1,)])
    reply = client.post(reverse("admin:metadata_source_add"), FORM | {"name": "new", "url": warehouse.url})
    is_file = warehouse.url.startswith(("sqlite", "duckdb"))
    assert ("only an administrator" in reply.text) is is_file
    assert owner.owned_sources.exists() is not is_file


def test_a_source_moves_only_to_a_database_of_its_kind_that_is_not_our_own(admin_client, source, tmp_path):
    run_script(tmp_path / "replica.db", "CREATE TABLE metadata_source (encrypted_url TEXT)")
    run_script(tmp_path / "moved.db", SHOP)
    for url, said in [(f"sqlite:///{tmp_path}/replica.db", "own database"), (f"duckdb:///{tmp_path}/a", "new source")]:
        assert said in admin_client.post(page(source), FORM | {"url": url}).text
        assert Source.objects.get().address == source.address
    admin_client.post(page(source), FORM | {"url": f"sqlite:///{tmp_path}/moved.db"})
    assert Source.objects.get().address.endswith("moved.db")


def test_a_refused_url_is_not_shown_back(admin_client):
    data = FORM | {"name": "new", "url": "mysql://reader:hunter2@127.0.0.1/shop?local_infile=1"}
    text = admin_client.post(reverse("admin:metadata_source_add"), data).text
    assert "local_infile" in text
    assert "hunter2" not in text


def test_the_connection_test_names_the_engine(admin_client, source):
    data = FORM | {"metadata_source_save_and_test": ""}
    assert "It runs SQLite" in admin_client.post(page(source), data, follow=True).text


def test_an_owner_lifts_a_mask(admin_client, source):
    admin_client.post(page(CatalogColumn.objects.get(name="phone")), {"sensitivity": "ordinary"})
    assert not masked_columns(source)


def test_the_diff_page_shows_what_went(admin_client, source):
    run_script(source.address, "ALTER TABLE orders RENAME amount TO paid")
    sync(source)
    changes = admin_client.get(page(source.snapshots.get(version=2))).context["changes"]
    assert [(change.what, change.column) for change in changes] == [("dropped", "amount"), ("added", "paid")]


def test_no_transaction_is_held_while_a_connection_is_tried(admin_client, source, monkeypatch):
    depths, outside, test = [], len(connection.atomic_blocks), Connector.test
    monkeypatch.setattr(Connector, "test", lambda *given: depths.append(len(connection.atomic_blocks)) or test(*given))
    admin_client.post(page(source), FORM | {"url": f"sqlite:///{source.address}", "metadata_source_save_and_test": ""})
    assert depths == [outside, outside]


def test_deleting_a_source_says_what_goes_with_it(admin_client, source):
    delete = reverse("admin:metadata_source_delete", args=[source.pk])
    assert "shop, with its definitions, grants" in admin_client.get(delete).text
    admin_client.post(delete, {"post": "yes"})
    assert not CatalogTable.objects.exists()
    assert AuditEntry.objects.filter(source_name="shop").exists()
