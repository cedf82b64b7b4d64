"""From tables to definitions: shapes, links, roles, then measures and dimensions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlglot import exp

from metadata.catalog import Engine, Kind, Table
from metadata.language import gettext as _
from metadata.problems import Code, Refusal
from metrics.definitions import Caliber, Definitions, Dimension, Level, Metric
from metrics.drafting.dimensions import dimensions_of, spoken_names
from metrics.drafting.evidence import Evidence
from metrics.drafting.fields import Field
from metrics.drafting.links import find_links
from metrics.drafting.measures import Measure, measures_of
from metrics.drafting.roles import Role, cast_roles
from metrics.drafting.shapes import Shape, shape_of
from metrics.drafting.words import Hint, identifier, qualified, words_of

Dimensions = Mapping[tuple[Role, Field], Dimension]


@dataclass(frozen=True, slots=True)
class Draft:
    definitions: Definitions
    notes: tuple[str, ...] = ()  # what was left out, and why


def worth_drafting(tables: Sequence[Table]) -> list[Table]:
    """Not scratch copies, and not a warehouse's raw layer where it has a cleaned one."""
    is_layered = any(Hint.MODELLED.fits(words_of(table.full_name)) for table in tables)
    unwanted = [Hint.SCRATCH, Hint.RAW] if is_layered else [Hint.SCRATCH]
    return [table for table in tables if not any(hint.fits(words_of(table.full_name)) for hint in unwanted)]


def draft_tables(source: str, tables: Sequence[Table], engine: Engine, evidence: Evidence) -> Draft:
    """The tables must come without their sensitive columns."""
    shapes, notes = [], []
    for table in tables:
        try:
            shapes.append(_shape(table, engine, evidence))
        except Refusal as refusal:
            if refusal.problem.code is Code.SOURCE_UNAVAILABLE:
                raise
            notes.append(_("{table} was left out. {reason}").format(table=table.full_name, reason=refusal))
    keyless = _("No key was found for {table}, so nothing joins to it.")
    notes += [keyless.format(table=shape.table.full_name) for shape in shapes if not shape.key]
    roles = cast_roles(shapes, find_links(shapes, evidence))
    measures = [measure for role in roles for measure in measures_of(role)]
    dimensions = dimensions_of(roles, {measure.field for measure in measures if measure.field})
    dated = {role: dimensions[role, role.time].name for role in roles if role.time and not role.is_entity}
    definitions = Definitions(
        source=source,
        datasets=tuple(role.dataset(dated.get(role.parent or role)) for role in roles),
        dimensions=tuple(dimensions.values()),
        metrics=_metrics(measures, dimensions, engine),
    )
    return Draft(definitions, tuple(notes))


def _shape(table: Table, engine: Engine, evidence: Evidence) -> Shape:
    columns = [column for column in table.columns if column.kind is not Kind.OTHER]
    samples = evidence.sample(table, columns) if columns else []
    return shape_of(table, [Field(*pair, engine) for pair in zip(columns, samples, strict=True)], evidence)


def _metrics(measures: Sequence[Measure], dimensions: Dimensions, engine: Engine) -> tuple[Metric, ...]:
    """A name that would stand for two metrics is given to neither, unless all but one are from summary tables."""
    plain = Counter(name for measure in measures for name in measure.names)
    spoken = [m.names if isinstance(m.aggregate, exp.Count) else spoken_names(m.names, m.role, plain) for m in measures]
    uses = Counter(name for names in spoken for name in names)
    detailed = Counter(name for measure in measures for name in _if_detailed(measure))
    if len({measure.role for measure in measures if measure.field}) > 1:
        # Among several tables, a bare "amount" could be anyone's.
        uses.update(name for name in plain if Hint.VAGUE.fits(name) and not Hint.QUANTITY.fits(name))
    taken: set[str] = set()
    metrics = []
    for measure, names in zip(measures, spoken, strict=True):
        own = [name for name in names if uses[name] == 1 or (detailed[name] == 1 and name in _if_detailed(measure))]
        own = own or [_full_name(measure)]
        name = identifier(next((name for name in own if name.isascii()), own[0]), taken)
        caliber = _caliber(measure, dimensions, engine)
        metrics.append(Metric(name=name, names=tuple(own), unit=measure.unit, calibers=(caliber,)))
    return tuple(metrics)


def _full_name(measure: Measure) -> str:
    """With the whole name of its table, as in "eu order count"."""
    return qualified(words_of(measure.role.name), measure.field.words if measure.field else measure.names[-1])


def _if_detailed(measure: Measure) -> list[str]:
    return [] if measure.role.shape.period else [name for name in measure.names if not Hint.VAGUE.fits(name)]


def _caliber(measure: Measure, dimensions: Dimensions, engine: Engine) -> Caliber:
    role, parent = measure.role, measure.role.parent
    summed = measure.field
    is_target = summed is not None and (
        summed.suggests(Hint.TARGET)
        # A table that sets actual figures beside their targets names the targets.
        or (role.shape.suggests(Hint.TARGET) and not role.shape.having(Hint.TARGET))
    )
    # The lines of a deleted order would otherwise count, under no date.
    has_parent = None
    if parent and parent.shape.filter:
        key = exp.column(parent.shape.key[0].reference.this, exp.to_identifier(parent.name))
        has_parent = key.is_(exp.null()).not_().sql(engine.dialect)
    return Caliber(
        name="basic",
        level=Level.DEPARTMENT,  # only people can make something the company's standard
        definition=measure.definition,
        dataset=role.name,
        aggregate=measure.aggregate.sql(engine.dialect),
        filter=has_parent,
        time=dimensions[measure.time].name if measure.time else None,
        over_time="last" if measure.is_balance else None,
        whole_period=is_target and bool(measure.time and role.shape.period) and not measure.is_balance,
        additive=measure.is_additive,
    )
