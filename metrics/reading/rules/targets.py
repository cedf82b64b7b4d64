"""Whether a target was met is told by the metric that divides by it, never by the target's size."""

from sqlglot import exp

from metrics.definitions import Definitions
from metrics.formulas import Operand, read_formula
from metrics.query import Measure
from metrics.reading.phrases import Amount, Bound
from metrics.reading.rules.patterns import Match, Rule
from metrics.reading.spans import Sentence, Span, any_is

_IN_FULL = Amount(1, is_percent=True)


def attainment(definitions: Definitions, target: Measure) -> tuple[Measure, Measure] | None:
    """The one metric that is `actual / target` in all of its calibers, and that actual."""
    if target.caliber or not any(caliber.whole_period for caliber in definitions.metric[target.metric].calibers):
        return None
    found = []
    for metric in definitions.metrics:
        actuals = {_divided_by(caliber.formula, target.metric) for caliber in metric.calibers}
        if len(actuals) == 1 and (actual := actuals.pop()):
            found.append((Measure(metric=metric.name), Measure(metric=actual)))
    return found[0] if len(found) == 1 else None


def _divided_by(formula: str | None, metric: str) -> str | None:
    tree = read_formula(formula).tree if formula else None
    if not (isinstance(tree, exp.Div) and isinstance(tree.left, exp.Column) and isinstance(tree.right, exp.Column)):
        return None
    return Operand.of(tree.left).metric if Operand.of(tree.right).metric == metric else None


def _met(match: Match) -> list[Span] | None:
    """which cities missed the quota; 任务额完成了吗"""
    sentence, word, target = match.sentence, match["word"], match["target"]
    found = attainment(match.context.definitions, target["measure"][0]) if len(target["measure"]) == 1 else None
    if found is None or sentence.find("bounds", "share", "growth"):
        return None
    if any_is(sentence.between(word, target), "possessive") or sentence.touching(word, -1).is_filler("modal"):
        return None  # 要完成的任务额 is its size
    rate, actual = found
    others = [span for span in sentence.find("measure") if span is not target]
    if any(span["measure"] != (actual,) or span.start > word.start for span in others):
        return None
    op = word.senses.get("meets") or word["bound"]
    only_how_much = op == "gte" and target.start < word.start and not _picks(sentence)
    if sentence.find("rank", "sort") and not (op == "gte" and target.start < word.start):
        return None
    for span in others:  # "did fees meet the quota"
        sentence.replace(span, filler="")
    measure = target.meaning(measure=(rate,))
    if only_how_much or sentence.find("rank", "sort") or (_asks_whether(sentence) and not _picks(sentence)):
        return [Span(min(word.start, target.start), max(word.end, target.end), measure.senses)]
    bound = word.meaning(bounds=(Bound(op, _IN_FULL),))
    return sorted([measure, bound], key=lambda span: span.start)


def _picks(sentence: Sentence) -> bool:
    """Whether it wants only some of the groups."""
    if any(span["group"].how != "each" for span in sentence.find("group")):
        return True
    return any_is(sentence.spans, "which", "which_many", "list", "only", "seeks")


def _asks_whether(sentence: Sentence) -> bool:
    return sentence.spans[0].is_a("auxiliary", "inverted") or any_is(sentence.spans, "whether", "asks")


RULES = (
    Rule("word:meets|bound article? target:measure", _met),
    Rule("target:measure word:meets", _met),
)
