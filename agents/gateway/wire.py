"""Requests and replies as they travel. Endpoints differ, so replies are read for the few fields that matter."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from pydantic import BaseModel, FiniteFloat

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Address:
    url: str
    key: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Request:
    path: str
    body: Json


class Trouble(Enum):
    REJECTED = auto()  # something in the request: a plainer one may pass
    BUSY = auto()
    DOWN = auto()
    SILENT = auto()  # nothing came in time
    UNENDING = auto()  # a reply began, and went on past the time or size limit
    UNFIT = auto()  # a wrong key, model or URL: trying again would not help


class EndpointError(Exception):
    """`summary` is safe to keep. `detail` is the endpoint's own text, which may quote the prompt."""

    def __init__(self, trouble: Trouble, summary: str, detail: str = "", retry_after: float = 0) -> None:
        super().__init__(summary)
        self.trouble, self.summary, self.detail, self.retry_after = trouble, summary, detail, retry_after


class Counts(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None


class Said(BaseModel):
    content: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None


class Choice(BaseModel):
    message: Said | None = None
    delta: Said | None = None
    finish_reason: str | None = None


class Embedding(BaseModel):
    index: int = 0
    embedding: list[FiniteFloat]


class Ranked(BaseModel):
    index: int
    relevance_score: FiniteFloat


class Piece(BaseModel):
    """A whole reply of any kind, or one chunk of a streamed one."""

    choices: list[Choice] | None = None
    data: list[Embedding] | None = None
    results: list[Ranked] | None = None
    usage: Counts | None = None


@dataclass(slots=True)
class Reply:
    """Filled as it arrives, so that a reply that breaks off is still accounted for."""

    has_begun: bool = False
    text: str = ""
    reasoning: str = ""
    finish_reason: str = ""
    embeddings: list[Embedding] = field(default_factory=list)
    ranked: list[Ranked] = field(default_factory=list)
    counts: Counts | None = None

    def add(self, piece: Piece) -> None:
        self.has_begun = True
        self.counts = piece.usage or self.counts
        self.embeddings += piece.data or []
        self.ranked += piece.results or []
        for choice in (piece.choices or [])[:1]:
            said = choice.delta or choice.message or Said()
            self.text += said.content or ""
            self.reasoning += said.reasoning_content or said.reasoning or ""
            self.finish_reason = choice.finish_reason or self.finish_reason
