from datetime import timedelta
from decimal import Decimal

import pytest
import sqlglot
from django.contrib.auth.models import User
from django.utils import timezone

from agents.asking import ask
from agents.documents.access import readable_documents
from agents.releases.current import published
from askdata.demo import BUSINESS_USER, DATA_OWNER, LEAD, SOURCE, USERS, install
from askdata.demo.dictionary import FOLDER
from askdata.demo.install import ensure_demo
from askdata.demo.nightly import keep_demo_current, warehouse_path
from metadata.executor import SYSTEM, run_query
from metadata.language import language_of
from metadata.models import PublishedValue, Source
from metadata.problems import Refusal
from metadata.sources import get_source
from metrics.bundle.loading import open_bundle
from metrics.drafts import draft_definitions, save_drafts
from metrics.values import dimension_values

pytestmark = pytest.mark.django_db(transaction=True)


def rows(sql, username=None):
    user = User.objects.get(username=username) if username else SYSTEM
    return [tuple(row) for row in run_query(get_source(SOURCE), sqlglot.parse_one(sql), user, purpose="test").rows]


def test_the_demo_is_published_in_both_languages_with_its_users():
    ensure_demo()
    source, definitions = get_source(SOURCE), published().definitions[SOURCE]
    assert definitions == open_bundle(FOLDER / "bundle.yaml").content.definitions
    assert {table.layer for table in source.tables.all()} == {"ods", "dwd", "dws", "ads"}
    assert not source.tables.filter(owner="")
    assert source.tables.get(name="dim_member").columns.get(name="phone").detected == "phone"

    named = [*definitions.dimensions, *definitions.metrics, *definitions.terms, *definitions.periods]
    names = [thing.names for thing in named]
    stored = dimension_values(source, definitions).by_dimension
    for dimension in definitions.dimensions:
        assert set(dimension.values) == set(stored.get(dimension.name, ())), dimension.name
        names += [(str(value), *others) for value, others in dimension.values.items()]
    assert [these for these in names if len({language_of(name) for name in these}) < 2] == []
    assert all(set(range(2023, 2041)) <= set(period.dates) for period in definitions.periods)

    assert {owner.username for owner in source.owners.all()} == {DATA_OWNER, LEAD}
    for user in map(User.objects.get_by_natural_key, USERS):
        assert not user.has_usable_password()
        assert not user.is_superuser
    by_region = """SELECT DISTINCT r.region_name FROM dwd_order AS o JOIN dim_province AS p USING (province_code)
        JOIN dim_region AS r ON r.region_id = p.region_id"""
    assert rows(by_region, BUSINESS_USER) == [("华东",)]
    assert len(rows(by_region, LEAD)) == len(rows(by_region, DATA_OWNER)) == 7
    assert rows("SELECT COUNT(*) FROM ads_daily_report", LEAD)[0][0] > 1000
    with pytest.raises(Refusal, match="ads_daily_report"):
        rows("SELECT COUNT(*) FROM ads_daily_report", BUSINESS_USER)
    shared = {"Refund policy", "退款政策", "Data handling policy", "数据使用规定"}
    assert titles_open_to(BUSINESS_USER) == shared
    assert titles_open_to(LEAD) == shared | {"Discount approval policy", "折扣审批办法"}
    assert_the_planted_stories_are_found()


def titles_open_to(username):
    return {document.title for document in readable_documents(User.objects.get(username=username))}


def assert_the_planted_stories_are_found():
    owner = User.objects.get(username=DATA_OWNER)
    why = ask(owner, "上季度华东销售额为什么跌了").explanation
    assert why.chart.labels[1] == "家用电器" and why.sections[-1].title.count("家用电器") == 1

    report = ask(owner, "how is GMV calculated?").explanation
    (warning,) = (each for each in report.sections[-1].statements if each.is_warning)
    assert "company GMV" in warning.text and "staff purchases" in warning.text and warning.code == "order_type <> 2"


def test_someone_elses_source_of_the_same_name_is_left_alone():
    Source.objects.create(name=SOURCE)
    with pytest.raises(Refusal, match="already a source named demo"):
        ensure_demo()
    assert not User.objects.exists()


# Last, because it leaves tomorrow's warehouse, which the others would have to build again.
def test_an_interrupted_install_is_finished_and_later_days_keep_owners_edits(monkeypatch):
    def interrupt(bundle):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(install, "publish_bundle", interrupt)
        ensure_demo()
    assert published().number is None
    ensure_demo()

    source = get_source(SOURCE)
    edited = draft_definitions(source).model_copy(update={"terms": ()})
    save_drafts(source, edited)
    source.grants.filter(group__name=install.REGION_SALES).delete()
    today, tomorrow = source.today(), timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    keep_demo_current()
    assert rows("SELECT MAX(order_date) FROM dwd_order") == [(today,)]
    latest = PublishedValue.objects.filter(shown__metric="gmv").first()
    assert rows("SELECT stat_date, gmv FROM ads_daily_report ORDER BY 1 DESC")[0] == (today, Decimal(latest.value))
    assert not source.tasks.exclude(runs__data_date=today)

    built = warehouse_path().stat().st_mtime_ns
    ensure_demo()
    assert warehouse_path().stat().st_mtime_ns == built
    assert (published().number, draft_definitions(source), source.grants.count()) == (1, edited, 1)
