"""Rankings: "top 5", "the lowest", "最高的3个"."""

from dataclasses import replace

from metrics.reading.phrases import Rank
from metrics.reading.rules.patterns import Match, Rule, Senses, rule
from metrics.reading.spans import Span

_LONGEST_RANKING = 1000


def count_of(span: Span) -> int | None:
    number = span["number"]
    is_whole = not number.is_percent and not number.is_ordinal and number.value == int(number.value)
    return int(number.value) if is_whole and 1 <= number.value <= _LONGEST_RANKING else None


@rule("word:late .number? .counter? .unit")
def late_in_time(match: Match) -> list[Span] | None:
    """最后一天 and 后10天 are no ranking, unlike 排名后10天."""
    word, *others = match.spans.values()
    return None if match.sentence.before(word).is_a("sort") else [word.meaning(unknown=""), *others]


@rule("keeps? .top .number .counter?")
def top_n(match: Match) -> Senses | None:
    count = count_of(match["number"])
    return {"rank": Rank(match["top"]["top"] == "most", count)} if count else None


@rule("top_few")
def top_few(match: Match) -> Senses:
    """前三甲"""
    return {"rank": Rank(True, int(match["top_few"]["top_few"]))}


@rule("word:top|extreme|judged")
def superlative(match: Match) -> Senses | None:
    word = match["word"]
    if word.is_a("judged"):
        return {"rank": Rank(None, superlative=True, best=word["judged"] == "most")}
    if word.is_a("extreme"):
        return {"rank": Rank(word["extreme"] == "most", superlative=True, pace=word.senses.get("pace", ""))}
    # Without a number, a lone character such as 后 is more likely to mean something else.
    return {"rank": Rank(word["top"] == "most", superlative=True)} if word.end - word.start > 1 else None


def _with_count(match: Match) -> Senses | None:
    rank, count = match["rank"]["rank"], count_of(match["number"])
    return {"rank": replace(rank, count=count)} if count and rank.count is None else None


@rule("word:which|which_many .number? .counter")
def asked_again(match: Match) -> Senses | None:
    """...最低的两家是哪两家"""
    if "number" not in match:
        return match["word"].senses
    count = count_of(match["number"])
    return {"rank": Rank(None, count)} if count else None


@rule("which measure? comparative")
def which_is_higher(match: Match) -> list[Span]:
    """Of two things, it wants both side by side."""
    versus = match["comparative"].meaning(versus="")
    return [match["measure"], versus] if "measure" in match else [versus]


@rule("instead number .counter?")
def other_count(match: Match) -> list[Span] | None:
    """make it 5"""
    last, count = match.context.last, count_of(match["number"])
    if (
        not (count and last and last.ranking and last.ranking.limit)
        or match.sentence.left_over() != [*match.spans.values()][1:]
    ):
        return None
    return [match["instead"], match["number"].meaning(rank=Rank(last.ranking.descending, count))]


WORDS = (which_is_higher, other_count, late_in_time, top_n, top_few, superlative)
COUNTS = (
    Rule("rank number .counter?", _with_count),
    Rule("which? .number .counter? rank", _with_count),
    asked_again,
)
