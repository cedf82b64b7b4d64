"""A scripted OpenAI-compatible server on loopback, which the ASKDATA_MODEL* settings point at.

    model_server.queue({"sql": "SELECT 1"}, "plain text", Fail(500), Say("cut", finish_reason="length"))
    model_server.respond = lambda request: {"echo": request.prompt}  # once the queue is empty
    model_server.requests[0].body

With nothing scripted, a chat request gets HTTP 404, and embeddings and reranking go by shared characters.
"""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from pydantic import BaseModel

from agents.assembly.tokens import count_tokens


@dataclass
class Say:
    text: str = ""
    reasoning: str = ""  # sent as `reasoning_content`
    finish_reason: str = "stop"
    usage: bool = True
    ending: str = "whole"  # of a stream: "cut" closes it early, and "never" goes on and on


@dataclass
class Fail:
    """Any status, with any body."""

    status: int
    message: str = "scripted failure"
    headers: dict = field(default_factory=dict)
    body: object = None


class Hang:
    """Says nothing until the test ends."""


@dataclass
class Received:
    path: str
    headers: dict  # names in lower case
    body: dict

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body.get("messages", ()))

    @property
    def tokens(self):
        """Of the prompt and of the schema that came with it."""
        schema = self.body.get("response_format")
        written = json.dumps(schema, ensure_ascii=False, separators=(",", ":")) if schema else ""
        return count_tokens(self.prompt + written)


def vector(text):
    counts = [0.0] * 64
    for character in text.lower():
        counts[ord(character) % 64] += 1
    return counts


class ModelServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.script = deque()  # for chat requests only
        self.respond = lambda request: None
        self.embed = vector
        self.asked, self.closing = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()

    def queue(self, *replies):
        self.script.extend(replies)

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def reply_to(self, request):
        self.requests.append(request)
        self.asked.set()
        body = request.body
        reply = self.script.popleft() if self.script and "messages" in body else self.respond(request)
        if isinstance(reply, BaseModel):
            return Say(reply.model_dump_json())
        if isinstance(reply, str | dict):
            return Say(reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False, default=str))
        if reply is None and request.path.endswith("/embeddings"):
            data = [{"index": index, "embedding": self.embed(text)} for index, text in enumerate(body["input"])]
            return Fail(200, body={"data": data[::-1]})
        if reply is None and request.path.endswith("/rerank"):
            scores = [len(set(body["query"]) & set(text)) for text in body["documents"]]
            results = [{"index": index, "relevance_score": score} for index, score in enumerate(scores)]
            return Fail(200, body={"results": sorted(results, key=lambda result: -result["relevance_score"])})
        return reply or Fail(404, "nothing is scripted")


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Received(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        reply = self.server.reply_to(request)
        with suppress(ConnectionError):
            if isinstance(reply, Fail):
                self.send(reply.status, reply.body or {"error": {"message": reply.message}}, reply.headers)
            elif isinstance(reply, Say):
                self.say(request, reply)
            else:
                self.server.closing.wait()

    def say(self, request, reply):
        usage = {"prompt_tokens": request.tokens, "completion_tokens": count_tokens(reply.reasoning + reply.text)}
        if not request.body.get("stream"):
            message = {"role": "assistant", "content": reply.text, "reasoning_content": reply.reasoning}
            choice = {"index": 0, "message": message, "finish_reason": reply.finish_reason}
            self.send(200, {"choices": [choice], "usage": usage if reply.usage else None})
            return
        self.begin(200, {"Content-Type": "text/event-stream"})
        self.event({"choices": []})  # as content filters send
        self.delta(role="assistant", content=None, reasoning_content=reply.reasoning)
        step = max(3, len(reply.text) // 4)
        for start in range(0, len(reply.text), step):
            self.delta(content=reply.text[start : start + step])
        while reply.ending == "never" and not self.server.closing.wait(0.01):
            self.delta(content=" and")
        if reply.ending == "whole":
            self.event({"choices": [{"index": 0, "delta": {}, "finish_reason": reply.finish_reason}]})
            if reply.usage and "stream_options" in request.body:
                self.event({"choices": [], "usage": usage})
            self.wfile.write(b"data: [DONE]\n\n")

    def delta(self, **delta):
        self.event({"choices": [{"index": 0, "delta": delta, "finish_reason": None}]})

    def event(self, chunk):
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def send(self, status, body, headers=None):
        self.begin(status, {"Content-Type": "application/json"} | (headers or {}))
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *args):
        pass


@pytest.fixture
def model_server(settings, monkeypatch):
    server = ModelServer()
    settings.ASKDATA_MODEL_URL, settings.ASKDATA_MODEL_KEY, settings.ASKDATA_MODEL = server.url, "test-key", "scripted"
    monkeypatch.setattr("agents.gateway.link.FIRST_WAIT_SECONDS", 0.001)
    yield server
    server.close()
