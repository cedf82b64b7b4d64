"""Who asks and when, and the compiler's one way to learn anything about the data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from sqlglot import exp

from metadata.access.policy import Policy
from metrics.calibers import Asker

Rows = Sequence[Sequence[Any]]


@dataclass(frozen=True, slots=True)
class Context:
    today: date
    look_up: Callable[[exp.Select], Rows]  # runs a small query over all rows, whatever the asker may see
    asker: Asker = field(default_factory=Asker)
    policy: Policy = field(default_factory=Policy.unrestricted)
