"""Searches the passages that a user may read: recall by words and meaning, then a rerank model."""

from agents.tools.registry import Scope, ToolContext, tool
from metadata.frozen import Frozen


class Found(Frozen):
    document_id: int
    title: str
    heading: str
    page: int | None
    text: str
    score: float  # higher is better; comparable only within one search


@tool(Scope.METADATA)
def search_documents(context: ToolContext, query: str, limit: int = 3) -> list[Found]:
    """The passages of policies, manuals and confirmed answers that bear on a question, best first. It may find none."""
    raise NotImplementedError
