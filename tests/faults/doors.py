"""One superuser at each door of a web process: the chat, MCP, the admin and a team chat's webhook."""

import json
import threading
import uuid
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from types import SimpleNamespace

import httpx2
from websockets.sync.client import connect

from askdata.bots.signatures import signed_headers
from tests.askdata.bots.team_chat import SECRET, Receiver

CSRF = "c" * 32
SIGN_IN = """
from django.contrib.auth.models import User
from django.test import Client
admin, browser = User.objects.get(username="admin"), Client()
browser.force_login(admin)
browser.session.session_key
"""
ADD_BOT = """
from askdata.models import Bot, Identity
bot = Bot(name="team", kind=Bot.Kind.WEBHOOK, url={url!r})
bot.store_key({secret!r})
bot.save()
Identity.objects.create(bot=bot, sender="ann", user=admin)
"""


class Doors:
    def __init__(self, stack, chat, url):
        self.stack, self.chat, self.web = stack, chat, None
        self.cookie = {"Cookie": f"askdata_session={stack.python(SIGN_IN)}; csrftoken={CSRF}"}
        stack.python(ADD_BOT.format(url=url, secret=SECRET))

    def _request(self, method, path, headers, **content):
        address = self.web.url + path
        return httpx2.request(method, address, headers=headers, timeout=90, trust_env=False, verify=False, **content)

    def page(self, path):
        return self._request("GET", path, self.cookie)

    def submit(self, path, **fields):
        assert self._request("POST", path, self.cookie | {"X-CSRFToken": CSRF}, data=fields).status_code == 302

    def sync(self, source):
        """The id of the job that "Sync now" queues."""
        [(pk,)] = self.stack.sql("SELECT id FROM metadata_source WHERE name = %s", source)
        self.submit("/admin/metadata/source/", action="sync_sources", _selected_action=pk)
        return self.stack.sql("SELECT max(id) FROM metadata_job WHERE source_id = %s AND kind = 'sync'", pk)[0][0]

    def mcp(self, question):
        headers = {"Authorization": f"Bearer {self.stack.token}", "Accept": "application/json, text/event-stream"}
        call = {"method": "tools/call", "params": {"name": "ask", "arguments": {"question": question}}}
        reply = self._request("POST", "/mcp", headers, json={"jsonrpc": "2.0", "id": 1, **call}).text
        reply = json.loads(reply[reply.index("{") :])  # alone, or as one event
        return reply["result"]["structuredContent"] if "result" in reply else reply

    def socket(self, web=None):
        url = (web or self.web).url
        return connect(f"ws{url[4:]}/ws/chat", origin=url, additional_headers=self.cookie, proxy=None, open_timeout=90)

    def say(self, question, **fields):
        with self.socket() as socket:
            socket.send(json.dumps({"question": question, **fields}))
            return heard(socket, 'class="answer')

    def post_message(self, text):
        """The message's id, once AskData has accepted it."""
        message = {"id": uuid.uuid4().hex, "sender": "ann", "chat": "c1", "is_group": False, "text": text}
        body = json.dumps(message).encode()
        headers = signed_headers(SECRET, "delivery", body) | {"Content-Type": "application/json"}
        assert self._request("POST", "/api/v1/bots/team", headers, content=body).status_code == 202
        return message["id"]

    def replies_to(self, message):
        return [reply["text"] for reply in self.chat.replies if reply["reply_to"] == message]


def heard(socket, text):
    """The next fragment that holds this text."""
    for _ in range(60):  # a page that waits gets an empty one every few seconds
        if text in (fragment := socket.recv(60)):
            return fragment
    raise AssertionError(f"{text!r} never came")


@contextmanager
def open_doors(stack):
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.chat = SimpleNamespace(status=200, attempts=[], replies=[], notices=[])
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield Doors(stack, server.chat, f"http://127.0.0.1:{server.server_port}/replies")
        finally:
            server.shutdown()
