"""Rules that join neighbouring spans into phrases, in the order in which they are tried."""

from metrics.reading.context import ReadingContext
from metrics.reading.rules import bounds, groups, selections
from metrics.reading.spans import Sentence

RULES = (*groups.INTRODUCED, *selections.RULES, *bounds.RULES, *groups.REMAINING)


def apply_rules(sentence: Sentence, context: ReadingContext) -> None:
    kinds = sentence.kinds()
    for rule in RULES:
        if rule.could_match(kinds) and rule.apply(sentence, context):
            kinds = sentence.kinds()
