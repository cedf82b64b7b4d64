"""A request's filters as conditions on rows, with each value in its column's type."""

from datetime import date
from decimal import Decimal, InvalidOperation

from sqlglot import exp

from metadata.access.attributes import TRUTHS
from metadata.catalog import Kind
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse
from metrics.compiler import nodes
from metrics.compiler.model import SemanticModel
from metrics.compiler.sql.scans import Scan
from metrics.definitions import Condition, Dimension, Value
from metrics.periods.calendar import DAY, Grain
from metrics.query import Filter

_OPPOSITE = {"in": "not_in", "gt": "lte", "gte": "lt", "contains": "not_contains"}
_OPPOSITE |= {opposite: op for op, opposite in _OPPOSITE.items()}
_MOST_DIGITS = 38
_IRREGULAR = {"İ": "i", "ς": "σ", "ẞ": "ß"}  # letters on which the engines' LOWER functions differ


def passes(test: Filter, scan: Scan) -> exp.Expr:
    """A row passes one of several alternatives, each a list of conditions. An exclusion passes all other rows."""
    alternatives = [_conditions_of(name, scan) for name in test.terms]
    excludes = test.op == "not_in"
    if test.dimension and test.values:
        own = Condition.model_construct(dimension=test.dimension, op="in" if excludes else test.op, values=test.values)
        alternatives.insert(0, (own,))
    blank = [scan.dimension(test.dimension)] if test.dimension and test.blank else []
    if excludes:
        failing = (nodes.any_of(_fails(part, scan) for part in parts) for parts in alternatives)
        return nodes.all_of([*failing, *map(nodes.not_null, blank)])
    holding = (nodes.all_of(holds(part, scan) for part in parts) for parts in alternatives)
    return nodes.any_of([*holding, *map(nodes.is_null, blank)])


def holds(condition: Condition, scan: Scan) -> exp.Expr:
    return _test(condition.dimension, condition.op, condition.values, scan)


def dimensions_of(test: Filter, model: SemanticModel) -> list[str]:
    in_terms = (condition.dimension for term in test.terms for condition in model.term(term).where)
    return [*([test.dimension] if test.dimension and (test.values or test.blank) else []), *in_terms]


def _conditions_of(name: str, scan: Scan) -> tuple[Condition, ...]:
    term = scan.model.term(name)
    if not term.where:
        message = _("The term {term} is only a definition, so it cannot select rows.").format(term=term.label)
        raise refuse(Code.UNANSWERABLE, message)
    return term.where


def _fails(condition: Condition, scan: Scan) -> exp.Expr:
    opposite = _test(condition.dimension, _OPPOSITE[condition.op], condition.values, scan)
    if condition.op in nodes.COMPARISONS:
        return nodes.any_of([nodes.is_null(scan.dimension(condition.dimension)), opposite])
    return opposite


def _test(name: str, op: str, values: tuple[Value, ...], scan: Scan) -> exp.Expr:
    if op.startswith("not_"):
        matches = _test(name, _OPPOSITE[op], values, scan)
        other = exp.NEQ(**matches.args) if isinstance(matches, exp.EQ) else exp.Not(this=_enclosed(matches))
        return nodes.any_of([nodes.is_null(scan.dimension(name)), other])
    dimension = scan.model.dimension(name)
    if op != "in" and len(values) > 1:
        raise refuse(Code.INVALID, _("The operator {op} takes exactly one value.").format(op=op))
    if dimension.type == "time":
        return _test_days(dimension, op, [_day(value, dimension) for value in values], scan)
    kind = scan.model.place(scan.dataset, name).kind
    if op == "contains":
        return _contains(dimension, values[0], kind, scan)
    literals = [_literal(value, kind, dimension) for value in values]
    subject = scan.dimension(name)
    return nodes.among(subject, literals) if op == "in" else nodes.compare(subject, op, literals[0])


def _enclosed(test: exp.Expr) -> exp.Expr:
    return test if isinstance(test, exp.In) else exp.Paren(this=test)


def _contains(dimension: Dimension, value: Value, kind: Kind, scan: Scan) -> exp.Expr:
    """By position rather than LIKE, so that % and _ stay ordinary characters."""
    if kind not in (Kind.TEXT, Kind.OTHER):
        raise _wrong_type(value, dimension)
    forms = scan.model.forms
    part = "".join(_IRREGULAR.get(letter, letter).lower() for letter in _literal(value, Kind.TEXT, dimension).name)
    text = forms.fill(forms.to_text, x=scan.dimension(dimension.name))
    for irregular, small in _IRREGULAR.items():
        if small in part:
            text = exp.Anonymous(this="REPLACE", expressions=[text, nodes.text(irregular), nodes.text(small)])
    smalls = "".join(dict.fromkeys(small for small in part if not small.isascii() and _has_capital(small)))
    if smalls and forms.translate:
        text = forms.fill(forms.translate, x=text, these=nodes.text(smalls.upper()), those=nodes.text(smalls))
    position = forms.fill(forms.position, x=exp.Lower(this=text), part=nodes.text(part))
    return nodes.compare(position, "gt", nodes.number(0))


def _has_capital(letter: str) -> bool:
    return letter.upper() != letter and letter.upper().lower() == letter


def _test_days(dimension: Dimension, op: str, days: list[date], scan: Scan) -> exp.Expr:
    clock = scan.model.clock(scan.dataset, dimension.name)
    if op == "contains" or (clock.is_monthly and any(day.day != 1 for day in days)):
        raise _wrong_type(days[0].isoformat(), dimension)
    scan.read(clock.sql)
    if op == "in":
        return clock.on(tuple(days))
    after = Grain.MONTH.shift(days[0], 1) if clock.is_monthly else days[0] + DAY
    edge = after if op in ("gt", "lte") else days[0]
    return nodes.all_of(clock.between(edge, None) if op in ("gt", "gte") else clock.between(None, edge - DAY))


def _literal(value: Value, kind: Kind, dimension: Dimension) -> exp.Expr:
    written = str(value).lower() if isinstance(value, bool) else str(value)
    if "\0" in written or written.encode(errors="ignore").decode() != written:
        raise refuse(Code.INVALID, _("A value cannot hold a NUL character or half of a character."))
    if kind is Kind.BOOLEAN or (kind is Kind.OTHER and isinstance(value, bool)):
        if written.lower() not in TRUTHS:
            raise _wrong_type(value, dimension)
        return exp.Boolean(this=TRUTHS[written.lower()])
    if kind.is_number or (kind is Kind.OTHER and (dimension.type == "number" or not isinstance(value, str))):
        return nodes.number(_number(int(value) if isinstance(value, bool) else value, dimension))
    return nodes.text(_day(value, dimension).isoformat() if kind is Kind.DATE else written)


def _number(value: Value, dimension: Dimension) -> Decimal:
    try:
        number = Decimal(str(value))
    except InvalidOperation:
        raise _wrong_type(value, dimension) from None
    if not number.is_finite() or abs(number.adjusted()) >= _MOST_DIGITS:
        raise _wrong_type(value, dimension)
    return number


def _day(value: Value, dimension: Dimension) -> date:
    try:
        day = date.fromisoformat(str(value))
    except ValueError:
        raise _wrong_type(value, dimension) from None
    if not 1000 < day.year < 9000:
        raise _wrong_type(value, dimension)
    return day


def _wrong_type(value: Value, dimension: Dimension) -> Refusal:
    message = _("{dimension} cannot be compared with {value} in that way.")
    return refuse(Code.TYPE_MISMATCH, message.format(dimension=dimension.label, value=value))
