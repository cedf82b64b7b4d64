import pytest

from agents.tools import Scope, call_tool, registry, tool, tools
from metadata.access.withholding import withholding_rows
from metadata.problems import Refusal


@pytest.fixture(autouse=True)
def one_tool(monkeypatch):
    monkeypatch.setattr(registry, "_registry", {})

    @tool(Scope.METADATA)
    def repeat(context, text: str, times: int = 2) -> str:
        """Says it again."""
        return text * times


def test_a_call_by_name_is_checked_and_has_defaults():
    assert call_tool("repeat", None, text="a") == "aa"
    assert call_tool("repeat", None, text="a", times="3") == "aaa"
    assert tools()["repeat"].description == "Says it again."


def test_a_query_tool_is_refused_where_rows_are_withheld():
    @tool(Scope.QUERY)
    def count(context) -> int:
        return 7

    with withholding_rows():
        assert call_tool("repeat", None, text="a") == "aa"
        with pytest.raises(Refusal, match="lacks the query scope"):
            call_tool("count", None)
    assert call_tool("count", None) == 7


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("repaet", {}, "Did you mean repeat"),
        ("repeat", {}, "text: Field required"),
        ("repeat", {"text": "a", "loud": True}, "loud: Extra inputs"),
    ],
)
def test_a_bad_call_names_the_cause(name, arguments, message):
    with pytest.raises(Refusal, match=message):
        call_tool(name, None, **arguments)
