"""A skill binds prompt parts and tools to an intent, as fixed steps and an output template."""

from typing import Annotated

from pydantic import Field

from metadata.frozen import Frozen
from metadata.problems import Code

Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]


class ToolCall(Frozen):
    tool: Name
    arguments: dict[str, str] = {}  # each value is a template


class Step(ToolCall):
    name: Name  # later steps and the output read the result by this name
    fallbacks: dict[Code, ToolCall] = {}  # what to call instead, when the tool fails with this code


class Skill(Frozen):
    intent: Name
    description: str = ""
    prompts: tuple[str, ...] = ()
    tools: tuple[Name, ...]  # all that its steps may call
    steps: tuple[Step, ...] = Field(min_length=1, max_length=20)
    output: str  # a template
