"""What an exploration is asked, how far it has come, and what it leaves for the next turn."""

from dataclasses import dataclass, field

from pydantic import BaseModel

from agents.answers import Answer
from agents.assembly import Need, Part
from agents.dispatching.recognition import Recognition
from metadata.frozen import Frozen
from metadata.problems import Problem
from metrics.query import MetricQuery


class WordReading(BaseModel, frozen=True):
    words: str
    meaning: str = ""
    uses: tuple[str, ...] = ()  # each a table, a table.column or a caliber's id


class Reply(BaseModel, frozen=True):
    readings: tuple[WordReading, ...] = ()
    sql: str | None = None
    cannot_answer: str | None = None


class Earlier(Frozen):
    """The turn that a follow-up builds on. After a governed answer, `in_force` is its request."""

    question: str = ""
    sql: str = ""
    completed_sql: str = ""  # with what code added to the model's, and still without the asker's row rules
    assumed: tuple[str, ...] = ()  # notes that hold whoever runs it
    tables: tuple[str, ...] = ()
    in_force: MetricQuery = MetricQuery()
    readings: tuple[WordReading, ...] = ()


@dataclass(frozen=True, slots=True)
class Task:
    question: str
    recognition: Recognition
    earlier: Earlier | None = None  # only for a follow-up
    chosen: dict[str, str] = field(default_factory=dict)  # calibers, by metric, that the conversation has settled
    decisions: dict[str, str] = field(default_factory=dict)  # answers to earlier ambiguities, by topic


class Exploration(Frozen):
    answer: Answer
    earlier: Earlier | None = None  # for the next turn, where a query answered


class Briefing(Frozen):
    """All that was looked up for the model. Each call's package is assembled from it."""

    parts: tuple[Part, ...]
    needs: tuple[Need, ...]


class Attempt(Frozen):
    reply: Reply
    problems: tuple[Problem, ...] = ()  # none until it has been tried and has failed
    reached_source: bool = False
    empty: Exploration | None = None  # its outcome, where the only doubt was that it had no rows


class Progress(Frozen):
    """The state after a costly step. Given back to `explore`, none of it is paid for again."""

    briefing: Briefing | None = None
    attempts: tuple[Attempt, ...] = ()
    outcome: Exploration | None = None
    access: str = ""  # the policy and the owner's consent that all this was made under
