"""Values and terms: whose they are, lists of them, and exclusions."""

from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import replace

from metrics.definitions import Op, Value
from metrics.query import Filter
from metrics.reading.context import ReadingContext
from metrics.reading.lexicon import Stored
from metrics.reading.phrases import Pick, Selection
from metrics.reading.rules.patterns import Match, Rule, Senses, rule
from metrics.reading.spans import Span


def _pick(words: str, stored: Iterable[Stored]) -> Pick:
    values: dict[str, list[Value]] = defaultdict(list)
    for dimension, value in stored:
        values[dimension].append(value)
    return Pick(words, tuple(Filter(dimension=name, values=tuple(found)) for name, found in values.items()))


def _dimensions(selection: Selection, context: ReadingContext) -> set[str]:
    """The dimensions that all of its picks could belong to."""
    each = ({name for meaning in pick.meanings for name in context.about(meaning)} for pick in selection.picks)
    return set.intersection(*each)


def _narrowed(selection: Selection, to: Set[str], context: ReadingContext) -> Selection:
    picks = (replace(p, meanings=tuple(m for m in p.meanings if context.about(m) & to)) for p in selection.picks)
    return replace(selection, picks=tuple(picks))


@rule("dimension .name? not? contains open:quote? text:unknown|value|code close:quote? .tail:name?")
def containing(match: Match) -> Senses | None:
    """product name contains "tea\""""
    text, dimensions = match["text"], match["dimension"]["dimension"]
    if len(dimensions) > 1 or match.context.definitions.dimension[dimensions[0]].type != "category":
        return None
    is_whole_value = any(stored.dimension in dimensions for stored in text.senses.get("value", ()))
    if is_whole_value and "name" not in match and "open" not in match:
        return None  # "channel includes X" may be a list of channels
    op: Op = "not_contains" if "not" in match else "contains"
    return {"condition": Filter(dimension=dimensions[0], op=op, values=(match.sentence.words(text),))}


@rule("word:value|term|own .area?")
def single(match: Match) -> Senses | None:
    word = match["word"]
    if "area" in match and match["area"].is_a("dimension", "group"):
        return None
    words = match.sentence.words(word)
    if word.is_a("own"):
        pick = Pick(word["own"].phrase, (word["own"].filter,), is_value=False)
    elif word.is_a("term"):
        terms = [match.context.definitions.term[name] for name in word["term"]]
        if not all(term.where for term in terms):
            return None
        pick = Pick(terms[0].label, tuple(Filter(terms=(term.name,)) for term in terms), is_value=False)
    else:
        pick = _pick(words, word["value"])
    return {"selection": Selection((pick,))}


def _code_of(match: Match, dimensions: Set[str]) -> Selection | None:
    stored = [found for found in match["code"]["code"] if found.dimension in dimensions]
    return Selection((_pick(match.sentence.words(match["code"]), stored),), named=True) if stored else None


def _named_by(word: Span) -> set[str]:
    return set() if word.is_a("measure") else {*word.senses.get("dimension", ()), *word.senses.get("role", ())}


def _beside_its_name(match: Match) -> list[Span] | None:
    """supplier country is Germany; gold tier; store 101"""
    word, said = match["word"], match["code"] if "code" in match else match["selection"]
    if "code" in match:
        selection = _code_of(match, _named_by(word))
        if (
            "not" not in match
            and said.is_a("glue")
            and match.sentence.after(said).is_a("selection", "period", "measure")
        ):
            return None
    else:
        selection = said["selection"]
        fitting = _named_by(word) & _dimensions(selection, match.context)
        if whole := fitting & set(word.senses.get("dimension", ())):
            fitting = whole
        if not fitting or selection.named or (word.is_a("dimension") and not selection.picks[0].is_value):
            return None
        selection = replace(_narrowed(selection, fitting, match.context), named=True)
    if selection is None:
        return None
    start, end = min(word.start, said.start), max(word.end, said.end)
    lead = [match["not"]] if "not" in match else []
    if not word.is_a("dimension", "counted") or _dimensions(selection, match.context) <= set(
        word.senses.get("dimension", ())
    ):
        return [*(Span(start, start, span.senses) for span in lead), Span(start, end, {"selection": selection})]
    # The word also names something of its own, as "suppliers" does in "top 3 suppliers in Germany".
    head = Span(word.start, word.end, {**{k: word[k] for k in ("dimension", "counted") if word.is_a(k)}, "head": ""})
    return sorted([head, *lead, Span(said.start, said.end, {"selection": selection})], key=lambda span: span.start)


@rule("selection joint:and|or|pause|versus code")
def further_code(match: Match) -> list[Span] | None:
    code = match["code"]
    selection = (
        None if code.is_a("glue") else _code_of(match, _dimensions(match["selection"]["selection"], match.context))
    )
    if not selection or not match["selection"]["selection"].named:
        return None
    return [match["selection"], match["joint"], Span(code.start, code.end, {"selection": selection})]


@rule("left:selection pause? joint:and|or|versus? second:and? right:selection")
def listing(match: Match) -> Senses | None:
    left, right = match["left"]["selection"], match["right"]["selection"]
    common = _dimensions(left, match.context) & _dimensions(right, match.context)
    if not common:
        return None
    if "joint" not in match:
        # With no word between them, "North Boston" narrows a term to a value, and "in A from B" is two filters.
        apart = match.sentence.between(match["left"], match["right"])
        if left.picks[-1].is_value != right.picks[0].is_value or any(not span.is_a("pause", "quote") for span in apart):
            return None
    joined = Selection(
        (*left.picks, *right.picks),
        compared=left.compared or ("joint" in match and match["joint"].is_a("versus")),
        named=left.named or right.named,
        loose="joint" not in match and "pause" in match,
    )
    return {"selection": _narrowed(joined, common, match.context)}


def _excluded(match: Match) -> Senses | None:
    selection = match["selection"]["selection"]
    word = match["word"]
    if selection.negated or selection.compared:
        return None
    if selection.loose and not match.sentence.after(match["selection"]).is_a("edge", "pause", "not_after"):
        return None  # "except A, B's sales": the comma may have ended the exclusion
    if not word.is_a("not", "not_after") and not match.sentence.before(word).is_a("edge", "pause", "and", "so", "also"):
        return None  # "the drop in A"
    return {"selection": replace(selection, negated=True, discarded=word.is_a("discard"))}


@rule("left:selection joint:and|or right:selection")
def further_exclusion(match: Match) -> list[Span] | None:
    """except Boston and online"""
    right = match["right"]
    if not match["left"]["selection"].negated or right["selection"].negated:
        return None
    if any(span.is_a("only", "in") for span in match.sentence.leading_to(right)):
        return None
    return [match["left"], Span(right.start, right.end, {"selection": replace(right["selection"], negated=True)})]


RULES = (
    containing,
    single,
    Rule("word:value|term|own", single.rewrite),
    Rule("word:dimension|role not? selection", _beside_its_name),
    Rule("word:dimension|role not? code", _beside_its_name),
    Rule("code .word:dimension|role", _beside_its_name),
    further_code,
    listing,
    Rule("selection word:dimension|role", _beside_its_name),
    listing,
    Rule("word:not|discard selection .tail:not_after?", _excluded),
    Rule("selection word:not_after", _excluded),
    further_exclusion,
)
