"""Feishu on loopback, as its documentation describes it: the HTTP API, and the WebSocket that delivers events."""

import json
import queue
import re
import threading
import uuid
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from websockets import ConnectionClosed
from websockets.sync.server import serve

APP_ID, SECRET, TENANT, BOT = "cli_a1b2", "the-app-secret", "tenant1", "ou_bot"
WAIT = 30
DATA_FRAME = 1


def mention(number, open_id=BOT, name="AskData"):
    return {"key": f"@_user_{number}", "id": {"open_id": open_id}, "name": name, "tenant_key": TENANT}


def event(content, *, sender="ou_asker", app_id=APP_ID, tenant=TENANT, sender_type="user", **message):
    """A direct text message, unless the arguments say otherwise."""
    defaults = {"message_id": "om_1", "chat_id": "oc_1", "chat_type": "p2p", "message_type": "text"}
    header = {"event_id": uuid.uuid4().hex, "event_type": "im.message.receive_v1", "tenant_key": TENANT}
    content = {"text": content} if isinstance(content, str) else content
    return {
        "schema": "2.0",
        "header": header | {"app_id": app_id},
        "event": {
            "sender": {"sender_id": {"open_id": sender}, "sender_type": sender_type, "tenant_key": tenant},
            "message": defaults | {"content": json.dumps(content)} | message,
        },
    }


class StandIn:
    def __init__(self):
        self.replies = {}  # by uuid: the message replied to, and the text
        self.failures = deque()  # (status, body) for the next replies
        self.tokens = []  # only the last is good
        self.token_seconds = 7200
        self.refuses_connections = False
        self._sockets, self._acknowledgements = queue.Queue(), queue.Queue()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.stand_in = self
        self._websocket = serve(self._hold, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        threading.Thread(target=self._websocket.serve_forever, daemon=True).start()

    def close(self):
        self._websocket.shutdown()
        self._http.shutdown()
        self._http.server_close()

    def await_connection(self):
        self.socket = self._sockets.get(timeout=WAIT)

    def deliver(self, event, parts=1):
        """Send an event, and give the status that it was acknowledged with."""
        from lark_oapi.ws.pb.pbbp2_pb2 import Frame

        payload, name = json.dumps(event).encode(), uuid.uuid4().hex
        size = len(payload) // parts + 1
        for part in range(parts):
            frame = Frame(SeqID=1, LogID=1, service=1, method=DATA_FRAME, payload=payload[part * size :][:size])
            for key, value in {
                "type": "event",
                "message_id": name,
                "trace_id": name,
                "sum": parts,
                "seq": part,
            }.items():
                frame.headers.add(key=key, value=str(value))
            self.socket.send(frame.SerializeToString())
        return self._acknowledgements.get(timeout=WAIT)

    def _hold(self, socket):
        from lark_oapi.ws.pb.pbbp2_pb2 import Frame

        self._sockets.put(socket)
        with suppress(ConnectionClosed):
            for frame in map(Frame.FromString, socket):
                if frame.method == DATA_FRAME:
                    self._acknowledgements.put(json.loads(frame.payload)["code"])

    def respond(self, path, authorization, body):
        if path == "/callback/ws/endpoint":
            return self._endpoint(body)
        if path == "/open-apis/auth/v3/tenant_access_token/internal":
            return self._token(body)
        if not self.tokens or authorization != f"Bearer {self.tokens[-1]}":
            return 400, {"code": 99991663, "msg": "Invalid access token for authorization."}
        if path == "/open-apis/bot/v3/info":
            return 200, {"code": 0, "msg": "ok", "bot": {"activate_status": 2, "app_name": "AskData", "open_id": BOT}}
        return self._reply(re.fullmatch(r"/open-apis/im/v1/messages/(\w+)/reply", path)[1], body)

    def _endpoint(self, body):
        if self.refuses_connections or body != {"AppID": APP_ID, "AppSecret": SECRET}:
            return 200, {"code": 1000040350, "msg": "the number of connections exceeded the limit"}
        url = (
            f"ws://127.0.0.1:{self._websocket.socket.getsockname()[1]}/ws/v2?device_id=1&service_id=1&ticket=t0ps3cret"
        )
        timing = {"ReconnectCount": -1, "ReconnectInterval": 1, "ReconnectNonce": 0, "PingInterval": 120}
        return 200, {"code": 0, "data": {"URL": url, "ClientConfig": timing}}

    def _token(self, body):
        if body != {"app_id": APP_ID, "app_secret": SECRET}:
            return 200, {"code": 10014, "msg": "app secret invalid"}
        self.tokens.append(f"t-{uuid.uuid4().hex}")
        return 200, {"code": 0, "msg": "ok", "tenant_access_token": self.tokens[-1], "expire": self.token_seconds}

    def _reply(self, message_id, body):
        if self.failures:
            return self.failures.popleft()
        if body["msg_type"] != "text" or len(body["uuid"]) > 50:
            return 400, {"code": 230001, "msg": "Your request contains an invalid request parameter."}
        self.replies.setdefault(body["uuid"], (message_id, json.loads(body["content"])["text"]))
        return 200, {"code": 0, "msg": "success", "data": {"message_id": "om_reply"}}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        status, answer = self.server.stand_in.respond(self.path, self.headers["Authorization"], body)
        is_page = isinstance(answer, str)
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if is_page else "application/json; charset=utf-8")
        self.end_headers()
        self.wfile.write((answer if is_page else json.dumps(answer)).encode())

    do_GET = do_POST

    def log_message(self, *args):
        pass
