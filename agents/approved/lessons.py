"""A repair becomes a lesson for the next query on the same tables."""

from collections.abc import Collection
from contextlib import suppress
from difflib import SequenceMatcher

from agents.approved.learning import keep
from agents.approved.skeletons import blank_literals, printed, scrubbed, tables_in
from agents.models import Lesson
from agents.releases.current import Published
from agents.retrieval.needs import Permissions
from agents.retrieval.terms import terms_of
from agents.source_view import SourceView
from metadata.language import gettext as _
from metadata.problems import Code, Problem, Refusal
from metadata.snapshots import catalog_of
from metadata.verbatim import parse

_MOST_CHANGES = 3
_LONGEST_CHANGE = 80


def learn_lesson(view: SourceView, wrong_sql: str, problem: Problem, right_sql: str) -> None:
    """The problem's advice is not kept, since it may quote the database. Neither is a refusal of access."""
    if not view.memories.keeps or problem.code is Code.PERM_DENIED:
        return
    catalog = catalog_of(view.source)
    with suppress(Refusal):  # SQL that cannot be read teaches nothing about the tables
        trees = [parse(sql, catalog.engine) for sql in (wrong_sql, right_sql)]
        literals = [literal for tree in trees for literal in blank_literals(tree, view)]
        wrong, right = (printed(tree, catalog, pretty=False).split() for tree in trees)
        if changes := _changes(wrong, right):
            message = scrubbed(problem.message, literals)[:250]
            text = _("{problem} What worked: {changes}").format(problem=message, changes="; ".join(changes))
            tables = sorted({table.full_name for tree in trees for table in tables_in(tree, catalog)})
            keep(Lesson.objects.all(), view, {"text": text[:600]}, {"tables": tables})


def lessons_for(
    view: SourceView, release: Published, question: str, tables: Collection[str], limit: int = 3
) -> list[str]:
    """Published lessons and the asker's own that bear on these tables, which are given best first."""
    known = list(release.content.lessons.get(view.name, ()))
    if view.memories.keeps:
        known += (
            row.advice for row in Lesson.objects.filter(source=view.source, user=view.user).order_by("-changed_at")
        )
    worth = {table: 1 / place for place, table in enumerate(tables, 1)}
    said, permissions = set(terms_of(question)), Permissions(view)
    near = [each for each in known if worth.keys() & each.tables and permissions.can_show(each.text, each.tables)]
    near.sort(
        key=lambda each: -max(worth.get(t, 0) for t in each.tables) - len(said.intersection(terms_of(each.text))) / 4
    )
    return list(dict.fromkeys(each.text for each in near))[:limit]


def _changes(wrong: list[str], right: list[str]) -> list[str]:
    """Each difference, with a word on either side."""
    groups = SequenceMatcher(None, wrong, right, autojunk=False).get_grouped_opcodes(1)
    pairs = ((wrong[group[0][1] : group[-1][2]], right[group[0][3] : group[-1][4]]) for group in groups)
    return [" → ".join(f"`{' '.join(side)[:_LONGEST_CHANGE]}`" for side in pair) for pair in pairs][:_MOST_CHANGES]
