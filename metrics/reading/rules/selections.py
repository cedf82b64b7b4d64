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
from metrics.reading.rules.ranks import count_of
from metrics.reading.spans import Span, any_is
from metrics.reading.vocabulary import vocabulary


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
    """product name contains X"""
    text, dimensions = match["text"], match["dimension"]["dimension"]
    if len(dimensions) > 1 or match.context.definitions.dimension[dimensions[0]].type != "category":
        return None
    is_whole_value = any(stored.dimension in dimensions for stored in text.senses.get("value", ()))
    if is_whole_value and "name" not in match and "open" not in match:
        return None  # "channels include X" may start a list of channels
    op: Op = "not_contains" if "not" in match else "contains"
    return {"condition": Filter(dimension=dimensions[0], op=op, values=(match.sentence.words(text),))}


def _single(match: Match) -> Senses | None:
    word = match["word"]
    if "area" in match and match["area"].is_a("dimension"):
        return None
    if word.is_a("own"):
        pick = Pick(word["own"].phrase, (word["own"].filter,), is_value=False)
    elif word.is_a("term"):
        terms = [match.context.definitions.term[name] for name in word["term"]]
        if not all(term.where for term in terms):
            return None
        pick = Pick(terms[0].label, tuple(Filter(terms=(term.name,)) for term in terms), is_value=False)
    else:
        pick = _pick(match.sentence.words(word), word["value"])
    return {"selection": Selection((pick,))}


def _named_by(word: Span) -> set[str]:
    return set() if word.is_a("measure") else {*word.senses.get("dimension", ()), *word.senses.get("role", ())}


def _coded(match: Match, dimensions: Set[str]) -> Selection | None:
    stored = [found for found in match["code"]["code"] if found.dimension in dimensions]
    return Selection((_pick(match.sentence.words(match["code"]), stored),), named=True) if stored else None


def _code_beside_its_name(match: Match) -> list[Span] | None:
    """store 101; grade A"""
    code = match["code"]
    if code.is_a("glue") and match.sentence.after(code).is_a("selection", "period", "measure") and "not" not in match:
        return None
    selection = _coded(match, _named_by(match["word"]))
    return _bound_together(match, code, selection) if selection else None


def _beside_its_name(match: Match) -> list[Span] | None:
    """supplier country is Germany; gold tier"""
    word, selection = match["word"], match["selection"]["selection"]
    fitting = _named_by(word) & _dimensions(selection, match.context)
    fitting = fitting & set(word.senses.get("dimension", ())) or fitting
    if not fitting or selection.named or (word.is_a("dimension") and not selection.picks[0].is_value):
        return None
    return _bound_together(match, match["selection"], replace(_narrowed(selection, fitting, match.context), named=True))


def _bound_together(match: Match, said: Span, selection: Selection) -> list[Span]:
    word, negation = match["word"], [match["not"]] if "not" in match else []
    is_only_its_name = _dimensions(selection, match.context) <= set(word.senses.get("dimension", ()))
    if is_only_its_name or not word.is_a("dimension", "counted"):
        start = said.start if negation else min(word.start, said.start)
        return [*negation, Span(start, max(word.end, said.end), {"selection": selection})]
    # The word also names something of its own, as "suppliers" does in "top 3 suppliers in Germany".
    head = word.meaning(head="", **{kind: word[kind] for kind in ("dimension", "counted") if word.is_a(kind)})
    return sorted([head, *negation, said.meaning(selection=selection)], key=lambda span: span.start)


@rule("selection joint:and|or|pause|versus code")
def further_code(match: Match) -> list[Span] | None:
    """stores 101 and 102"""
    first, code = match["selection"]["selection"], match["code"]
    selection = _coded(match, _dimensions(first, match.context)) if first.named and not code.is_a("glue") else None
    return [match["selection"], match["joint"], code.meaning(selection=selection)] if selection else None


@rule("left:selection pause? joint:and|or|versus|plus? right:selection")
def listing(match: Match) -> Senses | None:
    left, right = match["left"]["selection"], match["right"]["selection"]
    common = _dimensions(left, match.context) & _dimensions(right, match.context)
    if not common:
        return None
    is_asked_apart = match.sentence.asks_each(match["left"], match["right"])
    if "joint" not in match and not is_asked_apart:
        # With no word to join them, "North Boston" narrows a term to a value, and "in A from B" is two filters.
        only_marks = all(span.is_a("pause", "quote") for span in match.sentence.between(match["left"], match["right"]))
        if left.picks[-1].is_value != right.picks[0].is_value or not only_marks:
            return None
    joined = Selection(
        (*left.picks, *right.picks),
        compared=left.compared or is_asked_apart or ("joint" in match and match["joint"].is_a("versus")),
        named=left.named or right.named,
        loose="joint" not in match and "pause" in match,
    )
    return {"selection": _narrowed(joined, common, match.context)}


@rule("selection .number .heads?")
def counted_list(match: Match) -> Senses | None:
    """A和B俩人; A和B两个城市"""
    sentence, last = match.sentence, [*match.spans.values()][-1]
    is_a_word = not sentence.words(match["number"]).isascii()
    if not is_a_word or sentence.find("rank") or sentence.touching(last, 1).is_a("bound_after", "counter", "measured"):
        return None
    return (
        match["selection"].senses
        if 1 < len(match["selection"]["selection"].picks) == count_of(match["number"])
        else None
    )


def _with_the_metric_repeated(match: Match) -> list[Span] | None:
    """A's sales and B's sales"""
    left, right = match["left"], match["right"]
    common = _dimensions(left["selection"], match.context) & _dimensions(right["selection"], match.context)
    if not common or match["first"]["measure"] != match["second"]["measure"] or len(match.sentence.find("period")) > 1:
        return None
    picks = (*left["selection"].picks, *right["selection"].picks)
    joined = _narrowed(Selection(picks, compared=not match.sentence.find("total")), common, match.context)
    return sorted([left.meaning(selection=joined), match["first"]], key=lambda span: span.start)


def _excluded(match: Match) -> Senses | None:
    sentence, word, selection = match.sentence, match["word"], match["selection"]["selection"]
    if selection.negated or selection.compared:
        return None
    if selection.loose and not sentence.after(match["selection"]).is_a("edge", "pause", "not_after"):
        return None  # "except A, B's sales": the comma may have ended the exclusion
    in_force = match.context.last.filters if match.context.last else ()
    if selection.loose and any(meaning in in_force for meaning in selection.picks[0].meanings):
        return None  # "A", then "not A, B"
    if not word.is_a("not", "not_after") and not sentence.starts_clause(word):
        return None  # "the drop in A"
    return {"selection": replace(selection, negated=True, discarded=word.is_a("discard"))}


def _set_aside(match: Match) -> Senses | None:
    """take A out; leaving A aside"""
    selection = match["selection"]["selection"]
    return None if selection.negated or selection.compared else {"selection": replace(selection, negated=True)}


@rule("selection word:dismissive|and_more")
def left_in_doubt(match: Match) -> list[Span] | None:
    """A out; A等等. Neither means A alone."""
    if match["word"].is_a("down") and match.sentence.find("split"):
        return None  # split A and B out
    return [match["selection"], match["word"].meaning(unknown="")]


@rule("removing what:selection|period noun:measure|dimension|counted|noun? word:dismissive")
def taken_out_unread(match: Match) -> list[Span]:
    """take March out; take A's fees out"""
    *others, word = match.spans.values()
    return [*others, word.meaning(unknown="")]


@rule("word:counted_in")
def counted_in(match: Match) -> Senses | None:
    """算上A的收入 is not A's alone, and with no earlier request there is nothing to add A to."""
    sentence, word = match.sentence, match["word"]
    picks = [pick for span in sentence.find("selection") for pick in span["selection"].picks]
    beside = (sentence.before(word, past=("also",)), sentence.after(word))
    return {"unknown": ""} if not match.context.last and len(picks) == 1 and any_is(beside, "selection") else None


@rule("selection .and word:total")
def beside_the_total(match: Match) -> list[Span] | None:
    """fees in A and overall"""
    if not match.sentence.ends_clause(match["word"]) or match.sentence.find("share"):
        return None
    return [match["selection"], match["and"], match["word"].meaning(unknown="")]


@rule("left:selection joint:and|or right:selection")
def further_exclusion(match: Match) -> list[Span] | None:
    """except Boston and online"""
    left, right = match["left"], match["right"]
    starts_anew = right["selection"].negated or any_is(match.sentence.leading(right), "only", "in")
    if starts_anew or not left["selection"].negated:
        return None
    return [left, right.meaning(selection=replace(right["selection"], negated=True))]


def _excluded_together(match: Match) -> list[Span] | None:
    """fees excluding A yoga; 收入，A的瑜伽除外. Only the rows that are both should go, which no filter can say."""
    first, *_, last = match.spans.values()
    left, right = (_dimensions(match[side]["selection"], match.context) for side in ("left", "right"))
    is_whole = match.sentence.ends_clause(last) or any_is(match.sentence.trailing(last), "asks", "many")
    if left & right or match["word"].is_a("prefix") or not is_whole:
        return None
    return [Span(first.start, last.end, {"unknown": ""})]


@rule("left:selection joint:pause|so? right:selection")
def correction(match: Match) -> list[Span] | None:
    """Boston, not Denver; 不是A，是B"""
    denied, meant = sorted((match["left"], match["right"]), key=lambda span: not span["selection"].negated)
    if not denied["selection"].negated or meant["selection"].negated:
        return None
    wrong, right = denied["selection"].picks, meant["selection"].picks
    is_one_list = _dimensions(denied["selection"], match.context) & _dimensions(meant["selection"], match.context)
    if not is_one_list or not all(pick.is_value for pick in (*wrong, *right)) or not set(wrong).isdisjoint(right):
        return None
    if vocabulary().variants_in("subtracts", match.sentence.words(denied)):
        return None  # "A minus B" is a difference
    # "Except A, B's sales" may be a list of exclusions, so a word must mark the turn.
    turns = any(not span.is_a("pause") for span in match.sentence.between(denied, meant))
    if not turns and meant is not match["left"]:
        return None
    return sorted([meant, *_swapped_out(denied, match.context)], key=lambda span: span.start)


def _swapped_out(denied: Span, context: ReadingContext) -> list[Span]:
    """After "A and B", the follow-up "C, not B" keeps A."""
    selection = denied["selection"]
    wrong = {(each.dimension, value) for pick in selection.picks for each in pick.meanings for value in each.values}
    lists = (old for old in (context.last.filters if context.last else ()) if old.op == "in" and len(old.values) > 1)
    if not any((old.dimension, value) in wrong for old in lists for value in old.values):
        return []
    cut = denied.start + 1
    value = Span(cut, denied.end, {"selection": replace(selection, negated=False)})
    return [Span(denied.start, cut, {"instead_of": ""}), value]


RULES = (
    Rule("demonstrative .counter .dimension", lambda match: match["dimension"].senses),
    containing,
    Rule("word:value|term|own .area", _single),
    Rule("what:value|term|own|group .upon", lambda match: match["what"].senses),
    Rule("word:value|term|own", _single),
    Rule("word:dimension|role not? selection", _beside_its_name),
    Rule("word:role by selection", _beside_its_name),
    Rule("word:dimension|role not? code", _code_beside_its_name),
    Rule("code .word:dimension|role", _code_beside_its_name),
    further_code,
    listing,
    counted_list,
    Rule("selection word:dimension|role", _beside_its_name),
    listing,
    Rule("left:selection first:measure and|versus right:selection second:measure", _with_the_metric_repeated),
    Rule("first:measure left:selection and|versus second:measure right:selection", _with_the_metric_repeated),
    Rule("word:not|discard left:selection .possessive? .right:selection", _excluded_together),
    Rule("left:selection .possessive .right:selection word:not_after", _excluded_together),
    Rule("word:not|discard selection .not_after?", _excluded),
    Rule("removing selection word:dismissive|not_after", _set_aside),
    Rule("selection .also? word:not_after", _excluded),
    left_in_doubt,
    taken_out_unread,
    counted_in,
    beside_the_total,
    further_exclusion,
    correction,
)
