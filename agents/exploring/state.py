"""What an exploration is asked, how far it has come, and what it leaves for the next turn."""

from dataclasses import dataclass, field

from pydantic import BaseModel, Field

from agents.answers import Answer
from agents.assembly import Package
from agents.recognition import Recognition
from metadata.frozen import Frozen
from metadata.problems import Problem
from metrics.query import MetricQuery


class WordReading(BaseModel, frozen=True):
    words: str
    meaning: str = ""
    uses: tuple[str, ...] = Field((), description="Each a table, or table.column.")


class Reply(BaseModel, frozen=True):
    """What the model writes."""

    readings: tuple[WordReading, ...] = ()
    sql: str | None = None
    cannot_answer: str | None = None


class Attempt(Frozen):
    reply: Reply
    problems: tuple[Problem, ...] = ()  # none until it has been tried and has failed
    empty: Answer | None = None  # its result, where the only doubt was that it had no rows


class Progress(Frozen):
    """The state after a costly step. Given back to `explore`, none of it is paid for again."""

    package: Package | None = None
    attempts: tuple[Attempt, ...] = ()
    answer: Answer | None = None
    access: str = ""  # the fingerprint of the policy that all this was made under


class Earlier(Frozen):
    """The turn that a follow-up builds on. After a governed answer, `in_force` is its request."""

    question: str = ""
    sql: str = ""
    in_force: MetricQuery = MetricQuery()
    readings: tuple[WordReading, ...] = ()


@dataclass(frozen=True, slots=True)
class Task:
    question: str
    recognition: Recognition
    earlier: Earlier | None = None  # only for a follow-up
    chosen: dict[str, str] = field(default_factory=dict)  # calibers, by metric, that the conversation has settled
    decisions: dict[str, str] = field(default_factory=dict)  # answers to earlier ambiguities, by topic


@dataclass(frozen=True, slots=True)
class Exploration:
    answer: Answer
    earlier: Earlier | None = None  # for the next turn, where a query answered
