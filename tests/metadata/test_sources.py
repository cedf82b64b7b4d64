from datetime import timedelta

import pytest
from django.utils import timezone

from metadata.access.policy import Policy
from metadata.catalog import Kind
from metadata.models import AuditEntry, CatalogColumn, Source, TableProfile
from metadata.notes import masked_columns
from metadata.problems import Code, Refusal
from metadata.profiles.figures import unusual_volume
from metadata.profiles.reading import profiles_for
from metadata.snapshots import catalog_of, sync
from metadata.sources import add_source, refresh
from tests.sources import SHOP, run_script

MANY = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 6000)"


def test_a_failed_add_changes_nothing(db, tmp_path):
    with pytest.raises(Refusal, match="does not exist"):
        add_source("shop", f"sqlite:///{tmp_path}/absent.db")
    assert not (list(tmp_path.iterdir()) or Source.objects.exists() or AuditEntry.objects.exists())


def test_only_a_managed_warehouse_may_lie_in_the_home(db, settings, tmp_path):
    inside = settings.ASKDATA_HOME / "warehouses" / "own.db"
    inside.parent.mkdir(exist_ok=True)
    run_script(inside, SHOP)
    (tmp_path / "link.db").symlink_to(inside)
    for path, managed in [(inside, False), (tmp_path / "link.db", False), (settings.ASKDATA_HOME / "a.db", True)]:
        with pytest.raises(Refusal) as refused:
            add_source("own", f"sqlite:///{path}", managed=managed)
        assert refused.value.problem.code is Code.NOT_ALLOWED
    assert "sqlite" not in add_source("own", f"sqlite:///{inside}", managed=True).encrypted_url


def test_every_engine_is_synced_and_profiled(db, warehouse):
    warehouse.create("people", {"id": Kind.INTEGER, "c1": Kind.TEXT}, [(1, "a@example.com"), (2, None)])
    source = add_source("w", warehouse.url)
    assert masked_columns(source) == {"people": {"c1"}}
    assert profiles_for(source, Policy.unrestricted(), ["people"])["people"].row_count == 2
    assert not sync(source)


def test_notes_survive_and_a_dropped_column_names_its_replacement(source):
    column = CatalogColumn.objects.get(name="amount")
    column.replacement = "paid"
    column.save()
    assert not sync(source)
    run_script(source.address, "ALTER TABLE orders RENAME amount TO paid")
    sync(source)
    catalog = catalog_of(source)
    assert (catalog.version, [(d.column, d.replacement) for d in catalog.dropped]) == (2, [("amount", "paid")])


def test_an_empty_sync_keeps_the_catalog(source):
    run_script(source.address, "DROP TABLE orders; DROP TABLE customers")
    with pytest.raises(Refusal):
        sync(source)
    assert len(catalog_of(source).tables) == 2
    assert "No tables" in Source.objects.get().sync_error


def test_a_rename_does_not_lift_a_mask(source):
    CatalogColumn.objects.filter(name="amount").update(sensitivity="sensitive")
    run_script(source.address, "ALTER TABLE orders RENAME amount TO paid")
    sync(source)
    assert masked_columns(source)["orders"] == {"paid"}


def test_renaming_a_table_does_not_lift_a_mask(source):
    CatalogColumn.objects.filter(name="amount").update(sensitivity="sensitive")
    run_script(source.address, "ALTER TABLE orders RENAME TO sales")
    sync(source)
    assert masked_columns(source)["sales"] == {"amount"}


def test_a_big_table_is_counted_whole_and_searched_past_its_blank_rows(make_source):
    source = make_source(
        f"CREATE TABLE t (id INT, c1 TEXT); {MANY} INSERT INTO t SELECT i, IIF(i > 5900, 'a@example.com', '') FROM n"
    )
    profile = profiles_for(source, Policy.unrestricted(), ["t"])["t"]
    assert (profile.row_count, profile.sampled_rows, profile.columns["id"].high) == (6000, 5000, "6000")
    assert masked_columns(source) == {"t": {"c1"}}


def test_values_that_turn_sensitive_never_reach_a_profile(source):
    run_script(source.address, "UPDATE customers SET name = 'marker@example.com'")
    refresh(source)
    assert masked_columns(source)["customers"] == {"name", "phone"}
    assert "marker" not in str(list(TableProfile.objects.values()))


def test_a_stale_profile_is_left_out(source):
    assert profiles_for(source, Policy.unrestricted(), ["orders"])
    TableProfile.objects.update(taken_at=timezone.now() - timedelta(days=2))
    assert not profiles_for(source, Policy.unrestricted(), ["orders"])


@pytest.mark.parametrize(("last", "volume"), [(1400, ""), (1300, "low"), (1900, "high"), (0, "low")])
def test_unusual_volume(last, volume):
    counts = {f"2024-01-0{day}": count for day, count in enumerate([1000, 1100, 1210, 1300, last], 1)}
    assert unusual_volume(counts) == volume
