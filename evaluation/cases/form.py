"""A golden case as a plain value. Its fields are the keys of a line in a file of cases."""

import json
from datetime import date
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    StringConstraints,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from agents.answers import Cell, Intent
from metadata.frozen import Frozen
from metadata.language import gettext as _
from metrics.reading.reader import LONGEST_QUESTION

MOST_TURNS = 20
LABELS = {"id", "kind", "lang", "tags", "difficulty", "why"}  # the fields that do not bear on a verdict
Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=150)]
# A case may be about a question that is too long.
Question = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=10 * LONGEST_QUESTION)]


class Expect(StrEnum):
    ROWS = "rows"
    ANSWER = "answer"  # any answer with the expected intent and calibers, such as a definition in words
    CLARIFICATION = "clarification"
    REFUSAL = "refusal"
    NO_NUMBER = "no_number"  # anything but a figure


class Asker(Frozen):
    """Whoever is in these groups and has these attributes. No such account need exist."""

    groups: tuple[Word, ...] = ()
    attributes: dict[Word, str | int | tuple[str | int, ...]] = {}

    @field_validator("attributes", mode="wrap")
    @classmethod
    def _in_one_message(cls, given: object, check: ValidatorFunctionWrapHandler) -> object:
        try:
            return check(given)
        except ValidationError:
            raise ValueError(_("Each attribute must be text, a whole number, or a list of those.")) from None

    @property
    def written_attributes(self) -> dict[str, str]:
        """As an account's are stored."""
        return {
            name: json.dumps(value, ensure_ascii=False) if isinstance(value, tuple) else str(value)
            for name, value in self.attributes.items()
        }


class Case(Frozen):
    """What is expected is expected of the last turn."""

    id: Word
    turns: tuple[Question, ...] = Field(min_length=1)
    today: date
    user: Asker | None = None  # None sees everything
    expect: Expect = Expect.ROWS
    intent: Intent | None = None
    calibers: tuple[Word, ...] = ()  # metric:caliber
    sql: str = ""
    rows: tuple[tuple[Cell, ...], ...] | None = None  # used where there is no `sql`
    ordered: bool = False
    kind: str = Field("", max_length=50)
    lang: str = Field("", max_length=10)
    tags: tuple[Word, ...] = ()
    difficulty: Literal["", "easy", "medium", "hard"] = ""
    why: str = ""

    @field_validator("today", mode="before")
    @classmethod
    def _written_as_a_date(cls, today: object) -> object:
        """Pydantic would take a number for seconds since 1970."""
        return today if isinstance(today, date) or "-" in str(today) else ""

    @field_validator("rows")
    @classmethod
    def _of_one_width(cls, rows: tuple[tuple[Cell, ...], ...] | None) -> tuple[tuple[Cell, ...], ...] | None:
        if rows and (not rows[0] or len(set(map(len, rows))) > 1):
            raise ValueError(_("Every row must have the same number of cells, and at least one."))
        return rows

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        if len(self.turns) > MOST_TURNS:
            raise ValueError(_("A case can have at most {most} turns.").format(most=MOST_TURNS))
        has_reference = bool(self.sql.strip()) or self.rows is not None
        if self.expect is Expect.ROWS and not has_reference:
            raise ValueError(_("A case that expects rows needs reference SQL or the rows."))
        if self.expect is not Expect.ROWS and (self.sql.strip() or self.rows):
            raise ValueError(_("Only a case that expects rows can have reference SQL or rows."))
        return self

    @property
    def digest(self) -> str:
        """Of all that bears on the verdict. Results with different digests say nothing about each other."""
        return self.digest_without(*LABELS)[:32]
