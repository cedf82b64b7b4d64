"""The demo's nightly load: its warehouse always ends yesterday."""

from pathlib import Path
from zoneinfo import ZoneInfo

from django.utils import timezone

from askdata.demo import SOURCE
from askdata.demo.pipeline import record_nights
from askdata.demo.warehouse import ensure_warehouse
from metadata.models import Source
from metadata.runs.connections import warehouses_folder

TIME_ZONE = "Asia/Shanghai"


def warehouse_path() -> Path:
    return warehouses_folder() / f"{SOURCE}.duckdb"


def installed_source() -> Source | None:
    """A source that someone else added under the same name is not the demo."""
    return Source.objects.filter(name=SOURCE, is_managed=True).first()


def load_through_yesterday() -> None:
    ensure_warehouse(warehouse_path(), timezone.localdate(timezone=ZoneInfo(TIME_ZONE)))


def keep_demo_current() -> None:
    """Cheap unless the day has turned, and nothing at all where there is no demo. No definition changes."""
    if source := installed_source():
        load_through_yesterday()
        record_nights(source)
