"""Which tools of the registry MCP offers, and the shape of their arguments and results there."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, get_origin, get_type_hints

from pydantic import Field, TypeAdapter, create_model
from pydantic_core import to_jsonable_python

from agents.answers import Answer
from agents.documents.searching import search_documents
from agents.gateway.requests import untitled
from agents.tools import Tool, lineage, listings, queries, reports, requests, schedule, schemas, tools
from askdata.api.sql import sql_result
from askdata.mcp.cutting import Cut, Place, shorten
from askdata.mcp.outlines import outline
from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.problems import Code, did_you_mean, refuse

# A part of one of these would read as something else.
NEVER_CUT = frozenset({"sql", "expression", "aggregate", "filter", "formula", "calculation", "definition", "url"})
MORE = Field("", description="To get what an earlier result left out: repeat that call with a `more` from its `cut`.")


@dataclass(frozen=True)
class Offer:
    tool: Tool
    is_listing: bool = False
    whole: frozenset[str] = frozenset()  # the keys under which a listing cuts nothing
    present: Callable[[Any], object] | None = None

    def input_schema(self) -> dict[str, Any]:
        more: dict[str, Any] = {"more": (str, MORE)} if self.is_listing else {}
        return dict(untitled(create_model(self.tool.name, __base__=self.tool.arguments, **more).model_json_schema()))

    def output_schema(self) -> dict[str, Any]:
        returned = get_type_hints(self.present or self.tool.function)["return"]
        added: dict[str, Any] = {"items": returned} if get_origin(returned) is list else {}
        base = Frozen if added else returned
        shape: Any = create_model("Listing", __base__=base, **added, cut=list[Cut]) if self.is_listing else base
        # Nothing is required, so a failure fits too: some clients check it.
        return outline(TypeAdapter(shape).json_schema(mode="serialization"), 1 if returned is Answer else 2)

    def without_blanks(self, arguments: Mapping[str, object]) -> dict[str, object]:
        """Many models fill in every argument, and write null or "" for an option that they do not mean."""
        optional = {name for name, field in self.tool.arguments.model_fields.items() if not field.is_required()}
        return {name: value for name, value in arguments.items() if not (name in optional and value in (None, ""))}

    def body(self, result: object, more: Place) -> dict[str, Any]:
        plain = to_jsonable_python(self.present(result) if self.present else result)
        body = plain if isinstance(plain, dict) else {"items": plain}
        return shorten(body, self.whole, more) if self.is_listing else body


def _listing(function: Callable[..., object], *whole: str) -> Offer:
    return Offer(tools()[function.__name__], is_listing=True, whole=NEVER_CUT.union(whole))


def _whole(function: Callable[..., object], present: Callable[[Any], object] | None = None) -> Offer:
    return Offer(tools()[function.__name__], present=present)


OFFERS = {
    offer.tool.name: offer
    for offer in (
        _whole(requests.ask),
        _whole(requests.query_metrics),
        _listing(listings.list_metrics),
        _listing(schemas.get_metric_definition),
        _listing(reports.list_related_reports),
        _listing(reports.get_metric_daily_value),
        _listing(listings.list_tables),
        _listing(schemas.search_table_by_business),
        _listing(schemas.get_table_schema),
        _whole(lineage.get_table_owner),
        _listing(lineage.get_field_lineage),
        _listing(schedule.get_task_info),
        _listing(schedule.get_task_run_history),
        _listing(schedule.get_task_dependencies),
        _listing(search_documents, "text"),  # a rule without its exception would mislead
        _whole(queries.dry_run_query, sql_result),
        _whole(queries.execute_query, sql_result),
        _whole(requests.explain_caliber),
        _whole(requests.trace_lineage),
        _whole(requests.change_impact),
    )
}


def offer_named(name: str) -> Offer:
    if name not in OFFERS:
        message = _("There is no tool named {name}.").format(name=name[:100])
        raise refuse(Code.NOT_FOUND, message, did_you_mean(name[:100], OFFERS))
    return OFFERS[name]
