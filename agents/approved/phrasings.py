"""Lines a question up against a phrasing. Every word of the question is matched, fills a gap, or is a courtesy."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from agents.approved.gaps import Gap, fill_from, gap_named
from agents.saved import GAP, Fill
from metrics.definitions import Definitions
from metrics.reading.atoms import ATOM
from metrics.reading.context import ReadingContext
from metrics.reading.cover import cover
from metrics.reading.spans import Span
from metrics.text import normalise

_CLOSING = " ?.!。？！"
# The reader passes over more than these, but only because its rules know the shape of a request. Here "list" and
# "how many", or "from" and "to", may be all that tells two queries apart.
_COURTESIES = {"filler", "greeting", "quote", "pause", "asks"}
_PARTICLES = {"a", "an", "the", "me", "us", "的", "了", "吗", "啊", "呀", "吧", "请"}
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
    for span in spans:
        meant = tuple((kind, span[kind]) for kind in _MEANT if span.is_a(kind))
        if not exact and not meant and _is_courtesy(span, text):
            continue
        first = len(said.tokens)
        atoms = [(atom[0], atom.span()) for atom in ATOM.finditer(text, span.start, span.end)]
        for token, place in [(meant, (span.start, span.end))] if meant and not exact else atoms:
            said.tokens.append(token)
            said.places.append(place)
        said.spans[first] = (len(said.tokens), span)
    return said


def pattern_of(phrasing: str, definitions: Definitions, context: ReadingContext | None = None) -> list[Token]:
    """Tokens and gaps: for an exact match, or with a context for a loose one."""
    pattern: list[Token] = []
    pieces = GAP.split(bare(phrasing))
    for at, piece in enumerate(pieces):
        if at % 2:
            pattern.append(gap_named(piece, definitions))  # None, if its dimension has gone, matches nothing
        else:
            pattern += said_in(piece, context, exact=False).tokens if context else ATOM.findall(normalise(piece))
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


def _is_courtesy(span: Span, text: str) -> bool:
    return text[span.start : span.end] in _PARTICLES or span.senses.keys() <= _COURTESIES
