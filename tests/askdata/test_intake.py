import json
from contextlib import closing
from http.client import HTTPConnection

from askdata.asgi import API_BODY_BYTES
from askdata.models import ApiToken


def call(server, method, path, body=None, **headers):
    with closing(HTTPConnection(server, timeout=10)) as connection:
        connection.request(method, path, body, headers)
        reply = connection.getresponse()
        return reply.status, reply.read()


def test_health_and_static_files_need_no_sign_in(server):
    assert call(server, "GET", "/healthz", Host="any.invalid") == (200, b'{"status":"ok"}')
    for path in ("askdata/chat.js", "django_htmx/htmx-2.min.js", "unfold/css/styles.css"):
        assert call(server, "GET", f"/static/{path}")[0] == 200


def test_bodies_may_be_chunked_but_not_huge(server, admin_user):
    authorization = f"Bearer {ApiToken.issue(admin_user)}"
    question = b'{"question": "hello"}'.ljust(API_BODY_BYTES)
    assert (
        call(server, "POST", "/api/v1/ask", iter([question[:9], question[9:]]), Authorization=authorization)[0] == 200
    )
    status, body = call(server, "POST", "/api/v1/ask", question + b" ", Authorization=authorization)
    assert (status, json.loads(body)["error"]["code"]) == (413, "TOO_LARGE")


def test_odd_addresses_are_not_faults(server):
    paths = ["/%00", "/api/%ff", "/api/v1/%0a", "//", "/static/%00", "/c/%ed%a0%80/", "/?next=%00", "*"]
    assert {path: status for path in paths if (status := call(server, "GET", path)[0]) >= 500} == {}
