"""Lineage, tasks and reports from end to end: the API fills them, and the tools and pages show them."""

from datetime import date
from decimal import Decimal

import pytest
from django.contrib.auth.models import Group
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from agents.releases.current import published
from agents.tools import ToolContext, call_tool
from evaluation.impact import get_change_impact
from metadata.lineage.loading import Script, load_scripts
from metadata.problems import Code, Refusal
from metadata.sources import refresh

FIGURE = "12345678901234567.89"
SCRIPTS = {
    "lines.sql": "INSERT INTO order_lines (price) SELECT cents / 100 FROM raw_lines WHERE batch <> 'MARKER'",
    "daily.sql": "INSERT INTO daily SELECT SUM(price) AS total FROM order_lines WHERE discount < 99",
    "margin.sql": "INSERT INTO order_lines (discount) SELECT p.id FROM products p WHERE p.cost > 4242",
    "broken.sql": "INSERT INTO guessed SELECT total FROM daily WHERE )",
}
RUN = {"status": "failed", "started_at": "2026-05-13T02:00", "finished_at": "2026-05-13T07:00", "message": "MARKER"}
TASKS = [
    {"name": "daily", "tables": ["Daily"], "depends_on": ["lines"], "owner": "bi"},
    {"name": "lines", "tables": ["main.order_lines"], "depends_on": ["daily"], "due_by": "06:00", "runs": [RUN]},
]
SHOWN = {"metric": "revenue", "caliber": "net", "calculation": "MARKER", "values": {"2026-05-12": FIGURE}}
REPORTS = [
    {"name": "Morning", "owner": "bi", "columns": ["daily.total"], "metrics": [SHOWN]},
    {"name": "Vague", "owner": "ops", "metrics": [{"metric": "revenue"}]},
]


@pytest.fixture
def owner(shop, api):
    shop.run("CREATE TABLE raw_lines (cents INTEGER, batch TEXT); CREATE TABLE daily (total INTEGER)")
    refresh(shop.source)
    shop.source.tables.filter(name="raw_lines").update(owner="platform", layer="ods")
    user = shop.user("analysts", "data_owner")
    shop.source.owners.add(user)
    load_scripts(shop.source, [Script(name, text) for name, text in SCRIPTS.items()])
    for name, entries in {"tasks": TASKS, "reports": REPORTS}.items():
        assert api(user, name, {"source": "shop", name: entries}).json() == {"saved": 2}
    return user


@pytest.fixture
def regional(shop, owner):
    return shop.user("regional", region="华东")


def use(user, name, **arguments):
    return call_tool(name, ToolContext(user, published()), source="shop", **arguments)


def code_of(user, name, **arguments):
    with pytest.raises(Refusal) as refused:
        use(user, name, **arguments)
    return refused.value.problem.code


def impact(user, **arguments):
    found = get_change_impact(ToolContext(user, published()), "shop", **arguments)
    return {each.name: each.reach.value for each in found.affected}


def test_parse(api, admin_user):
    def parse(sql, **more):
        return api(admin_user, "lineage/parse", {"sql": sql, "dialect": "ansi", **more})

    sql = "INSERT INTO d.t SELECT a + 1 AS x FROM d.s JOIN u ON 1 = 1"
    [known], [unknown] = parse(sql, schema={"d.s": ["a"]}).json()["edges"], parse(sql).json()["edges"]
    assert known.items() >= {"from": "d.s.a", "to": "d.t.x", "expression": "a + 1", "uncertain": False}.items()
    assert unknown.items() >= {"from": "a", "uncertain": True, "candidates": ["d.s", "u"]}.items()
    assert [(edge["from"], edge["to"]) for edge in parse("SELECT a FROM s").json()["edges"]] == [("s.a", "a")]
    assert parse("SELECT (").json()["error"]["code"] == "PARSE_ERROR"
    assert parse("SELECT 1", dialect="os").status_code == 400


def test_only_owners_record_and_a_bad_call_changes_nothing(shop, api, owner, regional):
    body = {"source": "shop", "tasks": [{"name": "lines", "owner": "new"}]}
    assert api(regional, "tasks", body).status_code == 403
    assert api(regional, "reports", {"source": "shop", "reports": []}).status_code == 403
    assert api(owner, "tasks", body | {"tasks": [{"name": "x", "depends_on": ["linez"]}]}).status_code == 404
    for wrong in ({"url": "javascript:alert(1)"}, {"columns": ["total"]}, {"columns": ["daily.totl"]}):
        assert api(owner, "reports", {"source": "shop", "reports": [{"name": "x", **wrong}]}).status_code in (400, 404)
    assert (shop.source.tasks.count(), shop.source.reports.count()) == (2, 2)
    assert api(owner, "tasks", body).status_code == 200
    [task] = use(owner, "get_task_info", table="order_lines")
    assert (task.owner, task.last_run.is_late, task.last_run.message, task.last_success) == (
        "new",
        True,
        "MARKER",
        None,
    )
    related = use(owner, "get_task_dependencies", task="daily", up=10)
    assert [(each.task, each.last_status) for each in related.upstream] == [("lines", "failed")]


def test_tracing_goes_one_level_unless_asked(owner):
    found = use(owner, "get_field_lineage", table="ORDER_LINES", column="Price")
    assert [(link.from_table, link.from_column, link.expression) for link in found.upstream] == [
        ("raw_lines", "cents", "cents / 100")
    ]
    assert [link.to_table for link in found.downstream] == ["daily"]
    deeper = use(owner, "get_field_lineage", table="raw_lines", column="cents", down=3).downstream
    assert [(link.level, link.to_table, link.doubt) for link in deeper] == [
        (1, "order_lines", ""),
        (2, "daily", ""),
        (3, "guessed", "text_search"),
    ]
    assert code_of(owner, "get_field_lineage", table="daily", column="nope") is Code.NOT_FOUND


def test_cycles_and_wide_graphs_stay_bounded(shop, owner):
    wide = ";".join(f"INSERT INTO t{n} SELECT total FROM daily" for n in range(510))
    load_scripts(
        shop.source, [Script("wide", wide), Script("back", "INSERT INTO raw_lines (cents) SELECT total FROM t0")]
    )
    found = use(owner, "get_field_lineage", table="daily", column="total", up=10, down=10)
    assert (len(found.upstream), len(found.downstream), found.is_cut) == (4, 500, True)
    assert use(owner, "get_change_impact", table="daily").left_out == 510 + 4 - 200


def test_restricted_data_is_named_with_its_owner_and_no_more(owner, regional):
    card = use(regional, "get_table_owner", table="raw_lines")
    assert (card.is_restricted, card.owner, card.layer) == (True, "platform", "ods")
    calls = [
        ("get_field_lineage", {"table": "order_lines", "up": 3, "down": 3}),
        ("get_field_lineage", {"table": "raw_lines"}),
        ("get_change_impact", {"table": "raw_lines"}),
        ("get_task_run_history", {"task": "lines"}),
        ("list_related_reports", {"metric": "revenue"}),
    ]
    whole, limited = (repr([use(user, name, **given) for name, given in calls]) for user in (owner, regional))
    for secret in ("MARKER", "cents", "4242", "'cost'", "total"):
        assert secret in whole
        assert secret not in limited
    assert code_of(regional, "get_field_lineage", table="raw_lines", column="cents") is Code.PERM_DENIED
    assert code_of(regional, "get_metric_daily_value", metric="revenue") is Code.PERM_DENIED
    assert use(owner, "get_metric_daily_value", metric="revenue:net")[0].values == {date(2026, 5, 12): Decimal(FIGURE)}
    assert code_of(owner, "get_metric_daily_value", metric="revenue:gross") is Code.NOT_FOUND


def test_naming_other_tables_does_not_open_earlier_runs(shop, api, owner, regional):
    shop.run("ALTER TABLE customers DROP COLUMN phone")  # so that nothing in it is masked
    refresh(shop.source)
    later = RUN | {"started_at": "2026-05-13T06:00", "message": "open"}
    tasks = [{"name": "lines", "tables": ["customers"], "runs": [later]}]
    assert api(owner, "tasks", {"source": "shop", "tasks": tasks}).status_code == 200
    assert [run.message for run in use(regional, "get_task_run_history", task="lines")] == ["open", ""]
    assert [run.message for run in use(owner, "get_task_run_history", task="lines")] == ["open", "MARKER"]


def test_impact(shop, owner, regional):
    shop.source.cases.create(key="by-sql", turns=["?"], sql="SELECT SUM(price) FROM order_lines")
    shop.source.cases.create(key="by-caliber", turns=["?"], calibers=["revenue:net"])
    shop.source.cases.create(key="apart", turns=["?"], sql="SELECT COUNT(*) FROM order_lines")
    assert impact(owner, table="order_lines", column="price") == {
        **dict.fromkeys(["daily", "revenue:net", "revenue:gross", "by-sql"], "direct"),
        **dict.fromkeys(["average_order_value:standard", "Morning", "Vague", "by-caliber"], "indirect"),
        "guessed": "potential",
    }
    assert impact(owner, caliber="revenue:net") == {
        **dict.fromkeys(["average_order_value:standard", "Morning", "by-caliber"], "direct"),
        "Vague": "potential",
    }
    assert "by-sql" not in impact(regional, table="order_lines", column="price")
    assert impact(owner, table="orders", column="is_deleted")["revenue:net"] == "direct"
    assert impact(owner, table="stores", column="city") == {}
    shop.run("ALTER TABLE order_lines DROP COLUMN price")
    refresh(shop.source)
    assert impact(owner, table="order_lines", column="price")["revenue:net"] == "direct"


def test_pages_show_no_more_than_the_tools(shop, client, owner, regional):
    source = shop.source
    trace, change, upload = (reverse(f"lineage:{name}", args=[source.pk]) for name in ("trace", "impact", "upload"))
    pages = {
        f"{trace}?table=order_lines&levels=2": "MARKER",
        reverse("admin:metadata_etlscript_change", args=[source.scripts.get(name="lines.sql").pk]): "MARKER",
        reverse("admin:metadata_task_change", args=[source.tasks.get(name="lines").pk]): "MARKER",
        reverse("admin:metadata_report_change", args=[source.reports.get(name="Morning").pk]): FIGURE,
        f"{change}?table=order_lines&column=price": "total",
    }
    regional.groups.add(Group.objects.get(name="data_owner"))
    client.force_login(regional)
    assert {client.get(address).status_code for address in (trace, change, upload)} == {404}
    source.owners.add(regional)
    for user in (regional, owner):
        client.force_login(user)
        for address, secret in pages.items():
            page = client.get(address)
            assert (page.status_code, secret in page.text) == (200, user is owner), address
    assert "3 of 4 (75.0%)" in client.get(reverse("admin:metadata_etlscript_changelist")).text
    page = client.post(
        upload, {"files": [SimpleUploadedFile("broken.sql", b"CREATE TABLE x AS SELECT total FROM daily")]}
    )
    assert "4 of 4 (100.0%)" in page.text
    assert "no table named &lt;b&gt;" in client.get(f"{trace}?table=<b>").text


def test_a_task_typed_in_the_admin_is_found_by_its_table(shop, client, owner):
    client.force_login(owner)
    rows = {"outputs-TOTAL_FORMS": 1, "outputs-INITIAL_FORMS": 0, "outputs-0-table": "main.ORDERS"}
    client.post(reverse("admin:metadata_task_add"), {"source": shop.source.pk, "name": "typed", **rows})
    assert [task.name for task in use(owner, "get_task_info", table="orders")] == ["typed"]
