"""Which of an answer's columns holds each expected one, so that right figures under wrong headings do not pass.

A reference's column names are its writer's own, and say nothing. An earlier answer that was right says which is which.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Self

from agents.answers import Answer, AnswerColumn
from evaluation.comparing import Rows, holders


@dataclass(frozen=True, slots=True)
class Layout:
    columns: Sequence[AnswerColumn]
    holders: Sequence[set[int]]  # for each expected column; several where they hold the same values

    @classmethod
    def of(cls, answer: Answer, expected: Rows) -> Self:
        return cls(answer.columns, holders(expected, answer.rows))

    @property
    def is_certain(self) -> bool:
        return {len(each) for each in self.holders} == {1}

    def swaps(self, earlier: "Layout") -> bool:
        """Whether a column is still there, and another one now holds what it held."""
        now = counterparts(earlier.columns, self.columns)
        return any(
            was and was <= now.keys() and held.isdisjoint(now[index] for index in was)
            for was, held in zip(earlier.holders, self.holders, strict=False)  # an empty result has no holders
        )


def could_swap(answer: Answer) -> bool:
    """It takes two of a kind, such as two metrics or two breakdowns."""
    return len({column.role for column in answer.columns}) < len(answer.columns)


def counterparts(old: Sequence[AnswerColumn], new: Sequence[AnswerColumn]) -> dict[int, int]:
    """Where each old column is among the new. Its label counts before its name, since people read the label."""
    found: dict[int, int] = {}
    for key in (attrgetter("label", "name"), attrgetter("label"), attrgetter("name")):
        for index, column in enumerate(old):
            same = [at for at, other in enumerate(new) if key(other) == key(column) and at not in found.values()]
            if same:
                found.setdefault(index, same[0])
    return found
