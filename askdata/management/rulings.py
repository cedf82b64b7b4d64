"""The options with which a command that publishes can get past the gate."""

from argparse import ArgumentParser
from typing import Any

from evaluation.publishing import Ruling


def add_ruling_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--accept", action="append", default=[], metavar="CASE", help="This case's new answer is the right one."
    )
    parser.add_argument("--override", action="store_true", help="Publish whatever the golden cases say.")
    parser.add_argument("--reason", default="", help="Why, for the record. --accept and --override need it.")


def ruling_from(options: dict[str, Any]) -> Ruling | None:
    if not (options["accept"] or options["override"]):
        return None
    return Ruling(None, options["reason"], options["accept"], options["override"])
