"""The work of data owners and leads."""

import html
import re
import time
from functools import partial

from agents.models import Release
from benchmarks.features.company import SOURCE
from benchmarks.features.doors import ADMIN, COMMAND, expect
from benchmarks.features.scene import ROWS, Row, Scene, feature
from benchmarks.stage import printed
from evaluation.models import Run, Verdict
from metadata.models import Job, JobStatus
from metrics.models import Caliber

# The commands that fill the home, in order. They run once, before the server starts, whichever rows were chosen.
LOADING = {
    "Adding a source": ("add_source", SOURCE, "duckdb:///{folder}/warehouse.duckdb"),
    "Loading and publishing a bundle": ("load_bundle", "{folder}/bundle.yaml", "--publish"),
    "Loading documents": ("load_documents", "{folder}/documents", "--everyone"),
    "Loading ETL scripts": ("load_etl", SOURCE, "{folder}/etl"),
    "Loading cases": ("load_cases", "{folder}/cases.jsonl", "--source", SOURCE),
}
# Each with a text that the page has only where it shows what it should.
PAGES = {
    "The admin's home": ("", "/admin/metadata/source/"),
    "The list of tables": ("metadata/catalogtable/", "/change/"),
    "The list of columns": ("metadata/catalogcolumn/", "/change/"),
    "The list of calibers": ("metrics/caliber/", "/change/"),
    "Conflicts between calibers": ("conflicts/", "Conflicts"),
    "The list of documents": ("agents/document/", "/change/"),
    "The list of cases": ("evaluation/goldencase/", "case1"),
    "The audit log": ("metadata/auditentry/", "/change/"),
    "The list of traces": ("agents/trace/", "/change/"),
    "Releases and pending changes": ("agents/release/", "/change/"),
    "The quality dashboard": ("evaluation/dashboard/", "Evaluate"),
}


def _load(arguments: tuple[str, ...], scene: Scene, door: str) -> None:
    with scene.timing():
        printed(*(argument.format(folder=scene.company.folder) for argument in arguments))


def _finish_jobs() -> None:
    while Job.objects.filter(status__in=[JobStatus.QUEUED, JobStatus.RUNNING]).exists():
        time.sleep(0.05)
    expect(not (failed := Job.objects.filter(status=JobStatus.FAILED)), failed.values("kind", "message"))


@feature("`askdata --help`", COMMAND)
def usage(scene: Scene, door: str) -> None:
    with scene.timing():
        text = printed("--help")
    expect("serve" in text, text)


@feature("Sync", COMMAND, ADMIN, runs=1)
def sync(scene: Scene, door: str) -> None:
    before = Job.objects.count()
    with scene.timing():
        if door == COMMAND:
            printed("sync_source", SOURCE)
        else:
            scene.doors.submit("/admin/metadata/source/", action="sync_sources", _selected_action=1)
            _finish_jobs()
    expect(door == COMMAND or Job.objects.count() > before, "No job was queued.")


@feature("Evaluate", COMMAND, ADMIN, runs=1)
def evaluate(scene: Scene, door: str) -> None:
    before = Run.objects.count()
    with scene.timing():
        if door == COMMAND:
            printed("evaluate")
        else:
            scene.doors.submit("/admin/evaluation/run/add/")
            _finish_jobs()
    passed = Run.objects.count() > before and Run.objects.latest("pk").results.filter(verdict=Verdict.PASSED).count()
    expect(passed == scene.company.size.cases, f"{passed} cases passed.")


@feature("Publishing one change, with its cases", COMMAND, ADMIN, runs=1)
def publish(scene: Scene, door: str) -> None:
    Caliber.objects.filter(metric__name=scene.company.metric().key).update(definition=scene.company.words.name())
    before = Release.objects.count()
    changes = re.findall(r'name="change" value="([^"]+)"', scene.doors.page("/admin/agents/release/"))
    with scene.timing():
        if door == COMMAND:
            printed("publish")
        else:
            scene.doors.submit("/admin/agents/release/publish/", change=list(map(html.unescape, changes)))
            _finish_jobs()
    expect(Release.objects.count() == before + 1, "Nothing was published.")


def _open(path: str, showing: str, scene: Scene, door: str) -> None:
    with scene.timing():
        page = scene.doors.page(f"/admin/{path}")
    expect(showing in page, f"/admin/{path} lacks {showing}")


LOADING_ROWS = [Row(name, COMMAND, partial(_load, arguments), 1) for name, arguments in LOADING.items()]
ROWS.extend(Row(name, ADMIN, partial(_open, *page), 5) for name, page in PAGES.items())
