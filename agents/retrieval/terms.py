"""Cuts questions, names and comments into the same search terms."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from threading import Lock

from metrics.text import normalise

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_HAN = "\u3400-\u9fff\U00020000-\U000323af"
_RUN = re.compile(rf"([{_HAN}]+)|\d+|[^\W\d_{_HAN}]+")
_MOST_TERMS = 200
_JOINED = "+"  # marks two neighbouring words as one term
CHARACTER, PAIR = 0.75, 0.15  # beside a whole word's 1
_stemming = Lock()  # a stemmer keeps state while it works


@lru_cache(maxsize=50_000)
def terms_of(text: str) -> tuple[str, ...]:
    """For names and comments, which recur: "OrderLines" and "order_line" give the same terms."""
    return tuple(prose_terms(text))


def prose_terms(text: str) -> list[str]:
    """For text that is searched, and too long to keep."""
    return [term for term, _weight in _weighted(text)]


def question_terms(text: str) -> dict[str, float]:
    found: dict[str, float] = {}
    for term, weight in _weighted(text):
        if term in found or len(found) < _MOST_TERMS:
            found[term] = max(weight, found.get(term, 0))
            if term.isascii():  # "zip code" finds `zipcode`, and "zipcode" finds `zip_code`
                found.setdefault(term[1:] if term[0] == _JOINED else _JOINED + term, weight)
    return found


def is_joined(term: str) -> bool:
    return term.startswith(_JOINED)


def mark(kind: str, name: str) -> str:
    """A term that no text can give: it stands for a metric or dimension that the reader recognised."""
    return f"@{kind} {name}"


def keywords(text: str) -> list[str]:
    """The words of a text, as a person would list them."""
    runs = _RUN.finditer(normalise(text))
    words = (word for run in runs for word in (_cutter()(run[0]) if run[1] else [run[0]]))
    return list(dict.fromkeys(word for word in words if word not in _stop_words()))


def _weighted(text: str) -> Iterator[tuple[str, float]]:
    before = ""
    for run in _RUN.finditer(normalise(_HUMP.sub(" ", text))):
        if run[1]:
            yield from _chinese(run[0])
        elif run[0] not in _stop_words():
            yield _stem(run[0]), 1
            if before and run[0].isalpha():
                yield _JOINED + _stem(before + run[0]), 1
        before = run[0] if not run[1] and run[0].isalpha() and run[0] not in _stop_words() else ""


def _chinese(run: str) -> Iterator[tuple[str, float]]:
    """Words, and also characters and their pairs: names are clipped and coined in ways that no dictionary knows."""
    words = ["" if word in _stop_words() else word for word in _cutter()(run)]
    yield from ((f"={word}", 1) for word in words if word)
    for stretch in "".join(word or " " for word in words).split():
        yield from ((character, CHARACTER) for character in stretch)
        yield from ((first + second, PAIR) for first, second in pairwise(stretch))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    with _stemming:
        return _stemmer()(word)


@cache
def _stemmer() -> Callable[[str], str]:
    from Stemmer import Stemmer

    stem: Callable[[str], str] = Stemmer("english").stemWord
    return stem


@cache
def _cutter() -> Callable[[str], list[str]]:
    from rjieba import cut

    return cut


@cache
def _stop_words() -> frozenset[str]:
    return frozenset(files(__package__).joinpath("stop_words.txt").read_text("utf-8").split())
