import logging

import pytest

from askdata.logs import RedactingFormatter


@pytest.mark.parametrize(
    ("message", "logged"),
    [
        ("no mysql://ann:p@ss/w@db:3306/x here", "no mysql://ann:***@db:3306/x here"),
        ("redis://:secret@cache", "redis://:***@cache"),
        ("host=db password=secret user=ann", "host=db password=*** user=ann"),
        ("Authorization: Bearer secret", "Authorization: Bearer ***"),
        (f"/sign-in/link?key=askdata_{'a-' * 21}a", "/sign-in/link?key=***"),
        ("password authentication failed at http://db:80/x in askdata_apitoken",) * 2,
    ],
)
def test_credentials_are_not_logged(message, logged):
    record = logging.makeLogRecord({"msg": message, "exc_info": (ValueError, ValueError(message), None)})
    assert RedactingFormatter().format(record) == f"{logged}\nValueError: {logged}"
