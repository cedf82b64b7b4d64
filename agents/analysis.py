"""The analysis agent: a model words facts that code computed. Where it strays, the computed summary stands."""

from collections import defaultdict

from agents.answers import Answer
from agents.assembly.packing import fenced
from agents.context import QueryContext
from agents.desk import Desk
from agents.gateway import Role, messages_of
from agents.prompts import prompt_version, render
from agents.replying.display import NUMBER_TYPES, show_cell, show_period
from agents.replying.faithfulness import misplaced, unsupported
from agents.tracing import span

_MOST_ROWS = 15
_MOST_COLUMNS = 10
_LONGEST_CELL = 60


def analyse(context: QueryContext, desk: Desk) -> QueryContext:
    answer, context = context.answer, context.but(wants_analysis=False)
    assert answer
    facts = facts_of(answer)
    instructions = render(desk.release, "analysis", language="Chinese" if answer.language == "zh" else "English")
    text = desk.gateway.text(Role.ANALYSIS, messages_of(instructions, fenced(facts)), key=f"{desk.turn}/analysis")
    with span("check") as traced:
        strayed = unsupported(text, facts) + misplaced_in(text, answer)
        traced.set(faithful=not strayed, prompt_version=prompt_version(desk.release, "analysis"))
        traced.keep(unsupported=strayed)
    return context.but(answer=answer.but(analysis="" if strayed else text))


def may_analyse(answer: Answer, desk: Desk) -> bool:
    is_due = bool(answer.rows) and answer.analysis is None and not answer.citations and desk.gateway.has(Role.ANALYSIS)
    return is_due and desk.view(answer.source).source.model_sees_results


def facts_of(answer: Answer) -> str:
    """The computed summary, and the first rows as the asker sees them."""
    labels = [column.label for column in answer.columns[:_MOST_COLUMNS]]
    lines = [answer.text, show_period(answer.period), *map(" | ".join, [labels, *_shown_rows(answer)])]
    is_cut = answer.truncated or len(answer.rows) > _MOST_ROWS
    return "\n".join([*lines, *["(further rows are not shown)"] * is_cut])


def misplaced_in(text: str, answer: Answer) -> list[str]:
    """Figures that the text gives to another row, or to another metric."""
    by_row: dict[str, str] = defaultdict(str)
    by_metric: dict[str, str] = defaultdict(str)
    for row in _shown_rows(answer):
        cells = list(zip(answer.columns, row, strict=False))
        names = [cell for column, cell in cells if column.type not in NUMBER_TYPES or column.value_labels]
        for column, cell in cells:
            if cell not in names:
                by_row.update({name: f"{by_row[name]} ; {cell}" for name in names})
            if column.role == "value":
                by_metric[column.label] += f" ; {cell}"
    days = f"{show_period(answer.period)} ; {show_period(answer.previous_period)}"
    return [words for owners in (by_row, by_metric) for words in misplaced(text, owners, answer.text, days)]


def _shown_rows(answer: Answer) -> list[list[str]]:
    grain, columns = answer.request.grain if answer.request else None, answer.columns[:_MOST_COLUMNS]
    return [
        [show_cell(cell, column, grain)[:_LONGEST_CELL] for cell, column in zip(row, columns, strict=False)]
        for row in answer.rows[:_MOST_ROWS]
    ]
