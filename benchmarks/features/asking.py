"""Questions, and the calls that programs make in their place."""

import json
import uuid
from typing import Any

from agents.answers import Answer
from agents.models import Turn
from benchmarks.features.company import SOURCE
from benchmarks.features.doors import ADMIN, API, CHAT, COMMAND, MCP, expect
from benchmarks.features.scene import Scene, feature
from benchmarks.stage import printed


def prepared(scene: Scene, question: str = "") -> Any:
    """The answer to a question that is not timed."""
    answer = scene.doors.api("ask", {"question": question or scene.company.question()})
    expect(answer["rows"], answer)
    return answer


def _ask(scene: Scene, door: str, question: str, showing: str, **conversation: str) -> None:
    if door == CHAT:
        answer = _in_chat(scene, question=question, **conversation)
    else:
        with scene.timing():
            if door == API:
                answer = scene.doors.api("ask", {"question": question, **conversation})
            elif door == MCP:
                answer = scene.doors.mcp("ask", question=question, **conversation)
            else:
                answer = json.loads(printed("ask", question, "--json"))
    expect(answer["status"] == "answered" and answer[showing] and not answer["error"], (question, answer["text"]))


def _in_chat(scene: Scene, **message: str) -> Any:
    turn = uuid.uuid4().hex
    with scene.doors.socket() as socket, scene.timing():
        socket.send(json.dumps(message | {"turn": turn}))
        while 'class="answer' not in socket.recv(timeout=120):
            pass
    return Answer.model_validate(Turn.objects.get(key=turn).answer).model_dump()


@feature("A question", CHAT, API, MCP, COMMAND, runs=21)
def question(scene: Scene, door: str) -> None:
    _ask(scene, door, scene.company.question(), "rows")


@feature("A follow-up", CHAT, API, MCP)
def follow_up(scene: Scene, door: str) -> None:
    conversation, (first, _last) = prepared(scene)["conversation"], scene.company.month()
    _ask(scene, door, f"what about {first:%B %Y}?", "rows", conversation=conversation)


@feature("A typed request", API, MCP)
def typed_request(scene: Scene, door: str) -> None:
    first, last = map(str, scene.company.month())
    measures = [{"metric": scene.company.metric().key}]
    request = {"measures": measures, "period": {"start": first, "end": last}, "group_by": ["region", "channel"]}
    with scene.timing():
        answer = scene.doors.api("query", request) if door == API else scene.doors.mcp("query_metrics", request=request)
    expect(answer["rows"], answer)


@feature("Free SQL, 500 rows", API, MCP)
def free_sql(scene: Scene, door: str) -> None:
    given = {"source": SOURCE, "sql": f"SELECT * FROM sales WHERE day >= '{scene.company.month()[0]}'"}
    with scene.timing():
        result = scene.doors.api("sql", given) if door == API else scene.doors.mcp("execute_query", **given)
    expect(len(result["rows"]) == 500, result)


@feature("Why it changed", CHAT, API, MCP, COMMAND, runs=5)
def why(scene: Scene, door: str) -> None:
    metric, (first, _last) = scene.company.metric(), scene.company.month()
    _ask(scene, door, f"why did {metric.english} change in {first:%B %Y}?", "explanation")


@feature("A caliber report", CHAT, API, MCP, COMMAND, runs=5)
def caliber_report(scene: Scene, door: str) -> None:
    _ask(scene, door, f"how is {scene.company.metric().english} calculated?", "explanation")


@feature("A document answer", CHAT, API, MCP, COMMAND)
def document_answer(scene: Scene, door: str) -> None:
    _ask(scene, door, f"what is the policy on {scene.company.quotation()}?", "citations")


@feature("Document search", MCP)
def document_search(scene: Scene, door: str) -> None:
    query = scene.company.quotation()
    with scene.timing():
        found = scene.doors.mcp("search_documents", query=query)
    expect(found["items"], query)


@feature("Table search", API, MCP)
def table_search(scene: Scene, door: str) -> None:
    table, text = scene.company.words.choice(list(scene.company.comments.items()))
    with scene.timing():
        found = (
            scene.doors.api("tables", q=text) if door == API else scene.doors.mcp("search_table_by_business", text=text)
        )
    expect(table in str(found), found)


@feature("The list of metrics", CHAT, API, MCP, ADMIN)
def metrics(scene: Scene, door: str) -> None:
    with scene.timing():
        if door in (CHAT, ADMIN):
            listing = scene.doors.page("/metrics/" if door == CHAT else "/admin/metrics/metric/")
        else:
            listing = scene.doors.api("metrics") if door == API else scene.doors.mcp("list_metrics")
    expect(any(metric.english in str(listing) for metric in scene.company.metrics), listing)


@feature("Periods", API)
def periods(scene: Scene, door: str) -> None:
    first, last = scene.company.month()
    with scene.timing():
        read = scene.doors.api("periods", text=f"{first.year}年{first.month}月")
    expect(read["periods"][0]["end"] == str(last), read)


def _on_table(scene: Scene, door: str, skill: str, table: str, question: str, page: str, *, naming: str) -> None:
    if door == CHAT:
        report = _in_chat(scene, question=question)
    else:
        with scene.timing():
            if door == ADMIN:
                report = scene.doors.page(f"/admin/lineage/1/{page}", table=table)
            elif door == API:
                report = scene.doors.api("skills/run", {"skill": skill, "source": SOURCE, "table": table})
            else:
                report = scene.doors.mcp(skill, source=SOURCE, table=table)
    expect(naming in str(report), (question, report))


@feature("Lineage", CHAT, API, MCP, ADMIN)
def lineage(scene: Scene, door: str) -> None:
    table, parent = scene.company.words.choice(scene.company.links)
    _on_table(scene, door, "trace_lineage", table, f"where does {table} come from?", "", naming=parent)


@feature("Impact", CHAT, API, MCP, ADMIN)
def impact(scene: Scene, door: str) -> None:
    child, table = scene.company.words.choice(scene.company.links)
    _on_table(scene, door, "change_impact", table, f"what breaks if I drop {table}?", "impact/", naming=child)
