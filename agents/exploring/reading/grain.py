"""Which of a block's sources has each of its rows counted once, as far as keys can tell."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import exp

from agents.exploring.layout import Layout
from agents.exploring.reading.flow import Block, Unit, bare, cell_of, cells
from agents.exploring.reading.logic import constant, key_of


@dataclass(frozen=True)
class Spread:
    """What becomes of one unit's rows in the joins of its block."""

    home: Unit
    multiplied_by: tuple[Unit, ...]
    unless_unique: tuple[tuple[Unit, frozenset[str]], ...]  # joins on columns that no key vouches for


def spreads(block: Block, layout: Layout) -> list[Spread]:
    """One for each unit, those with the fewest doubts first."""
    found = (_spread(unit, block, layout) for unit in block.units)
    return sorted(found, key=lambda s: (len(s.multiplied_by), len(s.unless_unique), s.home.is_optional))


def equalities(block: Block) -> Iterator[tuple[tuple[int, str], exp.Expr]]:
    """Each column that a test sets equal to something, with that something."""
    for test in block.tests:
        if isinstance(test.condition, exp.EQ | exp.NullSafeEQ):
            left, right = test.condition.this, test.condition.expression
            yield from ((cell, other) for own, other in ((left, right), (right, left)) if (cell := _as_cell(own)))


def _spread(home: Unit, block: Block, layout: Layout) -> Spread:
    waiting, assumed = [unit for unit in block.units if unit is not home], []
    while waiting:
        bound: dict[Unit, set[str]] = {unit: set() for unit in waiting}
        joined, open_ids = [], {unit.id: unit for unit in waiting}
        for (owner, name), other in equalities(block):
            if owner in open_ids and not any(each in open_ids for each, _name in cells(other)):
                bound[open_ids[owner]].add(name)
                joined += [open_ids[owner]] if cells(other) else []
        unit = next((u for u in waiting if any(key <= bound[u] for key in _keys(u, block, layout))), None)
        if unit is None and (unit := next((u for u in joined if _may_be_unique(u, bound[u], layout)), None)):
            assumed.append((unit, frozenset(bound[unit])))
        if unit is None:
            break
        waiting.remove(unit)
    return Spread(home, tuple(waiting), tuple(assumed))


def _may_be_unique(unit: Unit, columns: set[str], layout: Layout) -> bool:
    """The many side of a known join is not, even if today's rows happen to be."""
    links = layout.links[unit.table.full_name] if unit.table else None
    return links is not None and not any(columns <= {own for own, _other in link.pairs} for link in links)


def _keys(unit: Unit, block: Block, layout: Layout) -> Iterator[frozenset[str]]:
    if unit.table:
        yield from layout.keys(unit.table)
    elif len(unit.blocks) == 1:
        yield from _result_keys(unit.blocks[0])
    for condition in (test.condition for test in block.tests if isinstance(test.condition, exp.EQ)):
        first = bare(condition.this)
        if isinstance(first, exp.Window) and isinstance(first.this, exp.RowNumber) and constant(condition.right) == "1":
            partition = [_as_cell(term) for term in first.args.get("partition_by") or ()]
            if all(cell and cell[0] == unit.id for cell in partition):
                yield frozenset(cell[1] for cell in partition if cell)


def _result_keys(block: Block) -> Iterator[frozenset[str]]:
    positions = {key_of(output): str(position) for position, (_name, output) in enumerate(block.outputs)}
    limit = block.node.args.get("limit")
    if isinstance(limit, exp.Limit) and constant(limit.expression) == "1":
        yield frozenset()
    if block.node.args.get("distinct"):
        yield frozenset(positions.values())
    if block.is_aggregated and all(key_of(group) in positions for group in block.groups):
        yield frozenset(positions[key_of(group)] for group in block.groups)


def _as_cell(node: exp.Expr) -> tuple[int, str] | None:
    return cell_of(node) or (_as_cell(node.this) if isinstance(node, exp.Paren) else None)
