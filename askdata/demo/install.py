"""Installs the demo through the product's own functions."""

from django.conf import settings
from django.db import transaction
from filelock import FileLock

from agents.documents.access import Readers
from agents.documents.folders import open_folder
from agents.documents.loading import load_folder
from agents.releases.current import published
from askdata.accounts.roles import Role
from askdata.accounts.users import ensure_group, ensure_user
from askdata.demo import BUSINESS_USER, DATA_OWNER, HEAD_OFFICE, LEAD, REGION, REGION_SALES, SOURCE
from askdata.demo.dictionary import FOLDER, dictionary
from askdata.demo.golden import demo_cases
from askdata.demo.nightly import TIME_ZONE, installed_source, load_through_yesterday, warehouse_path
from askdata.demo.pipeline import describe_pipeline, record_nights
from askdata.upkeep import refresh_source
from evaluation.cases.loading import save_cases
from evaluation.models import Result
from evaluation.publishing import publish_bundle
from evaluation.runs.starting import start_run
from metadata.access.grants import set_attributes
from metadata.models import Source
from metadata.models.catalog import Layer
from metadata.sources import add_source
from metadata.uploads.loading import file_url
from metrics.bundle.loading import open_bundle
from metrics.drafts import draft_definitions
from metrics.models import Caliber


def ensure_demo() -> None:
    """Install the demo, or bring its data up to yesterday.

    Publishing is all or nothing, and so are the cases after it. Until they have happened, each call does what is still
    missing; afterwards the definitions, grants, notes, documents, users and cases are the owners', and
    are left alone.
    """
    with FileLock(settings.ASKDATA_HOME / "demo.lock"):
        load_through_yesterday()
        source = installed_source() or _add_source()
        if not source.synced_at or source.synced_at.timestamp() < warehouse_path().stat().st_mtime:
            refresh_source(source)
        # A deleted source can linger in the release, but its grants and drafts go with it.
        if SOURCE not in published().definitions or not draft_definitions(source).datasets:
            _add_users(source)
            _describe_tables(source)
            describe_pipeline(source)
            _add_documents(source)
            publish_bundle(open_bundle(FOLDER / "bundle.yaml"))
        record_nights(source)
        if not (source.cases.exists() or Result.objects.filter(source=source).exists()):
            _show_the_gate(source)


def _add_source() -> Source:
    return add_source(SOURCE, file_url(warehouse_path()), time_zone=TIME_ZONE, managed=True)


@transaction.atomic
def _add_users(source: Source) -> None:
    set_attributes(ensure_user(BUSINESS_USER, groups=[Role.BUSINESS_USER, REGION_SALES]), {"region": REGION})
    owner = ensure_user(DATA_OWNER, groups=[Role.DATA_OWNER, HEAD_OFFICE])
    source.owners.add(owner, ensure_user(LEAD, groups=[Role.LEAD, HEAD_OFFICE]))


@transaction.atomic
def _describe_tables(source: Source) -> None:
    for table in dictionary().tables:
        row = source.tables.get(name=table.name)
        row.layer, row.owner = Layer[table.layer], table.owner
        row.save()


def _add_documents(source: Source) -> None:
    """Open to the demo's groups and not to everyone, so that no real account is answered from an invented policy."""
    for folder, groups in {"all_staff": [REGION_SALES, HEAD_OFFICE], "head_office": [HEAD_OFFICE]}.items():
        readers = Readers([ensure_group(group) for group in groups])
        load_folder(open_folder(FOLDER / "documents" / folder), readers, list(source.owners.all()))


@transaction.atomic
def _show_the_gate(source: Source) -> None:
    """The cases, a first run of them for the worker, and a well-meant draft that they catch."""
    save_cases(source, demo_cases(source.today()))
    start_run()
    for caliber in Caliber.objects.filter(metric__source=source, metric__name="gmv", name="company", filter=""):
        caliber.filter = "orders.order_status = 1"
        caliber._change_reason = "已取消的订单不该算吧？ Surely cancelled orders should not count?"
        caliber.save()
