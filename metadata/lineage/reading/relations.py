"""What a name can mean at one place in a query, and which stored columns lie behind it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sqlglot import exp

from metadata.lineage.edges import EVERY, Doubt, Place, Step


class Origin(NamedTuple):
    table: str
    column: str
    steps: tuple[Step, ...] = ()
    doubt: Doubt = Doubt.NONE


class Field(NamedTuple):
    """A column of a table or a result. One named EVERY is a star over a table whose columns are not known."""

    name: str
    origins: tuple[Origin, ...] = ()
    ranking: exp.Window | None = None  # what it holds, if it numbers rows


Deciders = dict[Place, Origin]  # the columns that decide which rows there are, each with the steps in which it does


@dataclass(eq=False)
class Relation:
    fields: Sequence[Field]
    rows: tuple[Origin, ...] = ()  # the tables whose rows it has, and what those went through
    alias: str = ""
    table: str = ""  # for a stored table, which may have had columns that the schema lacks
    is_optional: bool = False  # an outer join keeps the other side's rows without it
    joined_by: list[Step] = field(default_factory=list)  # that join's conditions, which bear only on its columns
    gives_columns: bool = True  # not so on the right of a semi or anti join
    merged: set[str] = field(default_factory=set)  # the names that USING joined to a column on the left

    @cached_property
    def named(self) -> dict[str, Field]:
        return {each.name: each for each in reversed(self.fields)}

    def guesses(self, name: str) -> list[Field]:
        """What the name would be in each star that could not be expanded."""
        stars = [each for each in self.fields if each.name == EVERY] if EVERY in self.named else []
        return [
            Field(name, tuple(one._replace(column=name) if one.column == EVERY else one for one in star.origins))
            for star in stars
        ]

    def find(self, name: str) -> Field:
        return self.outward(self.named.get(name) or one_of(name, self.guesses(name) or self.unlisted(name)))

    def outward(self, own: Field) -> Field:
        """One of its fields, as the query that reads it gets it."""
        if not self.joined_by:
            return own
        return own._replace(origins=tuple(one._replace(steps=joined(one.steps, self.joined_by)) for one in own.origins))

    def unlisted(self, name: str) -> list[Field]:
        return [Field(name, (Origin(self.table, name),))] if self.table else []


class Cte(NamedTuple):
    relation: Relation
    deciders: Deciders


@dataclass(eq=False, slots=True)
class Scope:
    parent: "Scope | None" = None  # whose columns a correlated subquery can use
    ctes: dict[str, Cte] = field(default_factory=dict)
    relations: list[Relation] = field(default_factory=list)
    aliases: dict[str, Field] = field(default_factory=dict)  # the outputs so far
    using: dict[str, Field] = field(default_factory=dict)
    windows: dict[str, exp.Expr] = field(default_factory=dict)
    prefers_aliases: bool = False  # to a column that a table may or may not have

    def chain(self) -> list["Scope"]:
        return [self, *self.parent.chain()] if self.parent else [self]

    def relation(self, qualifier: str) -> Relation | None:
        short = qualifier.rpartition(".")[2]
        for scope in self.chain():
            matches = [each for each in scope.relations if each.alias == short]
            if matches := matches or [each for each in scope.relations if each.table == qualifier]:
                return next((each for each in matches if each.table == qualifier), matches[0])
        return None

    def resolve(self, parts: list[str]) -> Field:
        """What follows the column in `a.b.c` names a part of its value."""
        for end in range(len(parts) - 1, 0, -1):
            if relation := self.relation(".".join(parts[:end])):
                return relation.find(parts[end])
        name, chain = parts[0], self.chain()
        for scope in chain:
            if found := scope._bare(name):
                return found
        if whole := self.relation(name):
            return Field(name, united(origin for each in whole.fields for origin in each.origins))
        return one_of(name, [each for scope in chain for one in scope.relations for each in one.unlisted(name)])

    def _bare(self, name: str) -> Field | None:
        if name in self.using:
            return self.using[name]
        known = [each for each in self.relations if name in each.named]
        if known := [each for each in known if each.gives_columns] or known:
            return one_of(name, [each.find(name) for each in known])
        guesses = [each.outward(one) for each in self.relations if each.gives_columns for one in each.guesses(name)]
        if name in self.aliases and (self.prefers_aliases or not guesses):
            return self.aliases[name]
        return one_of(name, guesses) if guesses else None


def one_of(name: str, candidates: Sequence[Field]) -> Field:
    if len(candidates) == 1:
        return candidates[0]
    origins = united(origin for each in candidates for origin in each.origins)
    if len(origins) > 1:
        origins = tuple(origin._replace(doubt=Doubt.AMBIGUOUS) for origin in origins)
    return Field(name, origins)


def united(origins: Iterable[Origin]) -> tuple[Origin, ...]:
    """One for each column, so that paths which part and meet again do not multiply."""
    found: dict[Place, Origin] = {}
    for origin in origins:
        absorb(found, origin)
    return tuple(found.values())


def absorb(found: dict[Place, Origin], origin: Origin) -> None:
    place = (origin.table, origin.column)
    if known := found.get(place):
        origin = Origin(*place, joined(known.steps, origin.steps), known.doubt and origin.doubt)
    found[place] = origin


def joined(first: tuple[Step, ...], then: Iterable[Step]) -> tuple[Step, ...]:
    return tuple({id(step): step for step in (*first, *then)}.values())


def renamed(fields: Sequence[Field], names: Sequence[str]) -> list[Field]:
    """By position. The names that fall within an unexpanded star each come from somewhere in it."""
    stars = [at for at, each in enumerate(fields) if each.name == EVERY]
    if stars and len(names) > stars[0]:
        before, after = fields[: stars[0]], fields[stars[-1] + 1 :]
        within = Field(EVERY, united(origin for each in fields[stars[0] : stars[-1] + 1] for origin in each.origins))
        fields = [*before, *[within] * max(1, len(names) - len(before) - len(after)), *after]
    return [*(each._replace(name=name) for each, name in zip(fields, names, strict=False)), *fields[len(names) :]]
