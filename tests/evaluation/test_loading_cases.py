import json
from datetime import date

import pytest
import xlsxwriter
from django.core.management import CommandError

from evaluation.cases.reading import read_cases
from evaluation.models import GoldenCase
from metadata.problems import Refusal
from tests.evaluation.golden import EAST, command

CASE = {"id": "a", "turns": ["上月销售额", "那华南呢"], "today": "2026-05-13", "sql": "SELECT 1"}


def written(tmp_path, *lines):
    path = tmp_path / "cases.jsonl"
    path.write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines))
    return path


def test_loading_is_repeatable_and_keeps_other_cases(source, tmp_path):
    def load(*lines):
        return command("load_cases", written(tmp_path, *lines), "--source", "shop")

    assert "2 added" in load(CASE, "", CASE | {"id": "b", "user": EAST})
    assert "0 added, 0 changed, 2 unchanged" in load(CASE, CASE | {"id": "b", "user": EAST})
    assert "1 changed" in load(CASE | {"sql": "SELECT 2"})
    assert list(GoldenCase.objects.values_list("key", "sql")) == [("a", "SELECT 2"), ("b", "SELECT 1")]


def test_every_problem_is_told_by_line_and_nothing_is_loaded(source, tmp_path):
    problems = [
        ("{broken", "not a JSON object"),
        ("[1]", "not a JSON object"),
        (CASE, "already has the id a"),
        (CASE | {"id": "x\0"}, "not a JSON object"),
        (CASE | {"orderd": True}, "Did you mean ordered?"),
        (CASE | {"today": "2026-02-30"}, "today must be a date"),
        (CASE | {"today": 0}, "today must be a date"),
        (CASE | {"turns": []}, "turns must not be empty"),
        (CASE | {"turns": ["x"] * 21}, "at most 20 turns"),
        (CASE | {"expect": "row"}, "expect must be one of"),
        (CASE | {"sql": ""}, "needs reference SQL or the rows"),
        (CASE | {"expect": "refusal"}, "Only a case that expects rows"),
        (CASE | {"rows": [[1], [1, 2]]}, "same number of cells"),
        (CASE | {"user": {"groups": "sales"}}, "groups must be a list"),
        (CASE | {"user": {"attributes": {"region": {}}}}, "Each attribute must be text"),
    ]
    with pytest.raises(CommandError) as refused:
        command("load_cases", written(tmp_path, CASE, *(line for line, _ in problems)), "--source", "shop")
    told = str(refused.value).splitlines()
    for number, (line, (_, words)) in enumerate(zip(told, problems, strict=True), 2):
        assert line.startswith(f"line {number}: ")
        assert words in line
    assert not GoldenCase.objects.exists()


def test_an_amount_keeps_digits_that_a_float_would_lose(tmp_path):
    line = '{"id": "a", "turns": ["q"], "today": "2026-05-13", "rows": [[12345678901234567.89, 1.5]]}'
    assert read_cases(written(tmp_path, line))[0].rows == (("12345678901234567.89", 1.5),)


def test_a_workbook_says_the_same_as_lines_of_json(tmp_path):
    def workbook(user):
        with xlsxwriter.Workbook(tmp_path / "cases.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
            book.add_worksheet("Notes").write("A1", "For the May release")
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["ID", "turns", "today", "sql", "tags", "ordered", "user", "rows"])
            sheet.write_row(1, 0, [7, "上月销售额\n那华南呢", date(2026, 5, 13), "SELECT 1", "x，y", True, user])
        return tmp_path / "cases.xlsx"

    same = CASE | {"id": "7", "tags": ["x", "y"], "ordered": True, "user": EAST}
    assert read_cases(workbook(json.dumps(EAST))) == read_cases(written(tmp_path, same))
    with pytest.raises(Refusal, match="line 2: user must be written as JSON"):
        read_cases(workbook("regional"))


@pytest.mark.parametrize("encoding", ["utf-16", "gb18030"])
def test_lines_of_json_as_windows_saves_them(tmp_path, encoding):
    (tmp_path / "saved.jsonl").write_bytes(f"{json.dumps(CASE, ensure_ascii=False)}\r\n".encode(encoding))
    assert read_cases(tmp_path / "saved.jsonl") == read_cases(written(tmp_path, CASE))


@pytest.mark.parametrize("day", ["2026/5/3", "3 May 2026", "46145"])
def test_a_csv_file_may_spell_a_date_in_any_way_that_is_not_ambiguous(tmp_path, day):
    path = tmp_path / "cases.csv"
    path.write_text(f"id,turns,today,expect\na,删除订单,{day},Refusal\n", encoding="utf-8-sig")
    assert [(case.today, case.expect) for case in read_cases(path)] == [(date(2026, 5, 3), "refusal")]
    path.write_text("id,turns,today,expect\na,drop it,5/3/2026,refusal\n")
    with pytest.raises(Refusal, match="line 2: today must be a date"):
        read_cases(path)
