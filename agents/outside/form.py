"""What passes between AskData and an outside server, as values."""

from dataclasses import dataclass, field

from pydantic import JsonValue

from metadata.frozen import Frozen
from metadata.problems import Code, Problem, Refusal

SERVER_NAME = r"[a-z][a-z0-9_]*"
TOOL_NAME = r"[A-Za-z0-9_./-]{1,128}"
MOST_SHOWN = 4000


@dataclass(frozen=True, slots=True)
class Address:
    name: str
    url: str
    seconds: float
    token: str = field(repr=False)


class Offer(Frozen):
    """A tool as its server describes it. A pick is of exactly this."""

    name: str
    description: str
    input_schema: str  # JSON, with its keys sorted
    output_schema: str
    claims_read_only: bool


class OutsideReply(Frozen):
    """The result of a step that called an outside tool."""

    server: str
    tool: str
    text: str = ""
    data: JsonValue = None  # its structured content, where it sent any
    problem: str = ""  # in our own words, where the step failed
    code: Code | None = None


class ToolFailed(Refusal):
    """The server's own words stay out of the message, which a fallback may pass on to another tool."""

    def __init__(self, problem: Problem, said: str) -> None:
        super().__init__(problem)
        self.said = said


def is_outside(tool: str) -> bool:
    """An outside tool is named `server.tool`. Ours are named after functions, so none of them holds a dot."""
    return "." in tool
