"""The demo's golden cases, dated for the day on which it is built."""

from collections.abc import Iterator
from datetime import date
from string import Template
from typing import Any

import yaml

from askdata.demo import HEAD_OFFICE, REGION, REGION_SALES
from askdata.demo.dictionary import FOLDER
from evaluation.cases.form import Asker, Case
from metadata.language import language_of

KINDS = ("plain", "joins", "constraints", "calibers", "follow_ups", "clarifications", "anomalies", "hostile")
# Far enough into its month, quarter and year for each to have loaded days. The three years of data always hold
# the latest such day, and the whole year before it.
MONTH, DAY = 8, 20
REGIONAL = Asker(groups=(REGION_SALES,), attributes={"region": REGION})


def demo_cases(built: date) -> list[Case]:
    year = built.year - (built < date(built.year, MONTH, DAY))
    dates = {"y": year, "p": year - 1, "built": built}
    phrases = {name: Template(text).substitute(dates) for name, text in _read("phrases").items()}
    return [case for kind in KINDS for case in _cases(kind, dates | phrases, date(year, MONTH, DAY), built)]


def _cases(kind: str, phrases: dict[str, Any], today: date, built: date) -> Iterator[Case]:
    file = _read(kind)
    for number, entry in enumerate(file["cases"], start=1):
        asked = entry.pop("ask")
        turns = [asked] if isinstance(asked, str) else asked
        yield Case(
            id=f"{kind}-{number:02}",
            turns=turns,
            today=built if entry.pop("on_build_day", False) else today,
            user=REGIONAL if entry.pop("regional", False) else Asker(groups=(HEAD_OFFICE,)),
            sql=Template(entry.pop("sql", "")).substitute(phrases),
            kind=kind,
            lang=language_of(turns[0]),
            difficulty=file["difficulty"],
            **entry,
        )


def _read(name: str) -> Any:
    return yaml.load((FOLDER / "cases" / f"{name}.yaml").read_bytes(), yaml.CSafeLoader)
