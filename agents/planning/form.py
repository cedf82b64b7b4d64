"""The compact request that a model writes. It has no dates and no calibers: code supplies both."""

from typing import Literal

from agents.answers import Intent
from metadata.frozen import Frozen
from metadata.problems import Code, Refusal, refuse
from metrics.definitions import Op

TERM = "term"  # in `Where.on`, for glossary terms


class Routing(Frozen):
    intent: Literal["data", "sql", "caliber", "knowledge", "caliber_change", "chat", "out_of_scope"]

    @property
    def meant(self) -> Intent:
        return Intent.DATA if self.intent == "sql" else Intent(self.intent)


class Where(Frozen):
    on: str
    op: Op = "in"
    values: tuple[str | int | float, ...]


class Word(Frozen):
    said: str
    means: str


class Plan(Routing):
    follows: bool = False
    metrics: tuple[str, ...] = ()
    period: str | None = None
    by: tuple[str, ...] = ()
    where: tuple[Where, ...] = ()
    compare: str | None = None
    order: Literal["desc", "asc"] | None = None
    limit: int | None = None
    share: str | None = None
    daily_average: bool = False
    words: tuple[Word, ...] = ()


def unfaithful(reason: str) -> Refusal:
    """The reason is for the model and the trace, so it is not translated."""
    return refuse(Code.MODEL_REPLY_UNUSABLE, reason)
