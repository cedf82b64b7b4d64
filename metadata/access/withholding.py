"""Work that may read definitions and schemas, but nothing that the warehouse's rows hold, whoever its user is."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from metadata.language import gettext as _
from metadata.problems import Code, refuse

_withheld = ContextVar("rows_withheld", default=False)


@contextmanager
def withholding_rows() -> Iterator[None]:
    outer = _withheld.set(True)
    try:
        yield
    finally:
        _withheld.reset(outer)


def rows_are_withheld() -> bool:
    return _withheld.get()


def require_rows() -> None:
    if rows_are_withheld():
        raise refuse(Code.PERM_DENIED, _("This token lacks the {scope} scope.").format(scope="query"))
