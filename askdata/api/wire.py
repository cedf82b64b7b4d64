"""Between JSON and the typed values."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request

from metadata.language import gettext as _
from metadata.problems import Code, refuse

Shape = TypeVar("Shape", bound=BaseModel)
MOST_PROBLEMS = 5
LONGEST_PATH = 100


class Renderer(JSONRenderer):
    def render(
        self, data: Any, accepted_media_type: str | None = None, renderer_context: Mapping[str, Any] | None = None
    ) -> bytes:
        return to_json(data)


class AlwaysJSON(DefaultContentNegotiation):
    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        return next(iter(renderers)), "application/json"


def read_body(request: Request, shape: type[Shape]) -> Shape:
    with _refusing():
        body = shape.model_validate_json(request.body)
    check_storable(body.model_dump(exclude_unset=True))
    return body


def check_storable(given: object) -> None:
    if not _is_storable(given):
        raise refuse(Code.INVALID, _("Text may not hold a NUL character, and numbers must be finite."))


def read_parameters(request: Request, shape: type[Shape]) -> Shape:
    with _refusing():
        return shape.model_validate_strings(request.query_params.dict())


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except ValidationError as invalid:
        errors = invalid.errors(include_input=False)[:MOST_PROBLEMS]
        places = [".".join(map(str, error["loc"]))[:LONGEST_PATH] or "body" for error in errors]
        message = "; ".join(f"{place}: {error['msg']}" for place, error in zip(places, errors, strict=True))
        raise refuse(Code.INVALID, message) from None


def _is_storable(value: object) -> bool:
    match value:
        case str():
            return "\x00" not in value
        case float():
            return math.isfinite(value)
        case dict():
            return all(map(_is_storable, value.items()))
        case list() | tuple():
            return all(map(_is_storable, value))
    return True
