"""What every endpoint shares."""

from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, Literal, cast, get_type_hints

from django.contrib.auth.models import User
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from agents.tools import Scope
from askdata.api.errors import Failure
from askdata.api.wire import Shape, read_body, read_parameters
from askdata.models import ApiToken

SourceName = Annotated[str, Field(min_length=1, max_length=100)]


def endpoint(
    method: Literal["GET", "POST"], *scopes: Scope
) -> Callable[[Callable[[User, Shape], BaseModel]], Callable[..., Any]]:
    """Make a view of `function(user, given) -> reply`. Its two types check the input and make the OpenAPI schema.

    The token needs each of `scopes`. Where none is named, it needs them all.
    """

    def decorate(function: Callable[[User, Shape], BaseModel]) -> Callable[..., Any]:
        types = get_type_hints(function)
        read = read_body if method == "POST" else read_parameters

        @extend_schema(
            operation_id=function.__name__,
            request=types["given"] if method == "POST" else None,
            parameters=_parameters(types["given"]) if method == "GET" else None,
            responses={200: types["return"], "default": Failure},
        )
        @api_view([method])
        @wraps(function)
        def view(request: Request) -> Response:
            with cast(ApiToken, request.auth).used_for(*(scopes or Scope)):
                return Response(function(cast(User, request.user), read(request, types["given"])))

        return view

    return decorate


def _parameters(shape: type[BaseModel]) -> list[OpenApiParameter]:
    properties = shape.model_json_schema()["properties"]
    return [
        OpenApiParameter(name, properties[name], required=f.is_required()) for name, f in shape.model_fields.items()
    ]
