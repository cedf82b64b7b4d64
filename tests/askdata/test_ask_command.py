import json
import subprocess
import sys
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from rich.cells import cell_len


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
    assert "1. paying customers" in ask("active customers")


@pytest.mark.parametrize(
    ("arguments", "cause"), [([" "], "empty"), (["x", "--user", "ghost"], "ghost"), (["x", "--source", "nope"], "nope")]
)
def test_failures(shop, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        ask(*arguments)


def test_wide_characters_line_up(shop):
    rows = [line for line in ask("各商品销售额").splitlines()[1:] if "Oolong" in line or "绿豆糕" in line]
    assert len(rows) == 2
    assert len({cell_len(row.rstrip()) for row in rows}) == 1


def test_a_table_too_wide_for_the_screen_keeps_its_numbers_whole(shop, monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    assert "category: teaware\nrevenue (CNY): 80\n" in ask("revenue by category last month")


def test_piped_lines_are_one_conversation(shop, monkeypatch):
    lines = "revenue last month\n\n那华东呢\n/sql\n/new\nactive customers\n２\n/quit\nrevenue\n"
    monkeypatch.setattr(sys, "stdin", StringIO(lines))
    first, follow_up, doubt, picked = map(json.loads, ask("--json").splitlines())
    assert (first["rows"], follow_up["rows"]) == ([[255]], [[200]])
    assert first["conversation"] == follow_up["conversation"] != doubt["conversation"]
    assert picked["calibers"] == ["active_customers:ordering"]


def test_a_refused_line_has_its_object_and_fails_the_command(shop, monkeypatch, settings):
    settings.ASKDATA_USER_RATE_LIMIT = 1
    monkeypatch.setattr(sys, "stdin", StringIO("revenue\norders\n"))
    with pytest.raises(CommandError):
        call_command("ask", "--json", "--user", shop.user("analysts").username, stdout=(printed := StringIO()))
    answered, refused = map(json.loads, printed.getvalue().splitlines())
    assert (answered["rows"], refused["error"]["code"]) == ([[615]], "RATE_LIMITED")


def test_the_command_loads_neither_the_admin_nor_the_line_editor():
    program = (
        "import django, sys; django.setup(); import askdata.management.commands.ask;"
        "sys.exit(sorted({'askdata.admin', 'unfold.admin', 'prompt_toolkit'} & set(sys.modules)) or 0)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
