"""A change taken apart by groups."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

ZERO = Fraction(0)


class Move(NamedTuple):
    """A figure in the earlier period and in the later one. None where there are no rows."""

    before: Fraction | None
    after: Fraction | None

    @property
    def change(self) -> Fraction:
        return (self.after or ZERO) - (self.before or ZERO)


@dataclass(frozen=True, slots=True)
class Part:
    """One group's share in a change."""

    value: Any  # as it is stored
    move: Move
    contribution: Fraction
    weight: Fraction  # its share of the earlier total or, for a ratio, its mean share of the denominator
    expected: Fraction  # what it would have contributed by moving like the whole
    mix: Fraction = ZERO  # for a ratio: the part of the contribution that comes from its change in weight

    @property
    def excess(self) -> Fraction:
        return self.contribution - self.expected


def parts_of_sum(groups: Mapping[Any, Move], total: Move) -> list[Part]:
    size = sum((abs(move.before or ZERO) for move in groups.values()), ZERO)
    size = max(size, abs(total.before or ZERO))  # greater where only some of the groups were read
    change = total.change
    weights = {value: abs(move.before or ZERO) / size if size else ZERO for value, move in groups.items()}
    return [Part(value, move, move.change, weights[value], change * weights[value]) for value, move in groups.items()]


def parts_of_ratio(groups: Mapping[Any, tuple[Move, Move]], top: Move, bottom: Move, scale: Fraction) -> list[Part]:
    """Each group is a numerator and a denominator. Weight that moves to a group above the average raises the ratio.

    Both effects are taken at the mean of the two periods, which leaves no cross term over.
    """
    assert bottom.before and bottom.after
    average = _mean(_rates(top, bottom, scale))
    found = []
    for value, (above, below) in groups.items():
        rates = _rates(above, below, scale)
        before, after = (below.before or ZERO) / bottom.before, (below.after or ZERO) / bottom.after
        added = scale * ((above.after or ZERO) / bottom.after - (above.before or ZERO) / bottom.before)
        mix = (after - before) * (_mean(rates) - average)
        found.append((value, rates, added - (after - before) * average, (before + after) / 2, mix))
    by_rate = sum((contribution - mix for _value, _rates, contribution, _weight, mix in found), ZERO)
    return [Part(value, rates, added, weight, by_rate * weight, mix) for value, rates, added, weight, mix in found]


def _rates(top: Move, bottom: Move, scale: Fraction) -> Move:
    return Move(*(scale * (above or ZERO) / below if below else None for above, below in zip(top, bottom, strict=True)))


def _mean(rates: Move) -> Fraction:
    known = [rate for rate in rates if rate is not None]
    return sum(known, ZERO) / max(len(known), 1)
