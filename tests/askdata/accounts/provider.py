"""A small OpenID Connect provider on loopback. It checks what a real one checks, and really signs its tokens."""

import base64
import hashlib
import json
import secrets
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_ID, CLIENT_SECRET = "askdata", "a secret that only the two of them know"
KEY, OTHER_KEY = (rsa.generate_private_key(65537, 2048) for _ in range(2))


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.claims = {"sub": "1001", "preferred_username": "ann"}  # in the ID token; None leaves one out
        self.userinfo = {}
        self.signing = (KEY, "RS256")
        self.replies = {}  # a path, and the (status, body) to give in place of its own
        self.error = None
        self.codes = {}

    def configuration(self, query):
        endpoints = {f"{name}_endpoint": f"{self.url}/{name}" for name in ("authorization", "token", "userinfo")}
        return 200, {"issuer": self.url, "jwks_uri": f"{self.url}/keys", **endpoints}

    def keys(self, query):
        return 200, {"keys": [jwt.algorithms.RSAAlgorithm.to_jwk(KEY.public_key(), as_dict=True) | {"kid": "one"}]}

    def authorization(self, query):
        assert (query["client_id"], query["code_challenge_method"]) == (CLIENT_ID, "S256")
        self.codes[code := secrets.token_hex()] = query
        outcome = {"error": self.error} if self.error else {"code": code}
        return 302, f"{query['redirect_uri']}?{urlencode({'state': query['state'], **outcome})}"

    def token(self, query):
        asked = self.codes.pop(query["code"], {})
        challenge = base64.urlsafe_b64encode(hashlib.sha256(query["code_verifier"].encode()).digest()).rstrip(b"=")
        expected = (CLIENT_SECRET, asked.get("redirect_uri"), asked.get("code_challenge"))
        if (query["client_secret"], query["redirect_uri"], challenge.decode()) != expected:
            return 400, {"error": "invalid_grant"}
        now = int(time.time())
        claims = {"iss": self.url, "aud": CLIENT_ID, "iat": now, "exp": now + 300, "nonce": asked["nonce"]}
        claims = {name: value for name, value in (claims | self.claims).items() if value is not None}
        return 200, {"access_token": "opaque", "id_token": jwt.encode(claims, *self.signing, {"kid": "one"})}

    def reply(self, path, query):
        routes = {
            "/.well-known/openid-configuration": self.configuration,
            "/keys": self.keys,
            "/authorization": self.authorization,
            "/token": self.token,
            "/userinfo": lambda query: (200, {"sub": self.claims["sub"]} | self.userinfo),
        }
        return self.replies.get(path) or routes[path](query)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, form = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        status, body = self.server.reply(address.path, dict(parse_qsl(form or address.query)))
        self.send_response(status)
        self.send_header(*(("Location", body) if status == 302 else ("Content-Type", "application/json")))
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    do_POST = do_GET

    def log_message(self, *args):
        pass
