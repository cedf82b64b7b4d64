"""A skill binds prompt parts and tools to an intent, as fixed steps and an output template."""

from typing import Annotated

from pydantic import Field

from agents.outside.form import SERVER_NAME, TOOL_NAME, is_outside
from metadata.frozen import Frozen
from metadata.problems import Code

Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]
ToolName = Annotated[str, Field(pattern=rf"^{SERVER_NAME}(\.{TOOL_NAME})?$")]


class ToolCall(Frozen):
    tool: ToolName
    arguments: dict[str, str] = {}  # each value is a template


class Step(ToolCall):
    name: Name  # later steps and the output read the result by this name
    fallbacks: dict[Code, ToolCall] = {}  # what to call instead, when the tool fails with this code

    @property
    def calls(self) -> tuple[ToolCall, ...]:
        return (self, *self.fallbacks.values())

    @property
    def may_go_outside(self) -> bool:
        return any(is_outside(call.tool) for call in self.calls)


class Skill(Frozen):
    intent: Name
    description: str = ""
    asks: tuple[Annotated[str, Field(max_length=200)], ...] = Field((), max_length=50)  # wordings that run it in chat
    prompts: tuple[str, ...] = ()
    tools: tuple[ToolName, ...]  # all that its steps may call
    steps: tuple[Step, ...] = Field(min_length=1, max_length=20)
    output: str  # a template
