"""A small cache for things that are built from a release."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from threading import Lock
from typing import TypeVar, cast

T = TypeVar("T")


class Recent:
    """The last few things that were made. Their large inputs are told apart by identity, which costs nothing."""

    def __init__(self, most: int) -> None:
        self._most, self._making = most, Lock()
        self._held: OrderedDict[Hashable, tuple[object, object]] = OrderedDict()

    def get(self, key: Hashable, inputs: Sequence[object], make: Callable[[], T]) -> T:
        key = (key, *map(id, inputs))
        with self._making:
            if key not in self._held:
                self._held[key] = (make(), inputs)  # held, so that no other object can take their ids
            self._held.move_to_end(key)
            if len(self._held) > self._most:
                self._held.popitem(last=False)
            return cast(T, self._held[key][0])
