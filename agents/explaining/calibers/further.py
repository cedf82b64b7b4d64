"""What a report does to a figure before it shows it, such as giving it in thousands."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError

from metadata.problems import Refusal
from metrics.attribution.factors import evaluate
from metrics.formulas import Formula, read_formula

_MOST_PLACES = 30


@dataclass(frozen=True, slots=True)
class Further:
    formula: Formula
    slack: Decimal  # the most that it rounds away

    def of(self, figure: Decimal) -> Decimal:
        """Before rounding. Where it has no value, a report is taken to show 0, as for a day with no rows."""
        value = evaluate(self.formula.tree, {self.formula.operands[0]: Fraction(figure)}) or Fraction(0)
        return Decimal(value.numerator) / value.denominator


def read_further(calculation: str) -> Further | None:
    """None unless it is arithmetic on one name, which is taken for the figure, with perhaps ROUND around it."""
    try:
        tree, slack = parse_one(calculation).unnest(), Decimal(0)
        if isinstance(tree, exp.Round):
            places = tree.args.get("decimals") or exp.Literal.number(0)
            if not places.is_int or abs(int(places.sql())) > _MOST_PLACES:
                return None
            tree, slack = tree.this, Decimal("0.5").scaleb(-int(places.sql()))
        formula = read_formula(tree.sql())
    except (SqlglotError, RecursionError, Refusal):
        return None
    return Further(formula, slack) if len(formula.operands) == 1 else None
