"""The columns that people filter and group by, under names that they would say."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from metadata.catalog import Kind
from metrics.bundle.scalars import typed_value
from metrics.definitions import Dimension
from metrics.drafting.fields import Field
from metrics.drafting.roles import Role
from metrics.drafting.words import Hint, identifier, is_chinese, qualified

LONGEST_CATEGORY = 80


@dataclass(slots=True)
class _Found:
    role: Role
    field: Field
    names: list[str]
    also: dict[str, str]


def dimensions_of(roles: Sequence[Role], summed: Collection[Field]) -> dict[tuple[Role, Field], Dimension]:
    found = _conformed([_Found(r, f, _plain_names(f, r), {}) for r in roles for f in _fields(r) if f not in summed])
    uses = Counter(name for one in found for name in one.names)
    taken: set[str] = set()
    return {(one.role, one.field): _dimension(one, spoken_names(one.names, one.role, uses), taken) for one in found}


def spoken_names(names: Sequence[str], role: Role, uses: Counter[str]) -> list[str]:
    """A name that is vague, or that other tables have too, is said with the table's noun: "customer city"."""
    full = [qualified(noun, name) for name in names for noun in role.nouns if is_chinese(noun) == is_chinese(name)]
    is_unclear = role.is_alias or any(uses[name] > 1 or Hint.VAGUE.fits(name) for name in names)
    return list(dict.fromkeys([*full, *names] if is_unclear else [*names, *full]))


def _fields(role: Role) -> Iterator[Field]:
    shape = role.shape
    joined = {name for link in role.joins for name in link.columns}
    joined |= {name for key in shape.table.foreign_keys for name in key.columns}
    for found in shape.fields:
        if found is role.label or found in (role.time, shape.period):
            yield found
        elif found.name in joined or found in shape.ruling or found.suggests(Hint.PRIVATE):
            continue
        elif found.is_id:
            if found.is_category and (found.value_names or found.suggests(Hint.CODE)):
                yield found
        elif found.is_time or found.column.kind.is_number or (found.is_category and not _is_prose(found)):
            yield found


def _is_prose(found: Field) -> bool:
    return found.suggests(Hint.PROSE) or any(len(str(value)) > LONGEST_CATEGORY for value in found.present)


def _plain_names(found: Field, role: Role) -> list[str]:
    if found is role.label:
        return [*role.nouns, *(f"{noun}名称" if is_chinese(noun) else f"{noun} name" for noun in role.nouns)]
    if found.is_time:
        # "at" and "on" are not said, and nor is the name of a partition.
        own = "date" if found.words in ("dt", "ds", "pt") else re.sub(r" (?:at|on|dt|ts|epoch)$", " date", found.words)
        return list(dict.fromkeys([*found.names[:-1], Hint.ID.removed_from(own) or own]))
    bare = (Hint.CODE.removed_from(Hint.NAME.removed_from(name)) for name in found.names)
    short = [name for name in bare if len(name) > 1 and not name.endswith(("first", "last", "postal", "zip"))]
    is_repeated = len(found.values) > 10 * len(found.present) or role.shape.period
    return list(dict.fromkeys([*short, *found.names] if is_repeated else found.names))


def _conformed(found: list[_Found]) -> list[_Found]:
    """A summary's `region` is the look-up table's region, if it has that name and only values of that column."""
    kept = []
    for one in found:
        same = [
            other
            for other in found
            if one.role.shape.period and not one.role.is_entity and other.role.is_entity and not other.role.is_alias
            if one.field.column.kind is Kind.TEXT and one.field.is_category and set(one.names) & set(other.names)
            if one.field.present and one.field.present <= other.field.present
            if other.role not in one.role.joins.values()
        ]
        if len(same) == 1:
            same[0].also[one.role.name] = one.field.sql
        else:
            kept.append(one)
    return kept


def _dimension(found: _Found, names: list[str], taken: set[str]) -> Dimension:
    column = found.field
    is_number = column.column.kind.is_number
    values = {typed_value(code) if is_number else code: (name,) for code, name in column.value_names.items()}
    return Dimension(
        name=identifier(next((name for name in names if name.isascii()), names[0]), taken),
        names=tuple(names),
        dataset=found.role.name,
        sql=column.sql,
        type="time" if column.is_time else "category" if column.is_category else "number",
        values=values if column.is_category else {},
        stored_as=column.stored_as,
        grain="month" if column.is_monthly and column.stored_as in (None, "yyyyMMdd") else None,
        also=found.also,
    )
