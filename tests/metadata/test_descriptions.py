import json

import pytest

from metadata.dbt import read_manifest
from metadata.descriptions import import_descriptions
from metadata.notes import columns_of
from metadata.problems import Refusal


def manifest(**more):
    def node(name, kind="model", **fields):
        return {"unique_id": name, "resource_type": kind, "name": name, "schema": "dev"} | fields

    columns = {name: {"name": name, "description": f"About {name}"} for name in ("AMOUNT", "placed_on", "gone")}
    nodes = {
        "a": node("fct_orders", alias="orders", description="每单一行", columns=columns),
        "b": node("customers", description="Never stored", config={"materialized": "ephemeral"}),
        "c": node("customers", "test", description="A test"),
    }
    version = "https://schemas.getdbt.com/dbt/manifest/v12.json"
    return json.dumps({"metadata": {"dbt_schema_version": version}, "nodes": nodes} | more).encode("utf-8-sig")


def test_descriptions_arrive_and_owners_words_stay(source):
    columns_of(source).filter(name="placed_on").update(description="Ours")
    imported = import_descriptions(source, read_manifest(manifest()))
    assert dict(source.tables.values_list("name", "description")) == {"orders": "每单一行", "customers": ""}
    assert columns_of(source).get(name="amount").description == "About AMOUNT"
    assert (len(imported.changed), imported.kept, imported.unknown) == (2, 1, ["orders.gone"])
    assert len(import_descriptions(source, read_manifest(manifest()), overwrite=True).changed) == 1
    assert columns_of(source).get(name="placed_on").description == "About placed_on"


@pytest.mark.parametrize("content", [b"", b"[]", manifest(metadata={"dbt_schema_version": "dbt/catalog/v1.json"})])
def test_other_files_are_refused(content):
    with pytest.raises(Refusal, match="not a dbt manifest"):
        read_manifest(content)
