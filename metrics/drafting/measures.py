"""Plain metrics: counts of rows, sums of what adds up, and averages of durations and scores."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import exp

from metadata.language import gettext as _
from metadata.language import listed
from metrics.drafting import comments
from metrics.drafting.fields import Field
from metrics.drafting.roles import Role
from metrics.drafting.words import Hint, is_chinese, plural

ENOUGH_REPEATS = 3  # fewer rows may agree on an amount by chance


@dataclass(frozen=True, slots=True)
class Measure:
    role: Role
    names: list[str]
    aggregate: exp.Expr
    definition: str
    time: tuple[Role, Field] | None
    field: Field | None = None  # what is summed
    unit: str = ""
    is_balance: bool = False
    is_additive: bool = True


def measures_of(role: Role) -> Iterator[Measure]:
    if role.is_alias:
        return
    yield from _counts(role)
    shape = role.shape
    taken = {*(found.name for found in (*shape.key, *shape.ruling)), *(n for link in role.joins for n in link.columns)}
    taken |= {name for key in shape.table.foreign_keys for name in key.columns}
    for found in shape.fields:
        is_figure = found.column.kind.is_number and not (found.is_id or found.is_time or found.is_category)
        if is_figure and found.name not in taken and not found.suggests(Hint.PRIVATE) and not _is_repeated(found, role):
            yield from _figures(found, role)


def _counts(role: Role) -> Iterator[Measure]:
    shape, joined = role.shape, {name for link in role.joins for name in link.columns}
    is_summary = shape.period and not (shape.snapshot and list(shape.key) == [shape.own_id])
    # A sheet's rows can be unique by day and category just by chance, but then nobody can say what one row is.
    if is_summary or shape.suggests(Hint.BALANCE) or all(found.name in joined for found in shape.fields):
        return
    count = exp.Count(this=exp.Star())
    if not shape.key and shape.own_id:
        count = exp.Count(this=exp.Distinct(expressions=[shape.own_id.reference]))
    names = [name for noun in role.nouns for name in _count_names(noun)]
    definition = _definition(_("The number of {name} records."), role.nouns[0], role)
    yield Measure(role, names, count, definition, _time_of(role), is_balance=_is_copied_state(role))
    if role.is_entity and role.time and role.time.suggests(Hint.JOINED):
        names = [f"新增{noun}数" if is_chinese(noun) else f"new {plural(noun)}" for noun in role.nouns]
        definition = _definition(_("The number of records, dated by {name}."), role.time.name, role)
        yield Measure(role, names, count, definition, (role, role.time))


def _count_names(noun: str) -> list[str]:
    if is_chinese(noun):
        return [f"{noun}数"]
    # Whoever asks for "sales" or "refunds" may well mean money.
    is_money = any(hint.fits(plural(noun)) for hint in (Hint.AMOUNT, Hint.CHARGE, Hint.MONEY))
    return [f"number of {plural(noun)}", *([] if is_money else [plural(noun)]), f"{noun} count"]


def _figures(found: Field, role: Role) -> Iterator[Measure]:
    shape = role.shape
    if found.suggests(Hint.SPAN) and not found.suggests(Hint.AMOUNT):
        if not shape.period:  # an average of daily averages is not the average
            names = [f"平均{name}" if is_chinese(name) else f"average {name}" for name in found.names]
            definition = _definition(_("The average of {name}, over the rows that have one."), found.name, role)
            yield Measure(role, names, exp.Avg(this=found.reference), definition, _time_of(role))
    elif _is_rate(found) or _is_in_mixed_currencies(found, role):
        return
    elif found.suggests(Hint.BALANCE) or (shape.suggests(Hint.BALANCE) and not found.suggests(Hint.FLOW)):
        yield from _balance(found, role)
    elif _adds_up(found, role):
        yield _sum(found, role, _time_of(role), is_balance=_is_copied_state(role))


def _balance(found: Field, role: Role) -> Iterator[Measure]:
    shape = role.shape
    # Beside a balance, "deposits" may be the day's or all that is held.
    is_unclear = found.suggests(Hint.FLOW) or (found.suggests(Hint.MONEY) and not found.suggests(Hint.BALANCE))
    if is_unclear or found.suggests(Hint.OPENING) or shape.suggests(Hint.MOVEMENTS):
        return
    if shape.period:
        yield _sum(found, role, (role, shape.period), is_balance=True)
    elif role.is_entity or not (role.time or role.parent or any(f.is_category for f in shape.having(Hint.CALENDAR))):
        yield _sum(found, role, None)


def _is_in_mixed_currencies(found: Field, role: Role) -> bool:
    """A line is in its invoice's currency, and a transaction in its account's."""
    holders = [role] if role.shape.having(Hint.CURRENCY) else role.joins.values()
    is_safe = found.suggests(Hint.QUANTITY) or found.suggests(Hint.CONVERTED)
    return not is_safe and any(holder.shape.mixes_currencies for holder in holders)


def _is_rate(found: Field) -> bool:
    are_fractions = all(abs(n) <= 1 for n in found.numbers) and any(n % 1 for n in found.numbers)
    return found.suggests(Hint.RATE) or are_fractions


def _adds_up(found: Field, role: Role) -> bool:
    if role.shape.period and found.suggests(Hint.LASTING) and not found.suggests(Hint.FLOW):
        return False
    if found.suggests(Hint.AMOUNT):
        return True
    if role.is_entity or not (role.time or role.parent):
        return False  # a product's cost is that of one unit
    if found.suggests(Hint.CHARGE):
        # Beside a quantity, a bare cost may be that of one unit too.
        return not (found.names[-1] in ("cost", "成本") and role.shape.having(Hint.QUANTITY))
    is_tally = re.search("(?:[^isu]s|数|量)$", found.words) is not None and all(n % 1 == 0 for n in found.numbers)
    return is_tally or (found.suggests(Hint.PEOPLE) and bool(role.shape.period))


def _is_repeated(found: Field, role: Role) -> bool:
    """In a flat table, an order's total is written on each of its lines."""
    shape = role.shape
    if not shape.key and shape.own_id:
        return not shape.varies_within([shape.own_id], found)
    if found.suggests(Hint.QUANTITY) and len(found.present) == 1:
        return False

    def owns(reference: Field) -> bool:
        """An order's lines share a date. A customer's payments do not, so only a name ties a figure to the customer."""
        stem = Hint.ID.removed_from(reference.words)
        is_event = role.time is not None and not shape.varies_within([reference], role.time)
        return is_event or (bool(stem) and found.words.startswith(stem))

    references = (f for f in shape.fields if f.is_id and shape.repeats(f) >= ENOUGH_REPEATS)
    return any(owns(reference) and not shape.varies_within([reference], found) for reference in references)


def _sum(found: Field, role: Role, time: tuple[Role, Field] | None, *, is_balance: bool = False) -> Measure:
    said = f"{found.name} {found.column.comment}"
    total: exp.Expr = exp.Sum(this=found.reference)
    unit, names = comments.unit_in(said), found.names
    if comments.in_hundredths(said):
        total = exp.Div(this=total, expression=exp.Literal.number("100.0"), typed=True, safe=True)
        unit = "" if "cent" in said.lower() else "元"
        # Without its unit, `room_cents` would pass for a number of rooms.
        is_money = (Hint.AMOUNT.fits, Hint.CHARGE.fits, Hint.BALANCE.fits, is_chinese)
        names = [name if any(test(name) for test in is_money) else f"{name} amount" for name in names]
    is_distinct = found.suggests(Hint.PEOPLE) and bool(role.shape.period) and not is_balance
    sentence = _("The sum of {name} on the last date of the period.") if is_balance else _("The sum of {name}.")
    if is_distinct:
        sentence = _("{name} as it is stored. It counts different people, so rows are not added up.")
    definition = _definition(sentence, found.name, role)
    return Measure(role, names, total, definition, time, found, unit, is_balance, not is_distinct)


def _is_copied_state(role: Role) -> bool:
    return bool(role.shape.snapshot) and (role.is_entity or not role.time)


def _time_of(role: Role) -> tuple[Role, Field] | None:
    """Things that last are counted as they stand now, so a period on them is declined rather than misread."""
    if _is_copied_state(role) and role.shape.snapshot:
        return role, role.shape.snapshot
    dated = role.parent or role
    return (dated, dated.time) if dated.time and not dated.is_entity else None


def _definition(sentence: str, name: str, role: Role) -> str:
    sentences = [sentence.format(name=name), _("It is read from {table}.").format(table=role.shape.table.full_name)]
    states = [found.name for shape in (role.shape, (role.parent or role).shape) for found in shape.having(Hint.STATUS)]
    if states:
        sentences.append(_("No row is left out for its {columns}.").format(columns=listed(dict.fromkeys(states))))
    return ("" if is_chinese(sentence) else " ").join(sentences)
