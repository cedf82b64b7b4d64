"""The LangGraph graph: dispatch, execute, and feed back to dispatch."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command
from langsmith import tracing_context

from agents.context import QueryContext, Step
from agents.desk import Desk
from agents.dispatching.dispatcher import next_step

Execute = Callable[[Step, QueryContext, Desk], QueryContext]
_DISPATCH = "dispatch"
_MOST_NODES = 24  # the longest turn visits 15, so this only ever stops a bug


class _Shared(TypedDict):
    context: QueryContext


@dataclass(frozen=True)
class _Means:
    desk: Desk
    execute: Execute


def run_graph(context: QueryContext, desk: Desk, execute: Execute) -> QueryContext:
    # LangChain would send each step to its hosted service if the environment said so, and fails on these old switches.
    for switch in ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"):
        os.environ.pop(switch, None)
    with tracing_context(enabled=False):
        final = _graph().invoke({"context": context}, {"recursion_limit": _MOST_NODES}, context=_Means(desk, execute))
    finished: QueryContext = final["context"]
    return finished


def _dispatch(state: _Shared, runtime: Runtime[_Means]) -> Command[str]:
    desk = runtime.context.desk
    if step := next_step(state["context"], desk):
        desk.save(state["context"])
    return Command(goto=step.value if step else END)


def _executing(step: Step) -> Any:
    def node(state: _Shared, runtime: Runtime[_Means]) -> _Shared:
        return {"context": runtime.context.execute(step, state["context"], runtime.context.desk)}

    return node


@cache
def _graph() -> CompiledStateGraph[_Shared, _Means, _Shared, _Shared]:
    graph = StateGraph(_Shared, context_schema=_Means)
    graph.add_node(_DISPATCH, _dispatch, destinations=(*(step.value for step in Step), END))
    graph.add_edge(START, _DISPATCH)
    for step in Step:
        graph.add_node(step.value, _executing(step))
        graph.add_edge(step.value, _DISPATCH)
    return graph.compile()
