"""Writing an export's file: the time, and the most memory that Python holds, for few and many rows."""

import tracemalloc
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from tempfile import TemporaryFile
from time import process_time

from metadata.result_files import Heading, write_csv, write_excel

HEADINGS = [Heading("day"), Heading("门店"), Heading("id"), Heading("amount", "amount"), Heading("share", "percent")]


def rows(count: int) -> Iterator[tuple[object, ...]]:
    for at in range(count):
        yield date(2026, 1, 1) + timedelta(at % 365), f"门店 {at}", at, Decimal(at) / 100, at / count


def write(suffix: str, count: int) -> None:
    with TemporaryFile() as file:
        if suffix == "csv":
            write_csv(file, HEADINGS, rows(count))
        else:
            write_excel(file, HEADINGS, rows(count), [], ("result", "origin"))


def measure(suffix: str, count: int) -> None:
    start = process_time()
    write(suffix, count)
    seconds = process_time() - start
    tracemalloc.start()
    write(suffix, count)
    print(f"{suffix:4} {count:7,} rows: {seconds:.2f} s, {tracemalloc.get_traced_memory()[1] / 2**20:.1f} MB")
    tracemalloc.stop()


if __name__ == "__main__":
    write("xlsx", 1)  # the import is not what is measured
    for kind in ("csv", "xlsx"):
        for size in (10_000, 100_000):
            measure(kind, size)
