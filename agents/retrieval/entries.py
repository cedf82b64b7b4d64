"""What is searched: the text that describes each table, caliber and approved query."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from agents.releases.saved import GAP, Template
from agents.retrieval.needs import Need
from agents.retrieval.terms import mark, terms_of
from metadata.catalog import Catalog, Kind, Table
from metadata.models import Source, TableProfile
from metadata.notes import columns_of
from metadata.search.bm25 import Field
from metrics.definitions import Definitions
from metrics.reach import MetricReach

NAME = Field("name", 3.0, 0.75)
ABOUT = Field("about", 1.5, 0.5)
COLUMNS = Field("columns", 1.0, 0.5)
DEFINED = Field("defined", 2.0, 0.2)  # what the business calls the things that are computed from a table
VALUES = Field("values", 0.7, 0.3)
_LONGEST_TEXT = 2000


class Passage(NamedTuple):
    """Text for an embedding model. It never holds stored values."""

    text: str
    need: Need


@dataclass(slots=True)
class Entry:
    name: str
    parts: list[tuple[Field, tuple[str, ...], Need]] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)  # the first that a viewer may see stands for the entry
    template: Template | None = None

    def add(self, where: Field, need: Need, *texts: str, marks: Iterable[str] = ()) -> None:
        terms = (term for text in texts if text for term in terms_of(text[:_LONGEST_TEXT]))
        self.parts.append((where, (*terms, *marks), need))


class Join(NamedTuple):
    """The columns on each side. Tables are neighbours only for a viewer who may read both."""

    one: Need
    other: Need


def table_entries(source: Source, catalog: Catalog, definitions: Definitions) -> list[Entry]:
    notes: dict[str, dict[str, str]] = defaultdict(dict)
    for name, text in source.tables.exclude(description="").values_list("name", "description"):
        notes[name][""] = text
    for name, column, text in (
        columns_of(source).exclude(description="").values_list("table__name", "name", "description")
    ):
        notes[name][column] = text
    entries = {table.full_name: _table_entry(table, notes[table.full_name]) for table in catalog.tables}
    for name, column, values in _common_values(source, catalog):
        entries[name].add(VALUES, Need("values", name, (column,)), *values)
    for dataset, need, names, marks in _defined_on(definitions):
        if table := catalog.table(definitions.dataset[dataset].table):
            entries[table.full_name].add(DEFINED, need or Need("column", table.full_name), *names, marks=marks)
    return list(entries.values())


def joins_of(catalog: Catalog, definitions: Definitions) -> Iterator[Join]:
    ends = [(t.full_name, key.columns, key.table, key.table_columns) for t in catalog.tables for key in t.foreign_keys]
    ends += [
        (dataset.table, tuple(join.columns), definitions.dataset[join.to].table, tuple(join.columns.values()))
        for dataset in definitions.datasets
        for join in dataset.joins
    ]
    for name, columns, other_name, other_columns in ends:
        if (one := catalog.table(name)) and (other := catalog.table(other_name)):
            yield Join(Need("column", one.full_name, columns), Need("column", other.full_name, other_columns))


def caliber_entries(definitions: Definitions) -> Iterator[Entry]:
    for metric in definitions.metrics:
        for caliber in metric.calibers:
            entry, need = Entry(f"{metric.name}:{caliber.name}"), Need("caliber", metric.name, (caliber.name,))
            names = (metric.name, *metric.names, *caliber.names)
            entry.add(DEFINED, need, *names, marks=[mark("metric", metric.name)])
            entry.add(COLUMNS, need, caliber.name, caliber.definition)
            entry.passages.append(Passage(_prose(*names, caliber.definition), need))
            yield entry


def template_entries(templates: Iterable[Template]) -> Iterator[Entry]:
    for template in templates:
        entry, request = Entry(template.key, template=template), template.request
        need = Need("request", request.model_dump_json()) if request else Need("sql", template.sql, template.tables)
        phrasings = [GAP.sub(" ", phrasing) for phrasing in template.phrasings]
        entry.add(NAME, need, *phrasings, *template.keywords)
        entry.add(COLUMNS, need, template.note, *template.tables)
        entry.passages.append(Passage(_prose(*phrasings, template.note), need))
        yield entry


def _table_entry(table: Table, notes: dict[str, str]) -> Entry:
    name = table.full_name
    entry, need = Entry(name), Need("column", name)
    about = (table.comment, notes.get("", ""))
    entry.add(NAME, need, table.name)
    entry.add(ABOUT, need, table.schema, *about)
    columns = [(column.name, column.comment, notes.get(column.name, "")) for column in table.columns]
    for texts in columns:
        entry.add(COLUMNS, Need("column", name, texts[:1]), *texts)
    in_full = _prose(name, *about, *(" ".join(filter(None, texts)) for texts in columns))
    entry.passages += [Passage(in_full, Need("whole", name)), Passage(_prose(name, *about), need)]
    return entry


def _common_values(source: Source, catalog: Catalog) -> Iterator[tuple[str, str, list[str]]]:
    """From the profiles, which hold nothing of a masked column."""
    for name, content in TableProfile.objects.filter(table__source=source).values_list("table__name", "content"):
        if table := catalog.table(name):
            for column_name, profile in content["columns"].items():
                if profile.get("top") and (column := table.column(column_name)) and column.kind is Kind.TEXT:
                    yield table.full_name, column.name, [value for value, _share in profile["top"]]


def _defined_on(definitions: Definitions) -> Iterator[tuple[str, Need | None, tuple[str, ...], list[str]]]:
    """Each dataset, with names that lead to it."""
    for dataset in definitions.datasets:
        yield dataset.name, None, (dataset.name,), []
    for dimension in definitions.dimensions:
        need, marks = Need("dimension", dimension.name), [mark("dimension", dimension.name)]
        yield dimension.dataset, need, dimension.names, marks
    reach = MetricReach(definitions)
    for metric in definitions.metrics:
        for caliber in metric.calibers:
            need, marks = Need("caliber", metric.name, (caliber.name,)), [mark("metric", metric.name)]
            for name in dict.fromkeys(leaf.dataset for leaf in reach.aggregates(metric.name, caliber.name)):
                yield name or "", need, (*metric.names, *caliber.names), marks


def _prose(*texts: str) -> str:
    return "; ".join(filter(None, texts)).replace("_", " ")[:_LONGEST_TEXT]
