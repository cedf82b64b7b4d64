"""Log lines without credentials, whichever library wrote them, as text or as JSON."""

import json
import logging
import re
import traceback
from datetime import UTC, datetime

from metadata.monitoring import facts

_SECRETS = re.compile(
    r"""
      (?P<kept>://[^\s:/@]*:)\S*(?=@)               # the password in a URL
    | (?P<named>password=|Bearer\s)\S+              # in a connection string or a header
    | askdata_[\w-]{43}                             # an API token or the key of a sign-in link
    """,
    re.VERBOSE,
)


class RedactingFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return " ".join(
            [super().formatMessage(record), *(f"{name}={value}" for name, value in _fields(record).items())]
        )

    def format(self, record: logging.LogRecord) -> str:
        return _redacted(super().format(record))


class JsonFormatter(logging.Formatter):
    """One object a line. Such logs are shipped elsewhere, so an exception's text, which can quote data, is left out."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            "pid": record.process,
            **_fields(record),
        }
        if record.exc_info and (error := record.exc_info[1]):
            line |= {"error": type(error).__name__, "stack": _stack(error)}
        # Value by value: on the finished line, a pattern could swallow a closing quote.
        return json.dumps({name: _redacted(value) if isinstance(value, str) else value for name, value in line.items()})


def _fields(record: logging.LogRecord) -> dict[str, object]:
    return {**facts(), **getattr(record, "fields", {})}


def _stack(error: BaseException) -> str:
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in chain:
        chain.append(link)
        link = link.__cause__ or link.__context__
    return "\n".join("".join(traceback.format_tb(each.__traceback__)) + type(each).__name__ for each in reversed(chain))


def _redacted(text: str) -> str:
    return _SECRETS.sub(r"\g<kept>\g<named>***", text)
