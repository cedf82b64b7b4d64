"""Which dimension explains most of a change.

A group counts only for what it moved beyond its weight, so being large earns nothing. From that is taken what chance
alone would give the luckiest of so many groups, so having many values earns nothing either.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate
from math import log, sqrt
from statistics import fmean, median

from metrics.attribution.parts import ZERO, Part

MOST_LEADERS = 3
_EACH_FURTHER_LEADER = 0.85  # of two equal explanations the shorter is better
_FOCUS, _LEAST_WEIGHT = 0.25, 0.03
_ENOUGH_TO_GAUGE_NOISE = 8
_WORTH_NAMING = 0.2  # of the change
_CLEAR = 4.5  # times the noise. Amounts have long tails, so the textbook 2 or 3 is passed by chance too often


@dataclass(frozen=True, slots=True)
class Split:
    """A change by one dimension. The parts' contributions and `rest` add up to `change`."""

    dimension: str
    change: Fraction
    parts: tuple[Part, ...]
    queries: tuple[str, ...]
    overlaps: bool = False  # a distinct count, with things in several groups: `rest` is the change in that overlap
    is_cut: bool = False  # only the groups that moved most were read: `rest` is all the others
    leaders: tuple[Part, ...] = ()  # the groups that stand out, if any do
    score: float = 0
    is_clear: bool = False  # a leader is well past what chance could give

    @property
    def rest(self) -> Fraction:
        return self.change - sum((part.contribution for part in self.parts), ZERO)

    @property
    def mix(self) -> Fraction:
        return sum((part.mix for part in self.parts), ZERO)


def ranked(splits: Sequence[Split], direction: int) -> list[Split]:
    """Best first, each with its leaders. `direction` is 1 to explain a rise, and -1 a fall."""
    noises = [_noise(split) for split in splits]
    gauged = [noise for noise in noises if noise is not None] or [0]
    scored = (_scored(s, direction, median(gauged) if n is None else n) for s, n in zip(splits, noises, strict=True))
    scored = (_judged(split, max(gauged)) for split in scored)
    return sorted(scored, key=lambda split: (not split.leaders, -split.score, len(split.parts)))


def _scored(split: Split, direction: int, noise: float) -> Split:
    luck = noise * sqrt(2 * log(len(split.parts)))

    def beyond_luck(part: Part) -> float:
        return direction * float(part.excess) - luck * _spread(part, split)

    best = sorted(split.parts, key=beyond_luck, reverse=True)[: min(MOST_LEADERS, len(split.parts) - 1)]
    scores = [total * _EACH_FURTHER_LEADER**at for at, total in enumerate(accumulate(map(beyond_luck, best)))]
    score = max(scores)
    leaders = best[: scores.index(score) + 1]
    # Against the other groups, not the whole: a group that is most of the whole can hardly differ from it.
    weight = sum(float(part.weight) for part in leaders)
    others = max(1 - weight, 0.01)
    stands_out = score > _WORTH_NAMING * abs(float(split.change)) * others
    # A region explains all that its one failing city does, and the city is the better answer.
    focus = max(weight * others, _LEAST_WEIGHT) ** -_FOCUS
    return replace(split, leaders=tuple(leaders) if stands_out else (), score=score * focus)


def _judged(split: Split, noise: float) -> Split:
    """By the noisiest dimension: each gauge leaves out its wildest groups, and so errs low."""
    is_clear = any(abs(float(part.excess)) > _CLEAR * noise * _spread(part, split) for part in split.leaders)
    return replace(split, is_clear=is_clear)


def _noise(split: Split) -> float | None:
    """How far its ordinary groups stray from their common course, for their size."""
    if len(split.parts) < _ENOUGH_TO_GAUGE_NOISE:
        return None
    ordinary = sorted(split.parts, key=lambda part: abs(float(part.excess)))[:-MOST_LEADERS]
    weight = sum(float(part.weight) for part in ordinary)
    course = sum(float(part.excess) for part in ordinary) / weight if weight else 0
    return sqrt(fmean(((float(p.excess) - course * float(p.weight)) / _spread(p, split)) ** 2 for p in ordinary))


def _spread(part: Part, split: Split) -> float:
    """Chance moves a sum by the root of its size. A group that is new, or tiny, is given a small size of its own."""
    weight = min(abs(float(part.weight)), 1)
    return sqrt(max(weight * (1 - weight), 0.25 / len(split.parts) ** 2, 0.25 / len(split.parts) * (not weight)))
