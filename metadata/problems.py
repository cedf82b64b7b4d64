"""Problems as values. The same one feeds an admin form, an API error, a command's message and a chat reply."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from rapidfuzz import fuzz, process

from metadata.language import gettext as _
from metadata.language import listed


class Code(StrEnum):
    PARSE_ERROR = "PARSE_ERROR"
    NOT_READ_ONLY = "NOT_READ_ONLY"
    NOT_ALLOWED = "NOT_ALLOWED"
    NOT_FOUND = "NOT_FOUND"
    TYPE_MISMATCH = "TYPE_MISMATCH"
    UNAUTHENTICATED = "UNAUTHENTICATED"
    PERM_DENIED = "PERM_DENIED"
    INVALID = "INVALID"
    UNANSWERABLE = "UNANSWERABLE"
    AMBIGUOUS = "AMBIGUOUS"
    BROKEN_DEFINITION = "BROKEN_DEFINITION"
    TOO_LARGE = "TOO_LARGE"
    TOO_EXPENSIVE = "TOO_EXPENSIVE"
    TIMEOUT = "TIMEOUT"
    CANCELLED = "CANCELLED"
    RATE_LIMITED = "RATE_LIMITED"
    QUERY_FAILED = "QUERY_FAILED"
    SOURCE_UNAVAILABLE = "SOURCE_UNAVAILABLE"
    MODEL_UNAVAILABLE = "MODEL_UNAVAILABLE"
    MODEL_REPLY_UNUSABLE = "MODEL_REPLY_UNUSABLE"
    UNAVAILABLE = "UNAVAILABLE"
    INTERNAL = "INTERNAL"

    @property
    def is_fault(self) -> bool:
        """Whether something broke, as opposed to a request that AskData will not serve."""
        away = (Code.SOURCE_UNAVAILABLE, Code.MODEL_UNAVAILABLE, Code.UNAVAILABLE)
        return self in (*away, Code.TIMEOUT, Code.QUERY_FAILED, Code.INTERNAL)


@dataclass(frozen=True, slots=True)
class Problem:
    code: Code
    message: str
    suggestion: str = ""
    path: tuple[str | int, ...] = ()  # where in a nested input, such as ("metrics", 2, "calibers", 0, "filter")
    line: int | None = None

    def __str__(self) -> str:
        place = _("line {line}: ").format(line=self.line) if self.line else ""
        return place + _("{message} {suggestion}").format(message=self.message, suggestion=self.suggestion).strip()


class Refusal(Exception):
    """Work stopped for reasons that can be shown to whoever asked for it."""

    def __init__(self, problem: Problem, *more: Problem) -> None:
        super().__init__(problem, *more)
        self.problem = problem
        self.problems = (problem, *more)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))

    def raise_if_cancelled(self) -> None:
        """For a handler that carries on without the work that failed: nothing carries on after a stop."""
        if self.problem.code is Code.CANCELLED:
            raise self


def refuse(code: Code, message: str, suggestion: str = "") -> Refusal:
    return Refusal(Problem(code, message, suggestion))


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A suggestion that names the nearest of the known names, or "" when none is near."""
    near = process.extract(name, list(known), scorer=fuzz.ratio, processor=str.casefold, limit=3, score_cutoff=60)
    return _("Did you mean {names}?").format(names=listed(match[0] for match in near)) if near else ""
