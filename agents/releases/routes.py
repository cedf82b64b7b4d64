"""Which model serves which role, as a release holds it. An endpoint's URL and key stay outside releases."""

from decimal import Decimal
from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator

from metadata.frozen import Frozen

# The database pads 0 to 0.0000, which would otherwise look like a change to the release.
Price = Annotated[Decimal, AfterValidator(lambda price: Decimal(format(price.normalize(), "f")))]


class Role(StrEnum):
    DISPATCH = "dispatch"
    PLAN = "plan"
    SQL = "sql"
    ANALYSIS = "analysis"
    JUDGE = "judge"
    EMBED = "embed"
    RERANK = "rerank"

    @property
    def is_chat(self) -> bool:
        return self not in (Role.EMBED, Role.RERANK)

    @property
    def temperature(self) -> float:
        return {Role.DISPATCH: 0.1, Role.ANALYSIS: 0.4}.get(self, 0.0)


class Features(Frozen):
    """What a model's endpoint accepts. The defaults are the most that AskData asks for."""

    response_format: str = "json_schema"  # or "json_object", or ""
    reply_limit_field: str = "max_tokens"  # or "max_completion_tokens", or ""
    takes_temperature: bool = True
    streams: bool = True
    streams_usage: bool = True
    batch_size: int = 64


class Route(Frozen):
    role: Role
    is_fallback: bool = False
    endpoint: str  # its name; "" is the one in the settings
    model: str
    temperature: float | None = None  # None is the role's own
    context_limit: int = 16_384
    reply_limit: int = 4096
    timeout: float = 60.0
    input_price: Price = Decimal(0)  # of a million tokens
    output_price: Price = Decimal(0)
    features: Features = Features()

    @property
    def prompt_limit(self) -> int:
        return self.context_limit - self.reply_limit if self.role.is_chat else self.context_limit

    def cost(self, input_tokens: int, output_tokens: int) -> Decimal:
        return (input_tokens * self.input_price + output_tokens * self.output_price) / 1_000_000
