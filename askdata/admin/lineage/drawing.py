"""Lays a trace out as boxes in columns, with upstream on the left. The page draws it with no script."""

from collections import defaultdict
from dataclasses import dataclass, field

from metadata.lineage.edges import EVERY
from metadata.lineage.sight import TableCard
from metadata.lineage.tracing import Link, Trace

WIDTH, HEAD, ROW, FOOT, ACROSS, BETWEEN = 200, 54, 22, 6, 70, 16  # pixels; lineage.css agrees
MOST_BOXES = 25  # in one column
MOST_ROWS = 12  # in one box


@dataclass(slots=True)
class Box:
    card: TableCard
    columns: list[str] = field(default_factory=list)
    x: int = 0
    y: int = 0

    @property
    def height(self) -> int:
        return HEAD + ROW * len(self.columns) + FOOT

    def height_of(self, column: str) -> int:
        """Where a line meets it: at the column's row, or else at its heading."""
        return self.y + (HEAD + ROW * self.columns.index(column) + ROW // 2 if column in self.columns else HEAD // 2)


@dataclass(frozen=True, slots=True)
class Drawing:
    boxes: list[Box]  # the table that was asked about comes first
    lines: list[tuple[str, str]]  # an SVG path, and its style
    width: int
    height: int
    left_out: int


def draw(trace: Trace) -> Drawing:
    cards = {card.name: card for card in trace.tables}
    levels = {trace.table: 0}
    for link in trace.upstream:
        levels.setdefault(link.from_table, -link.level)
    for link in trace.downstream:
        levels.setdefault(link.to_table, link.level)
    stacks: dict[int, list[Box]] = defaultdict(list)
    for table, level in levels.items():
        if len(stacks[level]) < MOST_BOXES:
            stacks[level].append(Box(cards[table]))
    boxes = {box.card.name: box for stack in stacks.values() for box in stack}
    links = [link for link in (*trace.upstream, *trace.downstream) if {link.from_table, link.to_table} <= boxes.keys()]
    ends = [end for link in links for end in ((link.from_table, link.from_column), (link.to_table, link.to_column))]
    for table, column in dict.fromkeys([(trace.table, trace.column), *ends]):
        if column not in ("", EVERY) and len(boxes[table].columns) < MOST_ROWS:
            boxes[table].columns.append(column)
    width, height = _place([stacks[level] for level in sorted(stacks)])
    lines = list(dict.fromkeys(_line(link, boxes[link.from_table], boxes[link.to_table]) for link in links))
    return Drawing(list(boxes.values()), lines, width, height, len(levels) - len(boxes))


def _place(stacks: list[list[Box]]) -> tuple[int, int]:
    heights = [sum(box.height + BETWEEN for box in stack) - BETWEEN for stack in stacks]
    for at, stack in enumerate(stacks):
        y = min((max(heights) - heights[at]) // 2, 200)
        for box in stack:
            box.x, box.y = at * (WIDTH + ACROSS), y
            y += box.height + BETWEEN
    return len(stacks) * (WIDTH + ACROSS) - ACROSS, max(heights)


def _line(link: Link, start: Box, end: Box) -> tuple[str, str]:
    x1, y1, x2, y2 = start.x + WIDTH, start.height_of(link.from_column), end.x, end.height_of(link.to_column)
    style = "doubt" if link.doubt else "value" if link.to_column else "rows"
    return f"M{x1} {y1}C{x1 + ACROSS // 2} {y1} {x2 - ACROSS // 2} {y2} {x2} {y2}", style
