"""Lines a question up against a phrasing. Every word of the question is matched, fills a gap, or is a courtesy."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile

from agents.approved.gaps import Gap, fill_from, gap_named
from agents.releases.saved import GAP, Fill
from metrics.definitions import Definitions
from metrics.reading.atoms import ATOM
from metrics.reading.context import ReadingContext
from metrics.reading.cover import cover
from metrics.reading.spans import EDGE, Span
from metrics.text import normalise

_CLOSING = " ?.!。？！"
# The reader passes over more than these, but only because its rules know the shape of a request. Here "list" and
# "how many", or "from" and "to", may be all that tells two queries apart.
_COURTESIES = ("filler", "greeting", "pause", "asks")  # at either end of a question
_PARTICLES = {"the", "me", ",", '"', "的", "了", "吗", "啊", "呀", "吧", "请"}  # anywhere
_MEANT = ("measure", "dimension", "term", "value")
_LONGEST_VALUE = 30  # tokens

Token = Hashable
Filled = dict[Gap, Fill | str]  # a column's gap holds the words, until they are found in the column


@dataclass(slots=True)
class Said:
    """A text as tokens, with the span that begins at each and the place where it ends."""

    text: str
    tokens: list[Token] = field(default_factory=list)
    places: list[tuple[int, int]] = field(default_factory=list)  # of each token, in the text
    spans: dict[int, tuple[int, Span]] = field(default_factory=dict)


def bare(text: str) -> str:
    return text.rstrip(_CLOSING)


def said_in(question: str, context: ReadingContext, *, exact: bool) -> Said:
    """Unless `exact`, courtesies are left out, and each of a thing's names gives the same token."""
    text, spans = cover(bare(question), context)
    said = Said(text)
    for span in spans if exact else _essential(spans, text):
        first = len(said.tokens)
        for token, place in _tokens(span, text, exact=exact):
            said.tokens.append(token)
            said.places.append(place)
        said.spans[first] = (len(said.tokens), span)
    return said


def exact_pattern(phrasing: str, definitions: Definitions) -> list[Token]:
    pattern: list[Token] = []
    for at, piece in enumerate(GAP.split(bare(phrasing))):
        # A gap whose dimension has gone is None, which matches nothing.
        pattern += [gap_named(piece, definitions)] if at % 2 else ATOM.findall(normalise(piece))
    return pattern


def loose_pattern(phrasing: str, context: ReadingContext) -> list[Token]:
    text, spans = "", []
    for at, piece in enumerate(GAP.split(bare(phrasing))):
        if at % 2:
            gap = gap_named(piece, context.definitions)
            spans.append(Span(0, 0, {"gap": gap, gap.sort if gap else "unknown": gap}))
        else:
            words, found = cover(piece, context)
            spans += (Span(len(text) + span.start, len(text) + span.end, span.senses) for span in found)
            text += f"{words} "
    pattern: list[Token] = []
    for span in _essential(spans, text):
        pattern += [span["gap"]] if span.is_a("gap") else [token for token, _at in _tokens(span, text, exact=False)]
    return pattern


def line_up(pattern: Sequence[Token], said: Said, context: ReadingContext, at: int = 0) -> Iterator[Filled]:
    """Each way to fill the gaps so that the pattern is the whole of what was said."""
    for index, token in enumerate(pattern):
        if isinstance(token, Gap):
            for end, fill in _fills(token, said, at, context):
                yield from ({token: fill} | rest for rest in line_up(pattern[index + 1 :], said, context, end))
            return
        if at == len(said.tokens) or said.tokens[at] != token:
            return
        at += 1
    if at == len(said.tokens):
        yield {}


def period_moved(pattern: Sequence[Token]) -> Iterator[list[Token]]:
    """A lone period that opens or closes a question means the same at its other end."""
    periods = [token for token in pattern if isinstance(token, Gap) and token.sort == "period"]
    yield list(pattern)
    if len(periods) == 1 and pattern[0] in periods:
        yield [*pattern[1:], pattern[0]]
    elif len(periods) == 1 and pattern[-1] in periods:
        yield [pattern[-1], *pattern[:-1]]


def _fills(gap: Gap, said: Said, at: int, context: ReadingContext) -> Iterator[tuple[int, Fill | str]]:
    if gap.sort == "column":
        for end in range(at + 1, min(len(said.tokens), at + _LONGEST_VALUE) + 1):
            yield end, said.text[said.places[at][0] : said.places[end - 1][1]]
    elif at in said.spans and (fill := fill_from(said.spans[at][1], gap, context)):
        yield said.spans[at][0], fill


def _tokens(span: Span, text: str, *, exact: bool) -> list[tuple[Token, tuple[int, int]]]:
    if not exact and (meant := tuple((kind, span[kind]) for kind in _MEANT if span.is_a(kind))):
        return [(meant, (span.start, span.end))]
    return [(atom[0], atom.span()) for atom in ATOM.finditer(text, span.start, span.end)]


def _essential(spans: list[Span], text: str) -> list[Span]:
    def is_courtesy(span: Span) -> bool:
        return span.is_a(*_COURTESIES) and not span.is_a(*_MEANT, "end")  # "bound for" is one end of a journey

    kept = [
        span
        for span, following in zip(spans, [*spans[1:], EDGE], strict=False)
        if span.is_a(*_MEANT)
        or not (text[span.start : span.end] in _PARTICLES or (span.is_a("in") and following.is_a("period")))
    ]
    return list(dropwhile(is_courtesy, reversed(list(dropwhile(is_courtesy, kept)))))[::-1]
