"""The base of values that also travel as JSON or YAML."""

from typing import Self

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    # A misspelt key must fail: ignoring it could change a number.
    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: object) -> Self:
        """A copy with other values in these fields. They are not validated."""
        return self.model_copy(update=changes)
