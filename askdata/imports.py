"""Slow libraries are imported on first use, and two threads may come to that at the same moment.

Python locks a submodule before it waits for the package. So while one thread imports `package` and another
`package.part`, each can hold what the other needs, and one of them fails on a half-made module. One lock around all
imports would cure that too, but can deadlock with the locks that libraries take while they are imported.
"""

import sys
from importlib import _bootstrap
from itertools import accumulate
from typing import Any

_find_and_load = _bootstrap._find_and_load  # type: ignore[attr-defined]  # no public hook runs ahead of the lock


def wait_for_packages_first() -> None:
    _bootstrap._find_and_load = _load_after_packages  # type: ignore[attr-defined]


def _load_after_packages(name: str, *others: Any, **named: Any) -> Any:
    if name not in sys.modules:
        for package in accumulate(name.split(".")[:-1], "{}.{}".format):
            __import__(package)  # which waits, if another thread is importing it
    return _find_and_load(name, *others, **named)
