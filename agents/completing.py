"""Completion for one user: the shelves that their access opens, kept between keystrokes."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from time import monotonic

from django.contrib.auth.models import User

from agents.releases.current import published
from agents.releases.recent import Recent
from agents.source_view import SourceView, views_for
from metadata.problems import Refusal
from metrics.completion.finishing import Completion, finish
from metrics.completion.shelves import Shelf, dimension_shelves, names_shelf, reached_dimensions, values_shelf
from metrics.definitions import Dimension, Value
from metrics.reading.cover import period_context
from metrics.values import sees_all_values, visible_values

MOST_OWN_VALUES = 1000  # of one dimension, where the user sees only some of its rows
SECONDS_KEPT = 900
_MOST_KEPT = 128  # different accesses

_shared: defaultdict[int, Recent] = defaultdict(lambda: Recent(1))  # by source


def complete(user: User, text: str) -> Completion:
    """What could finish the text. It is no question: it is not traced, and spends none of the user's rate."""
    views = views_for(user, published())
    if not (views and text.strip()):
        return Completion()
    shelves = [shelf for view in views for shelf in _shelves(view)]
    return finish(text, shelves, period_context(views[0].definitions, views[0].today))


def shared_shelves(view: SourceView) -> dict[str, Shelf]:
    """Over all rows, by dimension."""
    lexicon = view.names.lexicon
    return _shared[view.source.pk].get("shelves", [lexicon], lambda: dimension_shelves(lexicon))


class _Opened:
    """What one access opens: shelves of its own, and the dimensions of which it sees every value."""

    def __init__(self) -> None:
        self.own: list[Shelf] = []
        self.whole: list[str] = []
        self.until = 0.0

    def fill(self, view: SourceView) -> None:
        """Keystrokes that come meanwhile make do with the names, and do not wait for the warehouse as well."""
        categories = [known for known in reached_dimensions(view.metrics).values() if known.type == "category"]
        names = names_shelf(view.metrics, view.definitions.terms)
        self.whole = [
            known.name
            for known in categories
            if sees_all_values(view.source, view.definitions, view.policy, known.name)
        ]
        self.own, self.until = [names], monotonic() + SECONDS_KEPT
        limited = [known for known in categories if known.name not in self.whole]
        self.own = [names, values_shelf(_in_own_rows(view, limited))]


def _shelves(view: SourceView) -> list[Shelf]:
    opened = _opened(view.source.pk, view.names.values.version, view.policy.fingerprint, view.today)
    if opened.until < monotonic():
        opened.fill(view)
    shared = shared_shelves(view)
    return [*opened.own, *(shared[name] for name in opened.whole if name in shared)]


@lru_cache(maxsize=_MOST_KEPT)
def _opened(*_state: object) -> _Opened:
    return _Opened()


def _in_own_rows(view: SourceView, dimensions: list[Dimension]) -> Iterator[tuple[Dimension, Value]]:
    """Read whatever was typed, so that not even a delay tells of a value in other rows."""
    with suppress(Refusal):  # a warehouse that is down or slow is not tried for each dimension in turn
        for dimension in dimensions:
            for value in visible_values(view.source, view.definitions, view.user, dimension.name, MOST_OWN_VALUES):
                yield dimension, value
