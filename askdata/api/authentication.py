"""`Authorization: Bearer TOKEN`."""

from django.contrib.auth.models import User
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from askdata.models import ApiToken
from metadata.language import gettext as _
from metadata.problems import Code, refuse


def bearer_token(authorization: str) -> ApiToken:
    scheme, _space, key = authorization.partition(" ")
    if scheme.lower() != "bearer":
        raise refuse(Code.UNAUTHENTICATED, _("Send an API token in the header `Authorization: Bearer TOKEN`."))
    return ApiToken.authenticate(key)


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiToken]:
        token = bearer_token(request.META.get("HTTP_AUTHORIZATION", ""))
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
