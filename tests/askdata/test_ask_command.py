import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command


def ask(*arguments):
    call_command("ask", *arguments, "--today", "2026-05-13", stdout=(printed := StringIO()))
    return printed.getvalue()


def test_a_table_and_where_it_came_from(shop):
    printed = ask("revenue by category last month")
    assert ["teaware", "80"] in [line.split() for line in printed.splitlines()]
    assert "2026-04-01 to 2026-04-30" in printed
    assert "Paid order lines, after discounts." in printed


def test_cells_stay_text(shop):
    shop.run("UPDATE stores SET name = '[red]:smile:[/b]' || char(27) || '[2J' WHERE id = 1")
    assert "[red]:smile:[/b]\ufffd[2J" in ask("revenue by store")


def test_json_under_a_users_access(shop):
    user = shop.user("regional", region="华南")
    assert json.loads(ask("revenue", "--json", "--source", "shop"))["rows"] == [[615]]
    assert json.loads(ask("revenue", "--json", "--user", user.username))["rows"] == [[185]]


def test_options_are_listed(shop):
    assert "→ paying customers" in ask("active customers")


@pytest.mark.parametrize(
    ("arguments", "cause"), [([" "], "empty"), (["x", "--user", "ghost"], "ghost"), (["x", "--source", "nope"], "nope")]
)
def test_failures(shop, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        ask(*arguments)
