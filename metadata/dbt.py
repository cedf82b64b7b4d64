"""A dbt project's manifest.json and run_results.json, as far as AskData reads them."""

from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, Field, ValidationError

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
    compiled_code: str | None = Field(None, validation_alias=AliasChoices("compiled_code", "compiled_sql"))
    meta: dict[str, Any] = {}

    @property
    def table_name(self) -> str:
        return self.identifier or self.alias or self.name

    @property
    def full_name(self) -> str:
        return f"{self.schema_name}.{self.table_name}"

    @property
    def is_stored(self) -> bool:
        """Whether it is a table or view in the warehouse."""
        is_relation = self.resource_type in ("model", "seed", "snapshot", "source")
        return is_relation and self.config.materialized != "ephemeral"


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


class Timing(BaseModel):
    started_at: datetime | None = None
    completed_at: datetime | None = None


class AdapterResponse(BaseModel):
    rows_affected: int | None = None


class NodeResult(BaseModel):
    unique_id: str
    status: str
    message: str | int | None = None
    timing: list[Timing] = []
    adapter_response: AdapterResponse = AdapterResponse()


class RunMetadata(BaseModel):
    dbt_schema_version: str = Field(pattern="/run-results/")
    generated_at: datetime


class Invocation(BaseModel):
    which: str = "run"  # the command


class RunResults(BaseModel):
    metadata: RunMetadata
    results: list[NodeResult]
    args: Invocation = Invocation()


def open_manifest(path: Path) -> Manifest:
    check_size(path)
    return read_manifest(path.read_bytes())


def read_manifest(content: bytes) -> Manifest:
    try:
        return Manifest.model_validate_json(content.decode("utf-8-sig", "replace"))
    except ValidationError as invalid:
        message = _("This is not a dbt manifest ({reason}).").format(reason=_reason(invalid))
        raise refuse(Code.PARSE_ERROR, message, _("Use target/manifest.json, which dbt compile writes.")) from None


def read_run_results(content: bytes) -> RunResults:
    try:
        return RunResults.model_validate_json(content.decode("utf-8-sig", "replace"))
    except ValidationError as invalid:
        message = _("These are not dbt's run results ({reason}).").format(reason=_reason(invalid))
        raise refuse(Code.PARSE_ERROR, message, _("Use target/run_results.json, which dbt run writes.")) from None


def _reason(invalid: ValidationError) -> str:
    error = invalid.errors()[0]
    return ": ".join(filter(None, (".".join(map(str, error["loc"])), error["msg"])))
