"""The loop of a turn. Steps that call no model run as plain calls, so that rung 1 never loads LangGraph."""

import logging
from collections.abc import Callable

from agents import analysis, query_agent
from agents.answers import Route
from agents.context import QueryContext, Step
from agents.desk import Desk
from agents.dispatching import asides, dispatcher
from agents.dispatching.clarifying import which_caliber
from agents.explaining.chat import add_caliber
from agents.graph.running import model_seat
from agents.knowledge.agent import consult
from agents.replying.replies import internal_fault
from agents.tracing import span
from metadata.problems import Refusal
from metrics.calibers import TiedCalibers
from metrics.reading.outcomes import Ambiguity

logger = logging.getLogger(__name__)

STEPS: dict[Step, Callable[[QueryContext, Desk], QueryContext]] = {
    Step.READ: dispatcher.read,
    Step.CLASSIFY: dispatcher.classify,
    Step.EXPLAIN: dispatcher.explain,
    Step.PLAN: query_agent.plan,
    Step.RUN_PLAN: query_agent.run_plan,
    Step.EXPLORE: query_agent.write_sql,
    Step.DEFINE: asides.define,
    Step.CONSULT: consult,
    Step.PASS_ON: asides.pass_on,
    Step.TURN_AWAY: asides.turn_away,
    Step.ANALYSE: analysis.analyse,
    Step.ADD_CALIBER: add_caliber,
}
_WITH_A_MODEL = {Step.CLASSIFY, Step.PLAN, Step.EXPLORE, Step.ANALYSE}


def run(context: QueryContext, desk: Desk) -> QueryContext:
    """Go on from wherever the context stands, until the dispatcher has no further step."""
    while (step := dispatcher.next_step(context, desk)) and step not in _WITH_A_MODEL:
        context = execute(step, context, desk)
    if step is None:
        return context
    try:
        with model_seat():
            from agents.graph.wiring import run_graph  # LangGraph is slow to import

            return run_graph(context, desk, execute)
    except Refusal as refusal:
        context = dispatcher.give_up(context, desk, refusal)
        return execute(Step.CONSULT, context, desk) if context.errand else context


def execute(step: Step, context: QueryContext, desk: Desk) -> QueryContext:
    """A doubt or a refusal that a step raises ends the turn: neither is ever handed to a model to get around."""
    try:
        with span(step):
            desk.cancel.check()
            return STEPS[step](context, desk)
    except (Ambiguity, TiedCalibers) as doubt:
        ambiguity = which_caliber(doubt) if isinstance(doubt, TiedCalibers) else doubt
        return dispatcher.ask_asker(context, desk, ambiguity)
    except Refusal as refusal:
        return dispatcher.give_up(context, desk, refusal)
    except Exception:
        if not context.errand or context.errand.route is Route.DATA or step is Step.CONSULT:
            raise
        logger.exception("The data side of turn %s failed", context.turn)  # the documents may still answer
        return dispatcher.give_up(context, desk, internal_fault(context.turn))
