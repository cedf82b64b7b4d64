"""Loading folders of documents, and loading them again unchanged: uv run python -m benchmarks.document_loading"""

import os
import tempfile
import time
from pathlib import Path

import django

from tests.agents.documents.samples import paragraph, pdf, word

SENTENCE = "A customer may return any goods within seven days of delivery, provided that they are unused."
LINES_A_PAGE = 30
SIZES = [(30, 10), (300, 10), (1, 100), (1, 1000)]  # files, and pages in each


def sample(suffix: str, pages: int) -> bytes:
    sections = [(f"Topic {page}", [f"{SENTENCE} {line}" for line in range(LINES_A_PAGE)]) for page in range(pages)]
    if suffix == "pdf":
        return pdf(*([(heading, 14), *lines] for heading, lines in sections))
    if suffix == "docx":
        style = '<w:pStyle w:val="Heading1"/>'
        return word("".join(paragraph(heading, style) + "".join(map(paragraph, lines)) for heading, lines in sections))
    return "\n\n".join("\n\n".join([f"# {heading}", *lines]) for heading, lines in sections).encode()


def seconds_to_load(folder: Path) -> float:
    from agents.documents.folders import open_folder
    from agents.documents.loading import load_folder

    start = time.process_time()
    if load_folder(open_folder(folder)).all_failed:
        raise SystemExit(f"Nothing in {folder} was loaded.")
    return time.process_time() - start


def main(home: Path) -> None:
    os.environ.update(ASKDATA_HOME=str(home), DJANGO_SETTINGS_MODULE="askdata.settings")
    os.environ.pop("ASKDATA_DATABASE_URL", None)
    django.setup()
    from askdata.management.base import prepare_home

    prepare_home()
    for suffix in ("md", "docx", "pdf"):
        for files, pages in SIZES:
            (folder := home / f"{suffix}-{files}-{pages}").mkdir()
            data = sample(suffix, pages)
            for number in range(files):
                (folder / f"{number}.{suffix}").write_bytes(data)
            first, again = seconds_to_load(folder), seconds_to_load(folder)
            print(f"{suffix:<5}{files:>4} files of {pages:>4} pages: {first:6.2f} s of CPU, {again:5.2f} s unchanged")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
