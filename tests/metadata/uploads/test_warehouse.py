import csv
import io
import resource
import zipfile
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xlsxwriter import Workbook

from metadata.connectors import ConnectionSettings, connect
from metadata.jobs import no_progress
from metadata.problems import Refusal
from metadata.uploads import files
from metadata.uploads.loading import file_url
from metadata.uploads.sheets import read_sheets
from metadata.uploads.spellings import ColumnType
from metadata.uploads.warehouse import Plan, build

CLEAN = "日期,工号,城市,金额\n2026-01-05,00731,上海,1099.96\n2026-01-25,00732,北京,\n"
ROWS = [(date(2026, 1, 5), "00731", "上海", Decimal("1099.96")), (date(2026, 1, 25), "00732", "北京", None)]


def load(folder, content, **types):
    (folder / "file").write_bytes(content if isinstance(content, bytes) else content.encode())
    chosen = {name: ColumnType(kind) for name, kind in types.items()}
    build(folder / "db.duckdb", [Plan(read_sheets(folder / "file")[0], 'Q1"汇总', chosen)], no_progress)
    return stored(folder)


def stored(folder):
    with duckdb.connect(folder / "db.duckdb") as database:
        result = database.execute('SELECT * FROM "Q1""汇总"')
        return [column[0] for column in result.description], result.fetchall()


@pytest.mark.parametrize("name", ["a*b", "a[x]b #1 %20 数据"])
def test_any_folder_will_do(tmp_path, name):
    (lookalike := tmp_path / "axb" / "db.building").mkdir(parents=True)
    (lookalike / "rows.csv").write_text("2026-01-01,1,西安,5\r\n")
    (file := tmp_path / "file").write_text(CLEAN, encoding="utf-8")
    target = tmp_path / name / "db.duckdb"
    for table in ("first", "second"):
        build(target, [Plan(read_sheets(file)[0], table, {})], no_progress)
    source = connect(ConnectionSettings.from_url(file_url(target)))
    with closing(source), source.run("FROM first UNION ALL FROM second", timeout=60) as rows:
        assert list(rows) == ROWS * 2
    assert {path.suffix for path in target.parent.iterdir()} <= {".duckdb", ".lock"}


def workbook(fill):
    content = io.BytesIO()
    with Workbook(content) as book:
        fill(book, book.add_worksheet())
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("gb18030"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        "sep=;\n日期;工号;城市;金额\n05.01.2026;00731;上海;1.099,96\n25.01.2026;00732;北京;\n",
        "一月报表,,,\n,,,单位：元\n\n"
        + CLEAN.replace("\n2026-01-25", "\n,,,\n\n2026-01-25")
        + "合计,,,1099.96\n\n制表：财务部\n",
        '日期,工号,城市,金额\n2026年1月5日,00731, 上海 ,"￥1,099.96"\n20260125,00732,北京,N/A\n',
        "日期,工号,城市,金额\n46027,00731,上海,1099.96\n46047,00732,北京,\n",
    ],
)
def test_files_as_people_save_them_load_like_a_clean_one(tmp_path, content):
    assert load(tmp_path, content) == (["日期", "工号", "城市", "金额"], ROWS)


@pytest.mark.parametrize(
    ("row", "is_total"),
    [
        ("合  计,,,30", True),
        (",,合计：,30", True),
        ("East Total,,,30", True),
        ("East 汇总,,,30", True),
        ("1月小计,,,30", True),
        ("Total,,,30", True),
        ("Northern Total,,,30", True),
        ("Total,,,7", False),
        ("Colgate Total,,,7", False),
        ("East Total,Leeds,tea,7", False),
        ("审计,,,7", False),
    ],
)
def test_subtotals_are_not_counted_twice(tmp_path, row, is_total):
    content = f"region,city,product,amount\nEast,York,tea,10\nEast,Hull,tea,20\n{row}\nWest,Bath,tea,5\n"
    assert [cells[-1] for cells in load(tmp_path, content)[1]] == ([10, 20, 5] if is_total else [10, 20, 7, 5])


def test_a_little_chinese_in_a_long_file(tmp_path):
    assert load(tmp_path, ("id,city\n" + "1,x\n" * 3000 + "2,上海\n").encode("gb18030"))[1][-1] == (2, "上海")


def test_western_text_and_repeated_headers(tmp_path):
    content = "2025,Größe,größe\n1,Müller Straße,Café\n".encode("cp1252")
    assert load(tmp_path, content) == (["2025", "Größe", "größe_2"], [(1, "Müller Straße", "Café")])


@pytest.mark.parametrize(
    ("cell", "value"), [("£5", 5), ("±", "±"), ("New\xa0York", "New York"), ("7.0", 7), ("7.05", Decimal("7.05"))]
)
def test_a_lone_sign_a_no_break_space_and_a_needless_point(tmp_path, cell, value):
    [(_name, found)] = load(tmp_path, f"a,b\nx,{cell}\n")[1]
    assert repr(found) == repr(value)


def test_a_broken_formula_is_not_taken_for_an_empty_cell(tmp_path):
    def showing(error):
        def fill(book, sheet):
            for at, row in enumerate([["city", "amount"], ["York", 5], ["Hull", 6], ["Bath"]]):
                sheet.write_row(at, 0, row)
            sheet.write_formula("B4", "=A1", None, error)

        return workbook(fill)

    assert load(tmp_path, showing("#DIV/0!"))[1][-1] == ("Bath", None)
    with pytest.raises(Refusal, match="line 4: #REF! in the column amount"):
        load(tmp_path, showing("#REF!"))


def test_excel_keeps_types_and_fills_merged_labels(tmp_path):
    def fill(book, sheet):
        sheet.write_row("B3", ["区域", "时间", "工号", "金额"])
        sheet.merge_range("B4:B5", "华东")
        for row, amount in ((3, 0.1 + 0.2), (4, 7)):
            sheet.write_datetime(row, 2, datetime(2026, 1, 5, 9, 30), book.add_format({"num_format": "m/d/yy h:mm"}))
            sheet.write_row(row, 3, ["00731", amount])

    start = ("华东", datetime(2026, 1, 5, 9, 30), "00731")
    assert load(tmp_path, workbook(fill))[1] == [(*start, Decimal("0.3")), (*start, 7)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\nx,1\ny,2\n\nz,1O\n", "line 5: 1O in the column b"),
        ("a,b\nx,2026-02-27\nx,2026-02-28\ny,2026-02-30\n", "line 4: 2026-02-30"),
        ("a,b\nx,01/02/2026\n", "line 2: 01/02/2026 in the column b can be read in two ways"),
        ("a;b\nx;1.234\n", "line 2: 1.234 in the column b can be read in two ways"),
        ("a,b,c\nx,1,2\ny,1\nz,3,4\n", "line 3: This row has 2 cells"),
        ("a,b\nx,1\nx,2\ny,1,200\n", "line 4: This row has 3 cells"),
        ('a,b\nx,1\n"y,2\nz,3\n', "line 3: This row cannot be read"),
        ("a,b\nx,$5\ny,€6\n", "line 3: The column b mixes currencies"),
        ("x,1.5\ny,2.5\n", "line 1: The first row holds data"),
        ("a,b\n", "no rows"),
        ("", "empty"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_bad_input_names_its_row_and_leaves_the_old_data(tmp_path, content, message):
    load(tmp_path, CLEAN)
    with pytest.raises(Refusal, match=message):
        load(tmp_path, content)
    assert stored(tmp_path)[1] == ROWS


@pytest.mark.parametrize(
    ("cells", "types", "values"),
    [
        (["01/02/2026"], {"b": "day_first"}, [date(2026, 2, 1)]),
        (["01/02/2026", "01/13/2026 1:05 PM"], {}, [datetime(2026, 1, 2), datetime(2026, 1, 13, 13, 5)]),
        (["5 Jan 2026", "March 3, 2026"], {}, [date(2026, 1, 5), date(2026, 3, 3)]),
        (["1", "1O"], {"b": "text"}, ["1", "1O"]),
        (["12.5%", "(3)", "１２"], {}, [Decimal("0.125"), -3, 12]),
        (["9007199254740993", "1"], {}, ["9007199254740993", "1"]),
        (["12345678901234567.89"], {}, [Decimal("12345678901234567.89")]),
        (["NA", "=1+1", "𠮷野家"], {}, ["NA", "=1+1", "𠮷野家"]),
    ],
)
def test_spellings(tmp_path, cells, types, values):
    content = "a,b\n" + "".join(f'x,"{cell}"\n' for cell in cells)
    assert [row[1] for row in load(tmp_path, content, **types)[1]] == values


def test_rows_far_down_decide_too(tmp_path, monkeypatch):
    monkeypatch.setattr("metadata.uploads.warehouse.FIRST_ROWS", 2)
    assert load(tmp_path, "a,b\n1,1\n2,2\n007,2.25\n")[1][2] == ("007", Decimal("2.25"))
    with pytest.raises(Refusal, match=r"line 4: 1\.234"):
        load(tmp_path, "a;b\nx;1\nx;2\nx;1.234\n")


def test_limits(tmp_path, monkeypatch):
    def far_corner(book, sheet):
        sheet.write_column("A1", ["a", 1])
        sheet.write("XFD1048576", 1)

    with pytest.raises(Refusal, match="span more than"):
        load(tmp_path, workbook(far_corner))
    monkeypatch.setattr(files, "MAX_UNPACKED_MEGABYTES", 1)
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(2**21))
    with pytest.raises(Refusal, match="Unpacked"):
        load(tmp_path, bomb.getvalue())
    with (tmp_path / "large").open("wb") as file:
        file.truncate(files.MAX_MEGABYTES * 2**20 + 1)
    with pytest.raises(Refusal, match="at most 200 MB"):
        read_sheets(tmp_path / "large")


@settings(max_examples=8)
@given(st.lists(st.tuples(st.text("a数,;\"\n\\'", max_size=6), st.decimals(-(10**9), 10**9, places=2)), min_size=1))
def test_text_and_cents_survive(tmp_path_factory, rows):
    rows = [(f"<{text}>", amount) for text, amount in rows]
    content = io.StringIO()
    csv.writer(content).writerows([("name", "amount"), *rows])
    assert load(tmp_path_factory.mktemp("load"), content.getvalue())[1] == rows


def test_a_full_disk_fails_the_load_and_leaves_the_old_rows(tmp_path):
    load(tmp_path, CLEAN)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, ((tmp_path / "db.duckdb").stat().st_size, limits[1]))
    try:
        with pytest.raises(Refusal, match="could not be stored"):
            load(tmp_path, CLEAN.replace("上海", "杭州"))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert stored(tmp_path)[1] == ROWS
