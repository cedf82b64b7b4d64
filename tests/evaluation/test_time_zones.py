"""A published bundle's time zone takes the place of the source's everywhere."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from evaluation.gate.rollback import roll_back
from metadata.access.grants import policy_for
from metadata.executor import SYSTEM, run_sql
from metadata.models import Source
from metadata.sources import add_source
from metrics.admin.status import expiring
from metrics.models import Caliber
from tests.shop import BUNDLE

pytestmark = pytest.mark.one_database_is_enough

BEHIND, AHEAD = "Etc/GMT+12", "Pacific/Kiritimati"  # 26 hours apart, so never on the same day


def day_in(zone):
    return datetime.now(ZoneInfo(zone)).date()


def test_row_rules_count_from_the_day_of_the_published_zone(shop):
    Source.objects.update(time_zone=BEHIND)
    user, ahead = shop.user("regional", region="华东"), BUNDLE.replace("Asia/Shanghai", AHEAD)

    shop.load(BUNDLE.replace("time_zone: Asia/Shanghai", ""))
    assert policy_for(user, shop.source).today == day_in(BEHIND)
    shop.load(ahead, publish=False)
    assert policy_for(user, shop.source).today == day_in(BEHIND)
    shop.load(ahead)
    assert policy_for(user, shop.source).today == day_in(AHEAD)
    roll_back()
    assert policy_for(user, shop.source).today == day_in(BEHIND)


def test_free_sql_turns_instants_into_days_in_the_published_zone(empty_shop):
    import duckdb

    with duckdb.connect(path := empty_shop.folder / "visits.duckdb") as database:
        database.execute("CREATE TABLE visits AS SELECT TIMESTAMPTZ '2026-04-30 20:00:00+00' AS seen_at")
    add_source("site", f"duckdb:///{path}", time_zone="UTC")

    def day():
        [(found,)] = run_sql(Source.objects.get(name="site"), "SELECT CAST(seen_at AS DATE) FROM visits", SYSTEM).rows
        return str(found)

    assert day() == "2026-04-30"
    empty_shop.load("format: 1\nsource: site\ntime_zone: Asia/Shanghai\ndatasets: [{name: visits, table: visits}]")
    assert day() == "2026-05-01"


@pytest.mark.parametrize(("zone", "count"), [(BEHIND, 1), (AHEAD, 0)])
def test_a_caliber_is_about_to_expire_until_its_last_day_ends_in_that_zone(shop, zone, count):
    shop.load(BUNDLE.replace("Asia/Shanghai", zone))
    Caliber.objects.filter(name="gross").update(level="temporary", expires=day_in(BEHIND))
    assert expiring(Caliber.objects.all()).count() == count
