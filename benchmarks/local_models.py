"""Serve Hugging Face models at /v1/embeddings and /v1/rerank, for `python -m benchmarks documents`.

It needs torch and transformers, which AskData does not, so run it in an environment of its own:

    uv run --no-project --with torch --with transformers benchmarks/local_models.py CACHE_FILE
"""

import argparse
import json
import sqlite3
from collections.abc import Callable
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer

import torch
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer


@cache
def loaded(name: str, kind: type) -> Callable[..., object]:
    tokenizer, model = AutoTokenizer.from_pretrained(name), kind.from_pretrained(name).eval()
    return lambda *texts: model(**tokenizer(*texts, truncation=True, max_length=512, return_tensors="pt"))


def embedding(model: str, text: str) -> list[float]:
    return loaded(model, AutoModel)(text).last_hidden_state[0].mean(dim=0).tolist()


def relevance(model: str, query: str, passage: str) -> float:
    """From 0 to 1, as hosted rerank endpoints give it."""
    return loaded(model, AutoModelForSequenceClassification)(query, passage).logits.sigmoid().item()


class Endpoint(BaseHTTPRequestHandler):
    kept: sqlite3.Connection

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.endswith("/rerank"):
            scores = (self.once(relevance, asked["model"], asked["query"], text) for text in asked["documents"])
            reply = {"results": [{"index": at, "relevance_score": score} for at, score in enumerate(scores)]}
        else:
            vectors = (self.once(embedding, asked["model"], text) for text in asked["input"])
            reply = {"data": [{"index": at, "embedding": vector} for at, vector in enumerate(vectors)]}
        body = json.dumps(reply).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def once(self, compute: Callable[..., object], *arguments: str) -> object:
        key = json.dumps(arguments)
        if row := self.kept.execute("SELECT value FROM outputs WHERE key = ?", [key]).fetchone():
            return json.loads(row[0])
        value = compute(*arguments)
        self.kept.execute("INSERT INTO outputs VALUES (?, ?)", [key, json.dumps(value)])
        return value

    def log_message(self, *_arguments: object) -> None:
        """One line a request would bury any error."""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cache", help="a file that keeps the models' outputs from run to run")
    parser.add_argument("--port", type=int, default=8731)
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    Endpoint.kept = sqlite3.connect(options.cache, isolation_level=None)
    Endpoint.kept.executescript("PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS outputs (key PRIMARY KEY, value)")
    HTTPServer(("127.0.0.1", options.port), Endpoint).serve_forever()
