"""Cuts questions, names and comments into the same search terms."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from operator import add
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
    return [term for terms, _weight in _weighted(text) for term in terms]


def question_terms(text: str) -> dict[str, float]:
    found: dict[str, float] = {}
    for term, weight in ((term, weight) for terms, weight in _weighted(text) for term in terms):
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


def _weighted(text: str) -> Iterator[tuple[Iterable[str], float]]:
    """Terms in order, in runs that share a weight."""
    before, stop_words, stem = "", _stop_words(), _stemmer()
    for run in _RUN.finditer(normalise(_HUMP.sub(" ", text))):
        word = run[0]
        if run[1] or word in stop_words:
            before = ""
            yield from _chinese(word) if run[1] else ()
            continue
        is_word = word.isalpha()
        with _stemming:
            terms = (stem(word), _JOINED + stem(before + word)) if before and is_word else (stem(word),)
        yield terms, 1
        before = word if is_word else ""


def _chinese(run: str) -> Iterator[tuple[Iterable[str], float]]:
    """Words, and also characters and their pairs: names are clipped and coined in ways that no dictionary knows."""
    stop_words = _stop_words()
    words = ["" if word in stop_words else word for word in _cutter()(run)]
    yield [f"={word}" for word in words if word], 1
    for stretch in "".join([word or " " for word in words]).split():
        yield stretch, CHARACTER
        yield map(add, stretch, stretch[1:]), PAIR


@cache
def _stemmer() -> Callable[[str], str]:
    from Stemmer import Stemmer

    stem: Callable[[str], str] = Stemmer("english", maxCacheSize=0).stemWord  # its cache costs more than it saves
    return stem


@cache
def _cutter() -> Callable[[str], list[str]]:
    from rjieba import cut

    return cut


@cache
def _stop_words() -> frozenset[str]:
    return frozenset(files(__package__).joinpath("stop_words.txt").read_text("utf-8").split())
