import random
from collections import defaultdict
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metrics.attribution.factors import evaluate, factor_effects
from metrics.attribution.parts import Move, parts_of_ratio, parts_of_sum
from metrics.attribution.ranking import Split, ranked
from metrics.formulas import Operand, read_formula

SIZES = {"a": 2, "b": 4, "c": 7, "d": 12, "e": 30, "noise": 400}


def move(before, after):
    return Move(*(None if side is None else Fraction(side) for side in (before, after)))


def total_of(moves):
    return Move(*(sum(Fraction(each[side] or 0) for each in moves) for side in (0, 1)))


def split_of(name, groups):
    total = total_of(groups.values())
    return Split(name, total.change, tuple(parts_of_sum(groups, total)), ())


def trial(seed, rows=3000):
    """Two periods of skewed sales with a trend. One group, of 4% to 60% of the rows, loses or gains much of its own."""
    draw = random.Random(seed)
    weights = {name: [draw.lognormvariate(0, 0.8) for _ in range(size)] for name, size in SIZES.items()}
    shares = {(name, at): weight / sum(each) for name, each in weights.items() for at, weight in enumerate(each)}
    # "coarse" is made of the values of "d", so that a cause in either also shows in the other.
    shares |= {("coarse", at): sum(shares["d", each] for each in range(at, 12, 3)) for at in range(3)}
    cause = draw.choice([group for group, share in shares.items() if 0.04 < share < 0.6])
    factor = draw.choice([draw.uniform(0.1, 0.5), draw.uniform(1.7, 2.5)])
    sums = defaultdict(lambda: defaultdict(lambda: [0, 0]))
    for side, count in enumerate((rows, round(rows * draw.uniform(0.99, 1.01)))):
        columns = {name: draw.choices(range(len(each)), each, k=count) for name, each in weights.items()}
        columns["coarse"] = [value % 3 for value in columns["d"]]
        amounts = [
            round(draw.lognormvariate(4, 0.6) * (factor if side and value == cause[1] else 1))
            for value in columns[cause[0]]
        ]
        for name, values in columns.items():
            for value, amount in zip(values, amounts, strict=True):
                sums[name][value][side] += amount
    splits = [split_of(name, {value: move(*pair) for value, pair in found.items()}) for name, found in sums.items()]
    best = ranked(splits, 1 if splits[0].change > 0 else -1)[0]
    return bool(best.leaders) and (best.dimension, best.leaders[0].value) == cause


def test_a_random_planted_cause_ranks_first():
    assert sum(trial(seed) for seed in range(100)) >= 95


def long_tailed(seed, kept):
    """Two periods of sales in which a few dear products weigh most. The later keeps so much of one channel's rows."""
    draw = random.Random(seed)
    prices = [round(draw.lognormvariate(4, 1.2)) for _ in range(48)]
    sums = defaultdict(lambda: defaultdict(lambda: [0, 0]))
    for side in (0, 1):
        for product in draw.choices(range(48), k=3000):
            row = {"product": product, "brand": product // 3, "city": draw.randrange(30), "channel": draw.randrange(4)}
            if not side or row["channel"] or draw.random() < kept:
                for name, value in row.items():
                    sums[name][value][side] += prices[product]
    splits = [split_of(name, {value: move(*pair) for value, pair in found.items()}) for name, found in sums.items()]
    return ranked(splits, 1 if splits[0].change > 0 else -1)[0]


def test_chance_is_seldom_clear_and_a_real_drop_is():
    assert sum(long_tailed(seed, kept=1).is_clear for seed in range(20)) <= 3
    assert sum(long_tailed(seed, kept=0.2).is_clear for seed in range(20)) >= 17


def test_a_group_that_is_merely_large_does_not_lead():
    large = split_of("size", {"large": move(900, 810), "small": move(100, 90)})
    cause = split_of("cause", {"hit": move(200, 100), "spared": move(800, 800)})
    best, other = ranked([large, cause], -1)
    assert ([part.value for part in best.leaders], other.leaders) == (["hit"], ())


def test_a_large_group_leads_where_it_alone_moved():
    (split,) = ranked([split_of("size", {"large": move(900, 800), "small": move(100, 100)})], -1)
    assert [part.value for part in split.leaders] == ["large"]


def test_a_ratio_falls_by_mix_alone_though_no_rate_moved():
    groups = {"good": (move(40, 16), move(50, 20)), "poor": (move(10, 16), move(50, 80))}
    parts = parts_of_ratio(groups, move(50, 32), move(100, 100), Fraction(1))
    even = parts_of_ratio(dict.fromkeys("xy", (move(25, 16), move(50, 50))), move(50, 32), move(100, 100), Fraction(1))
    change = Fraction(-18, 100)
    best = ranked([Split("other", change, tuple(even), ()), Split("kind", change, tuple(parts), ())], -1)[0]
    assert (best.dimension, best.mix, best.rest) == ("kind", change, 0)


amounts = st.none() | st.integers(-50, 1000)
moves = st.builds(move, amounts, amounts)


@given(st.lists(st.tuples(moves, moves), min_size=1, max_size=6))
def test_the_parts_of_a_ratio_add_up_exactly(groups):
    top, bottom = (total_of([group[at] for group in groups]) for at in (0, 1))
    if all(bottom):
        parts = parts_of_ratio(dict(enumerate(groups)), top, bottom, Fraction(100))
        assert sum(p.contribution for p in parts) == 100 * (top.after / bottom.after - top.before / bottom.before)


@pytest.mark.parametrize("formula", ["a * b", "a / b", "(a - b) / c * 100", "ABS(-a) + COALESCE(NULLIF(b, 3), c)"])
def test_the_factors_of_a_formula_add_up_exactly(formula):
    read = read_formula(formula)
    known = {"a": move(10, 14), "b": move(3, 7), "c": move(8, 5)}
    operands = {operand: known[operand.metric] for operand in read.operands}
    before, after = (evaluate(read.tree, {name: each[side] for name, each in operands.items()}) for side in (0, 1))
    assert sum(factor_effects(read.tree, operands).values()) == after - before != 0


def test_each_factor_of_a_product_takes_half_of_the_cross_term():
    effects = factor_effects(read_formula("a * b").tree, {Operand("a"): move(10, 20), Operand("b"): move(2, 3)})
    assert list(effects.values()) == [25, 15]
    assert factor_effects(read_formula("a / b").tree, {Operand("a"): move(1, 2), Operand("b"): move(0, 3)}) == {}
