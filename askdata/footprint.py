"""Keeps a process small, where libraries' defaults would not."""

import ctypes
import os
import platform
import sys

from django.db import connection
from pydantic import BaseModel

ARENAS = 2
_M_ARENA_MAX = -8  # from glibc's malloc.h


def share_heaps() -> None:
    """glibc gives each thread a heap, up to eight a core, and what is freed in one is of no use to the others."""
    if platform.libc_ver()[0] == "glibc" and "MALLOC_ARENA_MAX" not in os.environ:
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, ARENAS)


def leave_out_extras() -> None:
    """Libraries import these if they can, for features that are not used here, and do as well without them."""
    extras = ["httpx._main", "watchfiles"]  # a command line, with Rich; uvicorn's reloader
    if connection.vendor != "postgresql":
        extras.append("django.contrib.postgres")  # by REST framework and Unfold; it brings the driver
    for name in extras:
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]  # None makes the import fail


def build_validators_on_first_use() -> None:
    """For the models that are imported from now on. The MCP SDK and LangChain have hundreds, and few are ever used."""
    BaseModel.model_config["defer_build"] = True
