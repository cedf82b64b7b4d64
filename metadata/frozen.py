"""The base of values that also travel as JSON or YAML."""

import json
from hashlib import sha256
from typing import Self

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    # A misspelt key must fail: ignoring it could change a number.
    model_config = ConfigDict(frozen=True, extra="forbid")

    def digest_without(self, *fields: str) -> str:
        """The order of a mapping's keys does not count, since PostgreSQL does not keep it."""
        content = self.model_dump(mode="json", exclude=set(fields), exclude_defaults=True)
        return sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()

    def but(self, **changes: object) -> Self:
        """A copy with other values in these fields. They are not validated."""
        return self.model_copy(update=changes)
