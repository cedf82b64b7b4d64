"""A stand-in for a chat system that speaks the signed webhook."""

import json
import threading
import uuid
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from django.test import Client

from askdata import tasks
from askdata.bots.signatures import is_signed, signed_headers
from askdata.models import Bot, Identity, Ticket
from metadata.models import Job, JobKind, JobStatus

SECRET = "whsec_" + "c2VjcmV0" * 5


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        chat, body = self.server.chat, self.rfile.read(int(self.headers["content-length"]))
        chat.attempts.append((self.path, self.headers["webhook-id"]))
        status = chat.status if is_signed(SECRET, self.headers, body) else 401
        if status is None:
            chat.closed.wait()
            return
        if status == 200:
            message = json.loads(body)
            (chat.notices if message.pop("is_notice") else chat.replies).append(message)
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *arguments):
        pass


class TeamChat:
    def __init__(self, url):
        self.bot = Bot(name="team", kind=Bot.Kind.WEBHOOK, url=url)
        self.bot.store_key(SECRET)
        self.bot.save()
        self.status = 200  # None never answers
        self.attempts, self.replies, self.notices, self.closed = [], [], [], threading.Event()

    def link(self, user, sender="ann"):
        Identity.objects.update_or_create(bot=self.bot, sender=sender, defaults={"user": user})
        return user

    def post(self, text, *, secret=SECRET, **fields):
        message = {"id": uuid.uuid4().hex, "sender": "ann", "chat": "c1", "is_group": False, "text": text} | fields
        body = json.dumps(message).encode()
        headers = signed_headers(secret, "delivery", body)
        return Client().post("/api/v1/bots/team", body, "application/json", headers=headers)

    def say(self, text, **fields):
        """Post, do the worker's part, and give the newest ticket."""
        assert self.post(text, **fields).status_code == 202
        return self.work()

    def work(self):
        while job := Job.objects.filter(kind=JobKind.REPLY, status=JobStatus.QUEUED).first():  # the newest first
            tasks.reply(job.pk)
        return Ticket.objects.first()

    @property
    def texts(self):
        return [reply["text"] for reply in self.replies]


@contextmanager
def team_chat():
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.chat = TeamChat(f"http://127.0.0.1:{server.server_port}/replies")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.chat
        finally:
            server.chat.closed.set()
            server.shutdown()
