import pytest

from metadata.problems import Refusal
from metadata.snapshots import catalog_of
from metadata.uploads.sheets import read_sheets
from metrics.definitions import Definitions
from metrics.drafts import draft_definitions, save_drafts
from metrics.sheets.exchange import apply_import, export_sheet, fingerprint
from metrics.sheets.importing import dry_run

CALIBER = {"dataset": "orders", "aggregate": "-SUM(amount)", "level": "company_standard"}
BASE = Definitions(
    source="shop",
    datasets=[{"name": "orders", "table": "orders", "key": ["id"]}],
    dimensions=[{"name": "buyer", "dataset": "orders", "sql": "CAST(customer_id AS TEXT)"}],
)
FULL = BASE.replacing(
    metrics=[
        {
            "name": "revenue",
            "names": ["revenue", "销售额"],
            "calibers": [
                CALIBER | {"name": "net", "definition": "=1+1\n'quoted', too"},
                CALIBER | {"name": "007", "level": "temporary", "expires": "2030-01-02", "additive": False},
            ],
        }
    ],
    terms=[
        {"names": ["老客", "regulars"], "where": [{"dimension": "buyer", "op": "in", "values": ["007", 2]}] * 2},
        {"names": ["GMV"], "definition": "+ tax"},
    ],
)


@pytest.fixture
def run(source, tmp_path):
    save_drafts(source, FULL)

    def dry(content, own=FULL):
        (tmp_path / "sheet").write_bytes(content if isinstance(content, bytes) else content.encode("gb18030"))
        return dry_run(tmp_path / "sheet", own, catalog_of(source))

    return dry


@pytest.mark.parametrize("as_excel", [True, False])
def test_exports_come_back_whole(source, run, as_excel):
    result = BASE
    for kind in ("calibers", "glossary"):
        content = export_sheet(source, kind, as_excel=as_excel)
        assert run(content).differences == []
        result = run(content, result).definitions
    assert result == FULL


@pytest.mark.parametrize("as_excel", [True, False])
def test_an_untouched_cell_keeps_the_characters_that_reading_tidies(source, run, as_excel):
    where = [{"dimension": "buyer", "op": "in", "values": [" Café\xa0A", "e\u0301 "]}]
    own = BASE.replacing(terms=[{"names": ["key\xa0accounts", "VIP"], "definition": "a\r\nb", "where": where}])
    save_drafts(source, own)
    assert run(export_sheet(source, "glossary", as_excel=as_excel), own).definitions == own


@pytest.mark.parametrize("values", [["农、林、牧、渔业"], ["农、林", "a;b"], ["农", "林"], ['"a"'], ['15" screen']])
def test_a_value_may_hold_what_parts_values(source, run, values):
    own = BASE.replacing(terms=[{"names": ["farms"], "where": [{"dimension": "buyer", "op": "in", "values": values}]}])
    save_drafts(source, own)
    assert run(export_sheet(source, "glossary", as_excel=False), BASE).definitions == own


def test_no_cell_is_a_formula(source, run, tmp_path):
    content = export_sheet(source, "calibers", as_excel=False)
    assert content.startswith(b"\xef\xbb\xbf")
    assert b"'=1+1" in content and b",'-SUM(amount)," in content
    run(export_sheet(source, "calibers", as_excel=True))
    assert any(cell.startswith("=1+1") for cell in next(read_sheets(tmp_path / "sheet")[0].rows())[1])


def test_a_few_chinese_columns_change_only_what_they_say(source, run):
    result = run("指标,口径,级别,expires\nrevenue,007,部门标准,2031/3/4\n")
    assert [(d.entry, d.new) for d in result.differences] == [
        ("revenue › 007", "Department standard"),
        ("revenue › 007", "2031-03-04"),
    ]
    assert draft_definitions(source) == FULL
    apply_import(source, result.definitions, fingerprint(FULL), "x.csv")
    assert draft_definitions(source) == result.definitions
    with pytest.raises(Refusal, match="changed since the dry run"):
        apply_import(source, FULL, fingerprint(FULL), "x.csv")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("metric,caliber,aggregate\nrevenue,net,SUM(amount)\nrevenue,007,SUM(amout)\n", "line 3: .*amout"),
        ("metric,caliber,level\nrevenue,net,gold\n", "line 2: gold does not fit"),
        ("metric,caliber,owner\nrevenue,net,a\nrevenue,net,b\n", "line 3: This caliber is already on line 2"),
        ("metric,caliber,unit\nrevenue,net,CNY\nrevenue,007,USD\n", "line 3: The column unit differs"),
        ("metric,caliber,expires\nrevenue,007,01/02/2030\n", "line 2: .*Write the date"),
        ("metric,caliber,agregate\nrevenue,net,1\n", "line 1: .*Did you mean aggregate"),
        ("metric,caliber,owner\nprofit,net,a\n", "line 2: level is missing"),
        ("term,dimension,comparison,values\n新客,byer,in,1\n", "line 2: .*Did you mean buyer"),
    ],
)
def test_problems_name_their_row(run, content, message):
    with pytest.raises(Refusal, match=message):
        run(content)
