"""Log lines without credentials, whichever library wrote them."""

import logging
import re

_SECRETS = re.compile(
    r"""
      (?P<kept>://[^\s:/@]*:)\S*(?=@)               # the password in a URL
    | (?P<named>password=|Bearer\s)\S+              # in a connection string or a header
    | askdata_[\w-]{43}                             # an API token or the key of a sign-in link
    """,
    re.VERBOSE,
)


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _SECRETS.sub(r"\g<kept>\g<named>***", super().format(record))
