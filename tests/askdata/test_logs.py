import json
import logging
import sys

import pytest

from askdata.logs import JsonFormatter, RedactingFormatter
from metadata.monitoring import about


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


def test_a_json_line_is_whole_and_holds_no_secret_and_no_text_of_an_error():
    cell = "a salary of 90210"
    try:
        try:
            raise KeyError(cell)
        except KeyError as cause:
            raise ValueError(cell) from cause
    except ValueError:
        record = logging.makeLogRecord(
            {"msg": '"数"\nBearer secret', "exc_info": sys.exc_info(), "fields": {"url": "db password=secret", "ms": 3}}
        )
    with about(trace_id="abc"):
        written = JsonFormatter().format(record)
    line = json.loads(written)
    assert "\n" not in written
    assert "a salary" not in written
    assert (line["message"], line["url"], line["ms"]) == ('"数"\nBearer ***', "db password=***", 3)
    assert (line["trace_id"], line["error"]) == ("abc", "ValueError")
    assert "raise KeyError(cell)" in line["stack"]
    assert "trace_id" not in json.loads(JsonFormatter().format(record))


def test_a_text_line_names_its_trace_before_the_traceback():
    record = logging.makeLogRecord({"msg": "failed", "exc_info": (ValueError, ValueError("why"), None)})
    with about(trace_id="abc"):
        assert RedactingFormatter().format(record) == "failed trace_id=abc\nValueError: why"
