"""Who may be told what a pin or a link asks. It was made under one access, and is shown under another."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from django.contrib.auth.models import User
from sqlglot import exp

from agents.keeping.recipes import Recipe, matched, view_of
from agents.models import SavedRequest
from agents.releases.current import Published, published
from agents.source_view import SourceView, views_for
from agents.typed_values import may_know_values
from metadata.language import gettext as _
from metadata.problems import Refusal
from metadata.snapshots import catalog_of
from metadata.verbatim import parse


def may_be_told(recipe: Recipe, view: SourceView, release: Published) -> bool:
    """Whether the viewer could have asked this themselves."""
    if view.policy.covers(recipe.access):
        return True
    if recipe.request:
        return may_know_values(recipe.request, view)
    assert recipe.earlier
    if recipe.approved:
        on_its_day = view_of(view.user, release, recipe.source, recipe.day)
        return matched(recipe.earlier.question, on_its_day, release) == recipe.approved
    catalog, policy = catalog_of(view.source), view.policy.for_free_sql
    tree = parse(recipe.earlier.completed_sql, catalog.engine)
    named = {identifier.name.casefold() for identifier in tree.find_all(exp.Identifier)}
    return policy.may_run_sql and all(
        table
        and not policy.limits_rows(table.full_name)
        and all(policy.sees_whole(table.full_name, c.name) for c in table.columns if c.name.casefold() in named)
        for table in map(catalog.table, recipe.earlier.tables)
    )


def titled(user: User, rows: Iterable[SavedRequest]) -> Iterator[tuple[SavedRequest, str]]:
    """The user's pins or links, each with the title that they may see today."""
    if not (rows := list(rows)):
        return
    release = published()
    views = {view.name: view for view in views_for(user, release, unpublished=True)}
    for row in rows:
        recipe, title = Recipe.model_validate(row.recipe), _("A question about data that was open to you then")
        with suppress(Refusal):
            if (view := views.get(recipe.source)) and may_be_told(recipe, view, release):
                title = row.question
        yield row, title
