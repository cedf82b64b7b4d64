"""A published bundle's time zone takes the place of the source's everywhere."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from agents.releases.current import Content, Published, published
from agents.releases.saved import Template
from agents.tools import ToolContext
from agents.tools.queries import execute_query
from evaluation.cases.form import Case
from evaluation.cases.loading import save_cases
from evaluation.gate.rollback import roll_back
from evaluation.models import GoldenCase
from evaluation.publishing import Ruling, publish
from evaluation.runs.trying import Examiner
from metadata.access.grants import policy_for
from metadata.executor import SYSTEM, run_sql
from metadata.models import Source
from metadata.problems import Refusal
from metadata.sources import add_source
from metrics.admin.status import expiring
from metrics.definitions import Definitions
from metrics.models import Caliber
from tests.evaluation.golden import verdicts
from tests.shop import BUNDLE

pytestmark = pytest.mark.one_database_is_enough

BEHIND, AHEAD = "Etc/GMT+12", "Pacific/Kiritimati"  # 26 hours apart, so never on the same day
VISIT_DAY = "SELECT CAST(seen_at AS DATE) FROM visits"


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


@pytest.fixture
def site(empty_shop):
    import duckdb

    with duckdb.connect(path := empty_shop.folder / "visits.duckdb") as database:
        database.execute("CREATE TABLE visits AS SELECT TIMESTAMPTZ '2026-04-30 20:00:00+00' AS seen_at")
    return add_source("site", f"duckdb:///{path}", time_zone="UTC")


def test_free_sql_turns_instants_into_days_in_the_published_zone(empty_shop, site):
    def day():
        [(found,)] = run_sql(Source.objects.get(name="site"), VISIT_DAY, SYSTEM).rows
        return str(found)

    assert day() == "2026-04-30"
    empty_shop.load("format: 1\nsource: site\ntime_zone: Asia/Shanghai\ndatasets: [{name: visits, table: visits}]")
    assert day() == "2026-05-01"


@pytest.mark.parametrize(("zone", "day"), [("Asia/Shanghai", "2026-05-01"), (None, "2026-04-30")])
def test_a_candidates_sql_is_tried_in_the_candidates_zone(empty_shop, site, zone, day):
    empty_shop.load(f"format: 1\nsource: site\ntime_zone: {BEHIND if zone else AHEAD}")
    approved = Template(key="visit", phrasings=["day of the visit"], sql=VISIT_DAY)
    content = Content(definitions={"site": Definitions(source="site", time_zone=zone)}, approved={"site": [approved]})
    candidate, row = Published(None, content), GoldenCase(source=Source.objects.get(name="site"))
    row.assign(Case(id="visit", turns=approved.phrasings, today=date(2026, 5, 13), sql=VISIT_DAY))
    result = Examiner(candidate).examine(row)
    assert (result.verdict, result.reference_rows) == ("passed", [[day]])
    tools = ToolContext(empty_shop.user(is_superuser=True), candidate)
    assert str(execute_query(tools, "site", VISIT_DAY).rows[0][0]) == day


def test_the_gate_holds_back_a_zone_that_moves_a_figure(empty_shop, site):
    def in_zone(zone):
        caliber = {"name": "all", "level": "company_standard", "dataset": "visits", "time": "seen"}
        return Definitions(
            source="site",
            time_zone=zone,
            datasets=[{"name": "visits", "table": "visits"}],
            dimensions=[{"name": "seen", "dataset": "visits", "sql": "seen_at", "type": "time"}],
            metrics=[{"name": "visits", "names": ["visits"], "calibers": [caliber | {"aggregate": "COUNT(*)"}]}],
        )

    sql = "SELECT COUNT(*) FROM visits WHERE CAST(seen_at AS DATE) >= '2026-05-01'"
    save_cases(site, [Case(id="may", turns=["visits this month"], today=date(2026, 5, 13), sql=sql)])
    assert verdicts(publish([in_zone("Asia/Shanghai")]).run) == {"may": "passed"}
    assert verdicts(publish([in_zone("Asia/Tokyo")]).run) == {"may": "passed"}
    with pytest.raises(Refusal, match="got worse: 1"):
        publish([in_zone("UTC")])
    publish([in_zone("UTC")], ruling=Ruling(None, "We report in UTC now.", accepted=["may"]))
    assert Examiner(published()).examine(GoldenCase.objects.get()).verdict == "passed"


@pytest.mark.parametrize(("zone", "count"), [(BEHIND, 1), (AHEAD, 0)])
def test_a_caliber_is_about_to_expire_until_its_last_day_ends_in_that_zone(shop, zone, count):
    shop.load(BUNDLE.replace("Asia/Shanghai", zone))
    Caliber.objects.filter(name="gross").update(level="temporary", expires=day_in(BEHIND))
    assert expiring(Caliber.objects.all()).count() == count
