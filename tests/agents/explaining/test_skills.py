from datetime import UTC, date, datetime

import pytest
from django.urls import reverse
from sqlglot import select

from agents.asking import ask
from agents.explaining.calibers import checking
from agents.explaining.running import Subject, run_skill
from agents.prompts.texts import shipped_skills
from agents.releases.current import EditedText, Published, published
from agents.tools import ToolContext
from askdata.models import ApiToken
from metadata.lineage.loading import Script, load_scripts
from metadata.lineage.recording import MetricEntry, ReportEntry, RunEntry, TaskEntry, record_reports, record_tasks
from metadata.models import AuditEntry
from metadata.problems import Code, Refusal, refuse
from metadata.snapshots import sync
from tests.shop import BUNDLE, TODAY

RAW = """
CREATE TABLE raw_orders (id INTEGER, status TEXT, ordered_at TEXT, is_test INTEGER, kind INTEGER);
CREATE TABLE raw_lines (order_id INTEGER, price REAL, quantity INTEGER, discount INTEGER);
CREATE TABLE daily (day DATE, revenue INTEGER);
"""
ETL = """
INSERT INTO orders (id, status, ordered_at) SELECT id, status, ordered_at FROM raw_orders
WHERE is_test = 0
  AND kind <> 7; -- samples
INSERT INTO order_lines (order_id, price, quantity, discount)
SELECT DISTINCT order_id, CAST(price AS INTEGER), quantity, discount FROM raw_lines;
INSERT INTO daily (revenue) SELECT SUM(price * quantity - discount) FROM order_lines;
"""
NET = "Paid order lines, after discounts."


@pytest.fixture
def pipeline(shop):
    shop.run(RAW)
    sync(shop.source)
    load_scripts(shop.source, [Script(name="load.sql", text=ETL)])
    run = RunEntry(status="succeeded", started_at=datetime(2026, 5, 13, tzinfo=UTC))
    record_tasks(shop.source, [TaskEntry(name="nightly", tables=["orders", "order_lines"], runs=[run])])
    publish_value(shop, 80)
    return shop


def publish_value(shop, value, calculation=""):
    shown = MetricEntry(metric="revenue", caliber="net", calculation=calculation, values={date(2026, 5, 12): value})
    record_reports(shop.source, [ReportEntry(name="Morning", owner="board", metrics=[shown])])


def part(answer, title):
    (section,) = (each for each in answer.explanation.sections if each.title == title)
    return "\n".join(f"{each.text} {each.code}".strip() for each in section.statements)


def edited(shop, old, new):
    text = shipped_skills()["explain_caliber"]
    assert old in text
    content = published().content.replacing(
        skills={"explain_caliber": EditedText(text=text.replace(old, new), version=4)}
    )
    context = ToolContext(shop.user("analysts"), Published(9, content), TODAY)
    return run_skill(context, "explain_caliber", Subject(source="shop", metric="revenue"))


def test_a_caliber_is_explained_in_five_parts(pipeline, talk):
    answer = talk("how is revenue calculated?")
    titles = [section.title for section in answer.explanation.sections]
    assert titles == ["Business definition", "Model implementation", "SQL check", "Timeliness", "Risks"]
    assert "daily.revenue also holds it" in part(answer, "Model implementation")
    check = part(answer, "SQL check")
    assert all(each in check for each in ("80 CNY", "100 CNY", "agrees with the report Morning", "their aggregate"))
    assert "nightly" in part(answer, "Timeliness")
    assert all(each in part(answer, "Risks") for each in ("is_test = 0", "samples", "DISTINCT", "CAST(price"))
    assert (answer.explanation.confidence, answer.usage.model_calls) == ("high", 0)
    assert answer.explanation.skills[0].version.startswith("shipped-")
    assert talk("how is revenue calculated?").explanation == answer.explanation


@pytest.mark.parametrize(
    ("definition", "found", "absent"),
    [
        ("Test orders and samples are left out. Duplicates count once.", "CAST", "does not mention"),
        ("Test orders are left out. Duplicates count once.", "leaves out samples", "is_test"),
        (
            "Paid lines, including samples.",
            "though the definition of revenue (net) counts them",
            "(net) does not mention: kind",
        ),
    ],
)
def test_only_what_the_definition_lacks_is_pointed_out(pipeline, talk, definition, found, absent):
    pipeline.load(BUNDLE.replace(NET, definition))
    risks = "\n".join(
        line for line in part(talk("how is revenue calculated"), "Risks").split("\n") if "gross" not in line
    )
    assert found in risks and absent not in risks


def test_confidence_is_low_where_values_differ_or_a_link_is_missing(pipeline, talk):
    publish_value(pipeline, 81)
    answer = talk("how is revenue calculated")
    assert answer.explanation.confidence == "low" and "2026-05-12 is 80 CNY here and 81 CNY there" in part(
        answer, "Risks"
    )
    assert "No script or view is known to fill stores" in part(talk("how is store count calculated"), "Risks")


def test_a_reports_further_calculation_is_no_mismatch(pipeline, talk):
    for calculation, value, wanted, confidence in [
        ("ROUND(revenue / 1000, 1)", "0.1", "after its further calculation", "high"),
        ("ROUND(revenue / 1000, 1)", "0.2", "differs from the report Morning on 1 of 1 days", "low"),
        ("revenue / 1000", "0.1", "differs", "low"),
        ("revenue / visits", "4", "cannot be compared", "low"),
        ("in thousands, rounded", "0.1", "cannot be compared", "low"),
    ]:
        publish_value(pipeline, value, calculation)
        answer = talk("how is revenue calculated")
        assert wanted in part(answer, "SQL check") and answer.explanation.confidence == confidence, calculation


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("does gross revenue include samples?", "the ETL of orders leaves out “samples”"),
        ("are online orders included in gross revenue?", "counts them: for channel: online it is 40 CNY"),
        ("does gross revenue include North?", "counts nothing for region: North"),
        ("does gross revenue include discounts?", "says: “before discounts”"),
        ("does gross revenue include tax?", "I cannot tell"),
        ("折前销售额含不含税", "无法判断"),
    ],
)
def test_whether_it_counts_something(pipeline, talk, question, wanted):
    assert wanted in talk(question).text


@pytest.mark.parametrize(
    ("topic", "wanted"),
    [
        ("gifts", "leaves out “gifts”"),
        ("shipping", "includes “shipping”"),
        ("paid lines", "says:"),
        ("new users", "says:"),
    ],
)
def test_a_definition_decides_only_in_so_many_words(shop, talk, topic, wanted):
    shop.load(BUNDLE.replace(NET, "Paid lines excluding gifts, including shipping. New members are left out."))
    assert wanted in talk(f"does revenue include {topic}").text.split("\n")[0]


def test_a_denied_table_is_named_with_its_owner_and_its_sql_stays_hidden(pipeline, talk):
    pipeline.source.tables.filter(name="raw_orders").update(owner="platform")
    answer = talk("how is revenue calculated", user=pipeline.user("regional", region="华东"))
    assert "raw_orders is restricted for you. Its owner is platform" in part(answer, "Model implementation")
    assert answer.explanation.confidence == "low"
    assert not any(hidden in answer.model_dump_json() for hidden in ("is_test", "samples", "80 CNY"))


def test_rows_beyond_the_askers_access_are_not_said_to_be_left_out(pipeline, talk):
    user = pipeline.user("regional", region="华东")
    assert "counts nothing" not in talk("does gross revenue include South?", user=user).text
    own = talk("does gross revenue include East?", user=user).text
    assert "counts them" in own and "only the rows that your access allows" in own


def test_days_with_no_data_do_not_show_that_something_is_left_out(pipeline, talk):
    answer = ask(talk.analyst, "are online orders included in gross revenue?", today=date(2027, 5, 13))
    assert "I cannot tell" in answer.text and "counts nothing" not in answer.text


def test_another_role_of_the_table_lends_a_caliber_no_filter(shop, talk):
    other = (
        "datasets:\n  - {name: bulk_lines, table: order_lines, key: [order_id, product_id], filter: quantity > 99}\n"
    )
    shop.load(BUNDLE.replace("datasets:\n", other))
    assert "quantity > 99" not in part(talk("how is revenue calculated?"), "Model implementation")
    shop.load(BUNDLE.replace("    table: order_lines\n", "    table: order_lines\n    filter: quantity > 99\n"))
    assert "quantity > 99" in part(talk("how is revenue calculated?"), "Model implementation")


def test_a_figure_and_its_caliber_come_together_even_after_asking_back(pipeline, talk):
    for turns in (["上个月销售额是多少，怎么算的"], ["revenue last month and how is it calculated?"]):
        answer = talk(*turns)
        assert answer.rows == ((255,),) and len(answer.explanation.sections) == 5
    answer = talk("active customers last month and its definition", "paying customers")
    assert answer.rows == ((3,),) and "COUNT(DISTINCT customer_id)" in part(answer, "Model implementation")


@pytest.mark.parametrize("question", ["what does revenue mean?", "销售额是什么意思"])
def test_the_short_reply_leads_to_the_report(pipeline, talk, question):
    short = talk(question)
    assert short.explanation is None and talk(short.options[0].say).explanation.skills[0].name == "explain_caliber"


@pytest.mark.parametrize("question", ["lineage of order_lines.price", "order_lines.price 的血缘", "销售额的血缘"])
def test_lineage_goes_one_level_each_way_and_every_offer_works(pipeline, talk, question):
    answer = talk(question)
    assert "raw_lines" in answer.text and "daily" in answer.text
    assert {talk(option.say).explanation.skills[0].name for option in answer.options} == {"trace_lineage"}


@pytest.mark.parametrize("question", ["what breaks if I drop raw_lines.price?", "删除 raw_lines.price 会影响什么"])
def test_impact(pipeline, talk, question):
    direct, indirect, owners = (
        "\n".join(s.text for s in each.statements) for each in talk(question).explanation.sections
    )
    assert "order_lines" in direct and "daily" in indirect and "Morning" in indirect and "board" in owners


def test_questions_that_only_look_alike_are_left_alone(pipeline, talk):
    for question in (
        "where does the tea come from",
        "how is new revenue calculated",
        "revenue last month excluding East",
    ):
        assert talk(question).explanation is None
    assert talk("revenue last month", "how is it calculated", "in East").rows == ((200,),)


def test_a_costly_check_narrows_its_days_and_then_falls_back(pipeline, monkeypatch):
    def dry_run(request, *_rest):
        if request.period.days > most:
            raise refuse(code, "No.")

    monkeypatch.setattr(checking, "dry_run_request", dry_run)
    most, code = 3, Code.TOO_EXPENSIVE
    assert "narrowed to 2026-05-10 to 2026-05-12" in str(edited(pipeline, '"7"', '"7"').sections)
    most = 0
    record = edited(pipeline, '"7"', '"14"').record
    assert (record.version, record.steps[3].tool, record.steps[3].after) == ("v4", "report_unchecked", code)
    code = Code.INVALID  # the step lists no fallback for this
    with pytest.raises(Refusal, match="No"):
        edited(pipeline, '"7"', '"14"')


def test_the_check_has_a_skip_list_and_a_time_limit(pipeline, monkeypatch):
    before = AuditEntry.objects.count()
    assert "on the skip list" in str(edited(pipeline, '&skip ""', '&skip "order_*"').sections)
    assert AuditEntry.objects.count() == before

    def endless(_request, _definitions, _source, _user, context):
        while True:
            context.look_up(select("1"))

    monkeypatch.setattr(checking, "dry_run_request", endless)
    assert edited(pipeline, '&seconds "10"', '&seconds "0.01"').record.steps[3].after is Code.TIMEOUT


def test_the_api_and_the_admin_run_skills(pipeline, shop_owner):
    shop_owner.user.groups.add(*pipeline.user("analysts").groups.all())
    headers = {"Authorization": f"Bearer {ApiToken.issue(shop_owner.user)}"}

    def post(**body):
        return shop_owner.post("/api/v1/skills/run", {"source": "shop"} | body, "application/json", headers=headers)

    names = [each["name"] for each in shop_owner.get("/api/v1/skills", headers=headers).json()["skills"]]
    assert len(names) == 3
    for name in names:
        assert post(skill=name, metric="revenue").json()["explanation"]["skills"][0]["name"] == name
        page = shop_owner.get(reverse("run-skill"), {"skill": name, "source": "shop", "metric": "revenue"})
        assert f"Skill {name}, version" in page.text
        assert post(skill=name).status_code in (400, 404)
    assert post(skill="nothing", metric="revenue").json()["error"]["code"] == "NOT_FOUND"
    assert post(skill=names[0], metric="revenue", source="other").json()["error"]["code"] == "NOT_FOUND"
