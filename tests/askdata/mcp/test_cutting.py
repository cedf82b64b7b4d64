import random

import pytest

from askdata.mcp.cutting import Place, shorten


@pytest.mark.parametrize(
    ("key", "text", "shown"),
    [
        ("note", "字" * 200, "字" * 200),
        ("note", "字" * 201, "字" * 199 + "…"),
        ("note", "x" * 195 + " 1,234.5 yuan", "x" * 195 + " …"),
        ("note", "1" * 300 + ".5", "1" * 300 + ".5"),
        ("sql", "x" * 300, "x" * 300),
    ],
    ids=["fits", "long", "a number at the cut", "a number", "sql"],
)
def test_what_is_cut(key, text, shown):
    result = shorten({key: text}, {"sql"}, Place())
    assert (result[key], bool(result["cut"])) == (shown, shown != text)


@pytest.mark.parametrize("seed", range(5))
def test_following_each_more_reaches_everything(seed):
    pick = random.Random(seed).choice
    tables = [
        {
            "columns": [
                f"{table}-{column} " + "x" * pick([0] * 30 + [300]) for column in range(pick([0, 2, 50, 51, 101]))
            ]
        }
        for table in range([0, 3, 50, 51, 101][seed])
    ]
    waiting, asked, seen = {""}, set(), set()
    while waiting:
        asked.add(more := waiting.pop())
        result = shorten({"items": tables}, (), Place.read(more))
        assert all(len(each) <= 50 for each in (result["items"], *(table["columns"] for table in result["items"])))
        seen.update(column for table in result["items"] for column in table["columns"] if not column.endswith("…"))
        waiting |= {cut["more"] for cut in result["cut"] if cut["more"]} - asked
    assert seen == {column for table in tables for column in table["columns"]}
