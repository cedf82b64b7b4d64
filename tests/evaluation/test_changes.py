from itertools import combinations

import pytest
import yaml
from django.contrib.auth.models import Group

from agents.releases.current import Content, EditedText
from evaluation.changes import apply_changes, changes_between, require_authority
from metadata.problems import Refusal
from metrics.definitions import Definitions
from tests.shop import BUNDLE

NEW_METRIC = """\
  - {name: units, names: [%s], calibers: [{name: all, level: %s, dataset: orders, aggregate: COUNT(id)}]}
terms:"""


def content(*edits):
    text = BUNDLE
    for old, new in edits:
        assert old in text
        text = text.replace(old, new, 1)
    entry = {key: value for key, value in yaml.safe_load(text).items() if key not in ("format", "access")}
    return Content(definitions={"shop": Definitions.model_validate(entry)})


def test_any_choice_of_changes_leaves_exactly_the_others_pending():
    before = content()
    after = content(
        ("SUM(price * quantity)", "SUM(price)"),
        ("unit: CNY", "unit: USD"),
        ("time_zone: Asia/Shanghai", ""),
        ("\nterms:", NEW_METRIC % ("units", "temporary")),
        ("[large stores, 大店]", "[big stores]"),
    ).replacing(prompts={"plan": EditedText(text="Hello", version=2)})
    changes = changes_between(before, after)
    assert len(changes) == 7
    for chosen in (each for size in (0, 1, 2, 7) for each in combinations(changes, size)):
        left = changes_between(apply_changes(before, chosen), after)
        assert {change.key for change in left} == {change.key for change in changes if change not in chosen}


def test_a_change_is_refused_over_one_that_was_published_since():
    [mine] = changes_between(content(), content(("Paid orders.", "Mine.")))
    assert apply_changes(content(("Stores today.", "Theirs.")), [mine])
    with pytest.raises(Refusal, match="meanwhile"):
        apply_changes(content(("Paid orders.", "Theirs.")), [mine])


def test_a_metric_cannot_be_left_without_calibers():
    changes = changes_between(content(), content(("name: paid", "name: settled")))
    with pytest.raises(Refusal, match="order_count incomplete"):
        apply_changes(content(), [change for change in changes if change.state == "removed"])


FOR_LEADS = [
    ("Paid orders.", "Settled orders."),
    ("name: open, level: company_standard", "name: open, level: department_standard"),
    ("level: department_standard", "level: company_standard"),
    ("filter: is_deleted = 0", "filter: is_deleted = 1"),
    ("columns: {order_id: id}", "columns: {product_id: id}"),
    ("sql: ordered_at", "sql: DATE(ordered_at)"),
    ("Asia/Shanghai", "UTC"),
    ("unit: CNY", "unit: USD"),
    ("[revenue, sales, 销售额]", "[revenue, 销售额]"),
    ("[gross revenue, 折前销售额]", "[gross revenue, Sales]"),
    ("\nterms:", NEW_METRIC % ("units", "company_standard")),
    ("\nterms:", NEW_METRIC % ("销售额", "department_standard")),
    ("[online, 线上]", "[online, 线上, 销售额]"),
    ("[spring fair, 春茶节]", "[spring fair, 春茶节, sales]"),
]
FOR_OWNERS = [
    ("SUM(price * quantity)", "SUM(price)"),
    ("{name: products, table: products,", "{name: products, table: products, filter: cost > 0,"),
    ("columns: {customer_id: id}", "columns: {store_id: id}"),
    ("[order date, 下单日期]", "[order date, 下单日期, 日期]"),
    ("[revenue, sales, 销售额]", "[revenue, sales, 销售额, 流水]"),
    ("[online, 线上]", "[online, 线上, 网店]"),
    ("\nterms:", NEW_METRIC % ("units", "department_standard")),
]


def test_only_a_lead_changes_a_company_standard_or_what_it_rests_on(make_source, django_user_model):
    owner, lead = (django_user_model.objects.create_user(name) for name in ("owner", "lead"))
    lead.groups.add(Group.objects.get(name="lead"))
    make_source("CREATE TABLE t (id INTEGER)", "shop").owners.add(owner)
    for edit in FOR_LEADS:
        require_authority(lead, content(), content(edit))
        with pytest.raises(Refusal, match="company standard"):
            require_authority(owner, content(), content(edit))
    for edit in FOR_OWNERS:
        require_authority(owner, content(), content(edit))

    named = ("owner: finance", "owner: finance\n        names: [net revenue]")
    with pytest.raises(Refusal, match="company standard for revenue"):
        require_authority(owner, content(named), content(named, ("[gross revenue,", "[net revenue,")))

    pinned = ("revenue / order_count", "revenue.gross / order_count")
    with pytest.raises(Refusal, match="average order value"):
        require_authority(owner, content(pinned), content(pinned, FOR_OWNERS[0]))
    with pytest.raises(Refusal, match="do not own plan"):
        require_authority(owner, content(), content().replacing(prompts={"plan": EditedText(text="", version=2)}))
