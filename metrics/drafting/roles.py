"""Tables in their roles, joined so that one shortest path leads from each to any other."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from metrics.definitions import Dataset, Definitions, Join
from metrics.drafting.fields import Field
from metrics.drafting.links import Link
from metrics.drafting.shapes import Shape
from metrics.drafting.words import Hint, identifier, is_chinese, qualified
from metrics.joins import JoinGraph


@dataclass(eq=False)
class Role:
    """A dataset in the making."""

    name: str
    shape: Shape
    nouns: list[str]
    is_referenced: bool = False
    is_alias: bool = False  # a second role of a table, which has no metrics and no joins of its own
    joins: dict[Link, "Role"] = field(default_factory=dict)

    @cached_property
    def label(self) -> Field | None:
        """The column by which people know a row."""
        texts = [found for found in self.shape.fields if found.is_category and not found.column.kind.is_number]
        # Beside a person's names, a title is a job.
        hint = Hint.NAME if self.shape.having(Hint.NAME) else Hint.TITLE
        for found in texts:
            stem = hint.removed_from(found.words)
            if hint.fits(found.words) and (stem in ("", "company", "full") or self.shape.is_about(stem)):
                return found
        return None

    @cached_property
    def time(self) -> Field | None:
        """The column that says when a row happened."""
        shape = self.shape
        times = [f for f in shape.fields if f.is_time and f not in (*shape.ruling, shape.snapshot)]
        times = [f for f in times if not any(map(f.suggests, (Hint.UPDATED, Hint.SIDE_TIME, Hint.PRIVATE)))]

        def doubts(time: Field) -> tuple[bool, ...]:
            moves = bool(shape.version) and shape.varies_within(shape.key, time)
            is_named = shape.subject.split()[-1] in time.words
            return time is not shape.period, moves, None in time.values, not is_named, time.suggests(Hint.PARTITION)

        return min(times, key=doubts, default=None)

    @cached_property
    def is_entity(self) -> bool:
        """Whether its rows are things that last, such as customers, and not events."""
        if self.shape.valid or (self.time and self.time.suggests(Hint.JOINED)):
            return True
        return bool(self.label) and (self.is_referenced or not self.time)

    @property
    def parent(self) -> "Role | None":
        """The dated event of which its rows are parts, as lines are of an order."""
        if self.time or self.is_entity or self.shape.snapshot:
            return None
        events = [role for role in self.joins.values() if role.time and not role.is_entity]
        return min(events, key=lambda role: role.shape.subject not in self.shape.subject, default=None)

    def dataset(self, as_of: str | None = None) -> Dataset:
        shape = self.shape
        return Dataset(
            name=self.name,
            table=shape.table.full_name,
            key=tuple(column.name for column in shape.key),
            joins=tuple(
                Join(to=role.name, columns=link.columns, as_of=as_of if role.shape.valid else None)
                for link, role in self.joins.items()
            ),
            filter=shape.filter,
            latest_by=shape.version and shape.version.name,
            snapshot=shape.snapshot and shape.snapshot.name,
            valid=shape.valid and (shape.valid[0].name, shape.valid[1].name),
        )


def cast_roles(shapes: Sequence[Shape], links: Sequence[Link]) -> list[Role]:
    taken: set[str] = set()
    referenced = {link.target for link in links}
    # The rows of `archived_orders` are "orders" only where no table has that name.
    subjects = {shape.subject for shape in shapes}
    said = {s: [noun for noun in s.nouns if noun == s.subject or noun not in subjects] for s in shapes}
    own = {s: Role(identifier(s.table.full_name, taken), s, said[s], s in referenced) for s in shapes}
    roles = list(own.values())

    def recast(origin: Role, link: Link, nouns: list[str]) -> None:
        roles.append(Role(identifier(nouns[0], taken), link.target, nouns, is_referenced=True, is_alias=True))
        origin.joins[link] = roles[-1]

    repeats = Counter((link.origin, link.target) for link in links)
    for link in links:
        origin, nouns = own[link.origin], _nouns_of(link)
        is_plain = link.target.is_about(nouns[0]) and own[link.target] not in origin.joins.values()
        if link.origin is not link.target and (is_plain or repeats[link.origin, link.target] == 1):
            origin.joins[link] = own[link.target]
        else:
            recast(origin, link, nouns)
    # An alias is reached by one join and has none, so each round leaves fewer joins that can tie.
    while tied := next(_ties(roles), None):
        events = [origin for origin, _link in tied if not origin.is_entity and origin.time]
        for origin, link in tied:
            if [origin] != events:
                pairs = ((a, b) for b in link.target.nouns for a in origin.nouns if is_chinese(a) == is_chinese(b))
                recast(origin, link, [qualified(a, b) for a, b in pairs] or _nouns_of(link))
    return roles


def _nouns_of(link: Link) -> list[str]:
    """`buyer_id` leads to a "buyer"."""
    column = next(found for found in link.origin.fields if found.name in link.columns)
    return [Hint.ID.removed_from(name) or name for name in reversed(column.names)]


def _ties(roles: Sequence[Role]) -> Iterator[list[tuple[Role, Link]]]:
    """The last joins of equally short paths to one dataset."""
    graph = JoinGraph(Definitions(source="", datasets=tuple(role.dataset() for role in roles)))
    for start in roles:
        reach = graph.reach(start.name)
        for target in sorted(reach.tied):
            depth = len(reach.paths[target]) - 1
            origins = (role for role in roles if role.name in reach.paths and len(reach.paths[role.name]) == depth)
            yield [(origin, link) for origin in origins for link, role in origin.joins.items() if role.name == target]
