"""A dbt project's manifest.json, as far as AskData reads it."""

from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from metadata.catalog import Catalog, Table
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metadata.uploads.files import check_size


class DbtColumn(BaseModel):
    name: str
    description: str | None = None


class Config(BaseModel):
    materialized: str | None = None


class DependsOn(BaseModel):
    nodes: list[str] = []


class Node(BaseModel):
    unique_id: str
    resource_type: str
    name: str
    schema_name: str | None = Field(None, alias="schema")
    alias: str | None = None
    identifier: str | None = None  # what a source has for an alias
    description: str | None = None
    columns: dict[str, DbtColumn] = {}
    config: Config = Config()
    depends_on: DependsOn = DependsOn()
    compiled_code: str | None = None

    @property
    def table_name(self) -> str:
        return self.identifier or self.alias or self.name

    @property
    def is_stored(self) -> bool:
        """Whether it is a table or view in the warehouse."""
        is_relation = self.resource_type in ("model", "seed", "snapshot", "source")
        return is_relation and self.config.materialized != "ephemeral"

    def table_in(self, catalog: Catalog) -> Table | None:
        return catalog.table(f"{self.schema_name}.{self.table_name}")


class Metadata(BaseModel):
    dbt_schema_version: str = Field(pattern="/manifest/")
    adapter_type: str | None = None


class Manifest(BaseModel):
    metadata: Metadata
    nodes: dict[str, Node]
    sources: dict[str, Node] = {}

    @property
    def relations(self) -> list[Node]:
        return [node for node in (*self.sources.values(), *self.nodes.values()) if node.is_stored]


def open_manifest(path: Path) -> Manifest:
    check_size(path)
    return read_manifest(path.read_bytes())


def read_manifest(content: bytes) -> Manifest:
    try:
        return Manifest.model_validate_json(content.decode("utf-8-sig", "replace"))
    except ValidationError as invalid:
        error = invalid.errors()[0]
        reason = ": ".join(filter(None, (".".join(map(str, error["loc"])), error["msg"])))
        message = _("This is not a dbt manifest ({reason}).").format(reason=reason)
        raise refuse(Code.PARSE_ERROR, message, _("Use target/manifest.json, which dbt compile writes.")) from None
