"""Rules that join neighbouring spans into phrases, in the order in which they are tried."""

from metrics.reading.context import ReadingContext
from metrics.reading.rules import (
    bounds,
    changes,
    counting,
    denials,
    doubts,
    fillers,
    groups,
    ranks,
    references,
    selections,
    targets,
)
from metrics.reading.spans import Sentence

RULES = (
    *references.RULES,
    *denials.RULES,
    *doubts.WORDS,
    *fillers.RULES,
    *ranks.WORDS,
    *groups.INTRODUCED,
    *selections.RULES,
    *changes.RULES,
    *bounds.RULES,
    *counting.RULES,
    groups.so_many,
    *ranks.COUNTS,
    groups.bare,
    *targets.RULES,
    *doubts.QUESTIONS,
)


def apply_rules(sentence: Sentence, context: ReadingContext) -> None:
    kinds = sentence.kinds()
    for rule in RULES:
        if rule.could_match(kinds) and rule.apply(sentence, context):
            kinds = sentence.kinds()
