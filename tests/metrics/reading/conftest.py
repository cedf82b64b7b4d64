from datetime import date
from pathlib import Path

import pytest
import yaml

from metrics.definitions import Definitions
from metrics.reading.context import ReadingContext
from metrics.reading.lexicon import Lexicon

STORED = {
    "club": ["金鸡湖馆", "Harbour Point", "Old Town"],
    "city": ["苏州市", "西安市", "大连市", "青岛市"],
    "home_city": ["苏州市"],
    "shuttle_from": ["Airport", "东站", "Bus"],
    "shuttle_to": ["Airport", "东站"],
    "coach": ["Ann", "Bo"],
    "grade": ["A", "3", "4", "OR"],
}


@pytest.fixture(scope="session")
def gym():
    definitions = Definitions.model_validate(yaml.safe_load(Path(__file__).with_name("gym.yaml").read_text("utf-8")))
    return ReadingContext(Lexicon(definitions, STORED), date(2026, 5, 13))
