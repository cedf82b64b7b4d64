"""The exchange with the provider.

allauth keeps the state and the PKCE verifier, and trades the code for tokens. Left alone it would accept a reply
with no ID token, skip the token's signature, send no nonce, and prefer a userinfo reply that it has not matched with
the token. This module closes those gaps.
"""

import secrets
from collections.abc import Mapping
from typing import Any

import jwt
from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialLogin, SocialToken
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.functional import cached_property

from askdata.accounts.oidc.config import Config

ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
CLOCK_SKEW_SECONDS = 60
LONGEST_SUBJECT = 255  # by the standard


class Client(OpenIDConnectOAuth2Adapter):
    def __init__(self, request: HttpRequest, config: Config) -> None:
        super().__init__(request, "oidc")
        self.config = config

    def start(self, next_url: str) -> HttpResponse:
        """Sends the browser to the provider. Nothing else in the request, such as a scope, is passed on."""
        nonce = secrets.token_urlsafe()
        response: HttpResponse = self.get_provider().redirect(
            self.request, "login", next_url, nonce=nonce, auth_params={"nonce": nonce}
        )
        return response

    def get_provider(self) -> OpenIDConnectProvider:
        app = SocialApp(
            provider=OpenIDConnectProvider.id,
            provider_id=self.provider_id,
            client_id=self.config.client_id,
            secret=self.config.client_secret,
            settings={"server_url": self.config.issuer, "scope": self.config.scopes, "oauth_pkce_enabled": True},
        )
        return _Provider(self, app)

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return request.build_absolute_uri(settings.ASKDATA_PUBLIC_URL + reverse("oidc-callback"))

    @cached_property
    def openid_config(self) -> dict[str, Any]:
        found: dict[str, Any] = super().openid_config
        if found["issuer"].rstrip("/") != self.config.issuer:
            raise OAuth2Error(f"The provider calls itself {found['issuer']}, which is not ASKDATA_OIDC_ISSUER.")
        return found

    def complete_login(self, request: HttpRequest, app: SocialApp, token: SocialToken, **kwargs: Any) -> SocialLogin:
        claims = self._verified(kwargs["response"]["id_token"])
        if "userinfo_endpoint" in self.openid_config:  # some providers put groups only there
            more = self._fetch_user_info(token.token)
            if more["sub"] != claims["sub"]:
                raise OAuth2Error("The userinfo reply is about someone else.")
            claims = more | claims
        account = SocialAccount(provider=self.provider_id, uid=claims["sub"], extra_data=claims)
        return SocialLogin(user=User(), account=account, provider=self.get_provider())

    def _verified(self, id_token: str) -> dict[str, Any]:
        with get_adapter().get_requests_session() as session:
            reply = session.get(self.openid_config["jwks_uri"])
        reply.raise_for_status()
        keys, named = jwt.PyJWKSet.from_dict(reply.json()), jwt.get_unverified_header(id_token).get("kid")
        claims = jwt.decode(
            id_token,
            (keys[named] if named else keys.keys[0]).key,
            ALGORITHMS,
            {"require": ["exp", "sub", "nonce"]},
            audience=self.config.client_id,
            issuer=self.openid_config["issuer"],
            leeway=CLOCK_SKEW_SECONDS,
        )
        if claims.get("azp", self.config.client_id) != self.config.client_id:
            raise OAuth2Error("The ID token was issued to another client.")
        if not 0 < len(claims["sub"]) <= LONGEST_SUBJECT:
            raise OAuth2Error("The ID token names no usable subject.")
        return claims


def claims_of(login: SocialLogin) -> Mapping[str, object]:
    """What the provider says of the person, if it answers the request that this browser made."""
    claims: Mapping[str, object] = login.account.extra_data
    if claims["nonce"] != login.state["nonce"]:
        raise OAuth2Error("The ID token answers another request.")
    return claims


class _Provider(OpenIDConnectProvider):
    def __init__(self, client: Client, app: SocialApp) -> None:
        super().__init__(client.request, app)
        self._client = client

    def get_oauth2_adapter(self, request: HttpRequest) -> Client:
        return self._client
