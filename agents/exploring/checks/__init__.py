"""The checks of a model's SQL, in order. Each gives the problems that it is sure of, or probes that would tell."""

from agents.exploring.checks import (
    calibers,
    constraints,
    existence,
    invention,
    joins,
    numbers,
    ranking,
    shape,
    values,
    words,
)
from agents.exploring.checks.draft import Draft, Probe
from metadata.problems import Problem

CHECKS = (
    shape.reads_a_table,
    calibers.follow_calibers,
    constraints.hold_demands,
    existence.keep_to_existing_rows,
    joins.join_on_keys,
    joins.count_rows_once,
    joins.keep_fact_rows,
    numbers.compute_soundly,
    numbers.scale_nothing,
    invention.invent_no_date,
    invention.invent_no_filter,
    values.use_stored_values,
    shape.show_the_breakdowns,
    shape.give_the_kind_of_figure,
    ranking.rank_as_asked,
    ranking.bound_as_asked,
    words.account_for_words,
)

__all__ = ["Draft", "Probe", "review"]


def review(draft: Draft) -> tuple[list[Problem], list[Probe]]:
    found = list(dict.fromkeys(finding for check in CHECKS for finding in check(draft)))
    return [each for each in found if isinstance(each, Problem)], [each for each in found if isinstance(each, Probe)]
