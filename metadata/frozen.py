"""The base of values that also travel as JSON or YAML."""

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    # A misspelt key must fail: ignoring it could change a number.
    model_config = ConfigDict(frozen=True, extra="forbid")
