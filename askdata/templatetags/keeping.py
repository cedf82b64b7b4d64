from django import template
from django.contrib.auth.models import User

from agents.keeping.pins import pins_of
from agents.keeping.telling import titled
from agents.models import SavedRequest

register = template.Library()


@register.filter
def pins(user: User) -> list[tuple[SavedRequest, str]]:
    return list(titled(user, pins_of(user)))
