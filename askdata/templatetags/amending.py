import json
from collections import Counter
from collections.abc import Iterator

from django import template

from agents.amending.edits import Amendment, Edit, Remove
from agents.answers import Answer, Constraint

register = template.Library()
register.filter("json", json.dumps)


@register.filter
def chips(answer: Answer) -> Iterator[tuple[Constraint, Remove]]:
    """Each with the edit that removes it, which also says where it stands among those of its kind."""
    seen = Counter[str]()
    for constraint in answer.constraints:
        yield constraint, Remove(kind=constraint.kind, at=seen[constraint.kind])
        seen[constraint.kind] += 1


@register.filter
def amending(edit: Edit, turn: str) -> str:
    return Amendment(turn=turn, edit=edit).model_dump_json(exclude_none=True)
