"""The one name by which lineage, tasks and reports know a table."""

from metadata.catalog import Catalog, Table


def find_table(catalog: Catalog, written: str) -> Table | None:
    """Scripts and dbt may put the database before the schema, which a catalog never does."""
    return catalog.table(written) or catalog.table(".".join(written.split(".")[-2:]))


def lineage_name(catalog: Catalog, written: str) -> str:
    table = find_table(catalog, written)
    return (table.full_name if table else _without_defaults(catalog, written)).lower()


def _without_defaults(catalog: Catalog, written: str) -> str:
    """What the catalog would call it, so that a table keeps its name while it is dropped or not yet made."""
    short = ".".join(written.split(".")[-2:]).lower()
    return short.removeprefix(f"{catalog.default_schema.lower()}.")
