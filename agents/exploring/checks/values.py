"""A literal has to be written as the column stores it, or its filter quietly matches nothing."""

import re

from sqlglot import exp

from agents.exploring.checks.draft import Draft, Findings, Probe, fault
from agents.exploring.reading.logic import against_constants
from metadata.catalog import Kind, Table
from metadata.existence import column_of, select, stored_rows
from metadata.language import gettext as _
from metrics.compiler import nodes

_DAY = re.compile(r"\d{4}-\d\d-\d\d|(?:19|20)\d{6}$")


def use_stored_values(draft: Draft) -> Findings:
    given = {
        (column.table, column.name, text.name)
        for condition in draft.expected.conditions
        for column in condition.find_all(exp.Column)
        for text in condition.find_all(exp.Literal)
    }
    for test in draft.tests:
        subject, texts = against_constants(test) or (test, [])
        if isinstance(subject, exp.Column) and (table := draft.layout.catalog.table(subject.table)):
            kind, place = subject.meta["kind"], f"{table.full_name}.{subject.name}"
            for text in (text for text in texts if (subject.table, subject.name, text) not in given):
                if kind is Kind.TEXT and (day := _DAY.match(text)):
                    yield _written_otherwise(table, subject.name, day[0])
                elif isinstance(test, exp.EQ | exp.NEQ | exp.In) and (kind is Kind.TEXT or _is_code(subject, draft)):
                    literal = exp.Literal(this=text, is_string=kind is Kind.TEXT or not text.isdigit())
                    equal = exp.EQ(this=column_of(table, subject.name), expression=literal)
                    message = _("{column} holds no value “{value}”.").format(column=place, value=text)
                    problem = fault("value", message, "Use the value as it is stored, or say that you cannot answer.")
                    query = select([nodes.number(1)], stored_rows(table), [equal])
                    yield Probe(query, problem, wants_a_row=True, needs_proof=False)


def _is_code(column: exp.Column, draft: Draft) -> bool:
    datasets = {dataset.name for dataset in draft.layout.datasets[column.table]}
    return column.meta["kind"] is Kind.INTEGER and any(
        each.type == "category" and each.dataset in datasets and each.sql.casefold() == column.name.casefold()
        for each in draft.layout.model.definitions.dimensions
    )


def _written_otherwise(table: Table, name: str, day: str) -> Probe:
    pattern = re.sub(r"\d", "_", day) + "%" * ("-" in day)
    unlike = exp.Not(this=exp.Like(this=column_of(table, name), expression=nodes.text(pattern)))
    is_filled = exp.NEQ(this=column_of(table, name), expression=nodes.text(""))
    message = _("{column} does not write its dates as the query does.").format(column=f"{table.full_name}.{name}")
    problem = fault("value", message, "Try the other form, YYYYMMDD or YYYY-MM-DD, or say that you cannot answer.")
    return Probe(select([nodes.number(1)], stored_rows(table), [unlike, is_filled]), problem, needs_proof=False)
