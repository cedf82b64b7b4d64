"""What to look for in the documents, and whether what was found answers a question that did not ask for them."""

from collections.abc import Sequence

from agents.answers import Answer, Citation
from agents.desk import Desk
from agents.dispatching.intents import Likelihood, says
from agents.documents.searching import search_documents
from agents.gateway import Role
from agents.replying.display import NUMBER_TYPES, show_cell
from agents.retrieval.terms import keywords, terms_of
from agents.tools import ToolContext
from agents.tracing import span
from metadata.language import language_of
from metrics.reading.vocabulary import vocabulary
from metrics.text import normalise

_MOST_ROWS_NAMED = 3
# For a question to be clearly answered: the share of its words that one passage has, and how many those are at least.
_CLEARLY = {"hardly": (0.5, 2), "maybe": (0.75, 3)}


def passages_for(question: str, result: Answer | None, desk: Desk) -> list[Citation]:
    """With a `result`, "that level" is looked up as the metrics and rows that it holds."""
    tools = ToolContext(desk.user, desk.release, cancel=desk.cancel, gateway=desk.gateway)
    topic = _topic(question)
    if result:
        metrics = " ".join(_metric_names(result, desk))
        queries = [" ".join([metrics, *_row_names(result, desk), topic]), metrics]
    else:
        # The word "policy" would find every policy, whatever it is about.
        queries = [topic if says("rules", normalise(question)) and keywords(topic) else question]
    with span("find") as traced:
        searches = (search_documents(tools, query) for query in dict.fromkeys(queries) if query.strip())
        found = next(filter(None, searches), [])
        traced.keep(documents=sorted({each.document_id for each in found}))  # who may see this trace's content
    return [
        Citation(number=n, document=f.title, **f.model_dump(exclude={"title", "score"})) for n, f in enumerate(found, 1)
    ]


def clearly_answer(passages: Sequence[Citation], question: str, wants_figure: Likelihood, desk: Desk) -> bool:
    if wants_figure == "surely" or not passages:
        return False
    if (
        wants_figure == "hardly"
        and _searches_by_meaning(desk)
        and language_of(question) != language_of(passages[0].text)
    ):
        return True  # they can share no words, so the search has to be trusted
    words = {terms for word in keywords(question) if (terms := frozenset(terms_of(word)))}
    share, fewest = _CLEARLY[wants_figure]
    held = (set(terms_of(f"{each.document} {each.heading} {each.text}")) for each in passages)
    shared = max(sum(2 * len(word & terms) >= len(word) for word in words) for terms in held)
    if wants_figure == "hardly" and shared == len(words) == 1:
        return True
    return shared >= max(fewest, share * len(words))


def _topic(question: str) -> str:
    text = normalise(question)
    for pattern in vocabulary().inquiries["asking_words"]:
        text = pattern.sub(" ", text)
    return text


def _metric_names(result: Answer, desk: Desk) -> list[str]:
    metrics = desk.view(result.source).definitions.metric
    asked = [metrics[measure.metric].label for measure in result.request.measures] if result.request else []
    return asked or [column.label for column in result.columns if column.type in NUMBER_TYPES]


def _row_names(result: Answer, desk: Desk) -> list[str]:
    """A search by meaning sends its query to a model, which may see stored values only with the owner's consent."""
    may_send = desk.view(result.source).source.model_sees_results or not _searches_by_meaning(desk)
    rows = result.rows if may_send and len(result.rows) <= _MOST_ROWS_NAMED else ()
    cells = (pair for row in rows for pair in zip(row, result.columns, strict=True))
    return [show_cell(cell, column, None) for cell, column in cells if cell and column.type == "text"]


def _searches_by_meaning(desk: Desk) -> bool:
    return desk.gateway.has(Role.EMBED) or desk.gateway.has(Role.RERANK)
