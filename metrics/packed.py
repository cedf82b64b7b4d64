"""Many values in little memory."""

import json
from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import overload

from metrics.definitions import Value


class PackedValues(Sequence[Value]):
    """One run of bytes and an offset for each value, in place of a Python object of 60 bytes or more for each."""

    __slots__ = ("_bytes", "_offsets")

    def __init__(self, values: Iterable[Value]) -> None:
        items = [_encode(value) for value in values]
        self._bytes = b"".join(items)
        self._offsets = array("I", accumulate(map(len, items), initial=0))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __iter__(self) -> Iterator[Value]:
        return (_decode(self._bytes[start:end]) for start, end in pairwise(self._offsets))

    @overload
    def __getitem__(self, index: int) -> Value: ...
    @overload
    def __getitem__(self, index: slice) -> list[Value]: ...
    def __getitem__(self, index: int | slice) -> Value | list[Value]:
        at = range(len(self))[index]
        if isinstance(at, range):
            return [self[position] for position in at]
        return _decode(self._bytes[self._offsets[at] : self._offsets[at + 1]])

    def likely_to_hold(self, texts: Collection[str]) -> Iterator[Value]:
        """Every value that holds one of the case-folded texts, and its neighbours. Whole runs are ruled out at once."""
        for first in range(0, len(self), _RUN):
            end = min(first + _RUN, len(self))
            run = self._bytes[self._offsets[first] : self._offsets[end]].decode(errors="ignore").casefold()
            if any(text in run for text in texts):
                yield from self[first:end]


_RUN = 64
_NOT_TEXT = b"\xff"  # no UTF-8 text starts with this byte


def _encode(value: Value) -> bytes:
    return value.encode(errors="surrogatepass") if isinstance(value, str) else _NOT_TEXT + json.dumps(value).encode()


def _decode(item: bytes) -> Value:
    value: Value = json.loads(item[1:]) if item[:1] == _NOT_TEXT else item.decode(errors="surrogatepass")
    return value
